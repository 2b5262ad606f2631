import type { Body } from "../handles/body.js";
import type { Shape } from "../handles/shape.js";
import { BODY_TYPES, type BodyType } from "../names.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { PairLike } from "../vectors.js";
import { groupAndMask } from "./values.js";

/** Which shapes a query sees. By default it sees all, sensors and fluids too, except those of disabled bodies. */
export interface QueryFilter {
  /** Sees only the shapes whose collision filter agrees with this. */
  collision?: PairLike<number>;
  /** Sees only the shapes on bodies of these types. */
  bodyTypes?: readonly BodyType[];
  sensors?: boolean;
  fluids?: boolean;
  /** Whether casts pass through one-way platforms as bodies do. Default `false`. */
  oneWay?: boolean;
  /** Hides the shapes of a body, or of several. */
  exclude?: Body | readonly Body[] | null;
  /**
   * Sees only the shapes that this accepts. It is asked in no stated order, perhaps more than once. It may read the
   * world, and not change it.
   */
  predicate?: (shape: Shape, body: Body) => boolean;
}

const bodies = put.list(put.body);

const exclude: put.Encoder = (request, value, name) => {
  if (put.isList(value)) return bodies(request, value, name);
  request.numbers.push(1);
  put.body(request, value, name);
};

const predicate: put.Encoder = (request, value, name) => {
  if (typeof value !== "function") throw put.wrong(name, "a function", value);
  request.callback = (question) => {
    const reply = new get.Reply(question, request.session);
    return [put.settled(value(get.shape(reply), get.body(reply)), name) ? 1 : 0];
  };
};

/** @internal */
export const queryFilter = put.withDefault(
  put.record<QueryFilter>(
    put.optionals<QueryFilter>({
      collision: groupAndMask,
      bodyTypes: put.list(put.oneOf(BODY_TYPES)),
      sensors: put.boolean,
      fluids: put.boolean,
      oneWay: put.boolean,
      exclude,
      predicate,
    }),
  ),
  {},
);
