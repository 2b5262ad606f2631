// The pre-solve hook.

import type { Body } from "./handles/body.js";
import type { Shape } from "./handles/shape.js";
import * as get from "./reply.js";
import { type Touch, twoBodies, twoShapes } from "./reports/events.js";
import * as put from "./request.js";
import type { Pair, Vec2 } from "./vectors.js";

/** Called in each step for each awake collision of a shape that has `preSolve: true`. It may not call its world. */
export type Hook = (contact: PreSolve) => void;

/** The module knows what becomes of a collision by these numbers. */
const VERDICTS = { solved: 0, ignored: 1, ignoredUntilParted: 2 };
const ADJUSTABLE = ["friction", "restitution", "surfaceSpeed"] as const;

/** A collision that is about to be solved. It has what a hook needs to know, since the world is busy. */
export class PreSolve implements Touch {
  readonly shapes: Pair<Shape>;
  readonly bodies: Pair<Body>;
  /** Of the bodies' origins. */
  readonly positions: Pair<Vec2>;
  /** Of each body at `point`. */
  readonly velocities: Pair<Vec2>;
  /** The shapes' numbers. */
  readonly userData: Pair<number>;
  /** The bodies' numbers. */
  readonly bodyUserData: Pair<number>;
  readonly point: Vec2;
  /** A unit vector from the first shape to the second. */
  readonly normal: Vec2;
  /** Negative for a gap. */
  readonly penetration: number;
  /** The two shapes' combined friction. Set it to change that for this step. */
  friction: number;
  /** As `friction`. */
  restitution: number;
  /** As `friction`, in units a second. */
  surfaceSpeed: number;
  /** @internal */
  verdict = VERDICTS.solved;

  /** @internal */
  constructor(reply: get.Reply) {
    this.shapes = twoShapes(reply);
    this.bodies = twoBodies(reply);
    this.positions = get.pair(get.vector)(reply);
    this.velocities = get.pair(get.vector)(reply);
    this.userData = get.pair(get.number)(reply);
    this.bodyUserData = get.pair(get.number)(reply);
    this.point = get.vector(reply);
    this.normal = get.vector(reply);
    this.penetration = get.number(reply);
    this.friction = get.number(reply);
    this.restitution = get.number(reply);
    this.surfaceSpeed = get.number(reply);
  }

  /** Lets the two pass through each other in this step. */
  ignore(): void {
    this.verdict = Math.max(this.verdict, VERDICTS.ignored);
  }

  /** Lets the two pass through each other until they have parted. */
  ignoreUntilParted(): void {
    this.verdict = VERDICTS.ignoredUntilParted;
  }
}

const change = put.optional(put.number);

/** @internal */
export const hook = put.optional((request, value, name) => {
  if (typeof value !== "function") throw put.wrong(name, "a function", value);
  request.callback = (question) => {
    const contact = new PreSolve(new get.Reply(question, request.session));
    const before = ADJUSTABLE.map((key) => contact[key]);
    put.settled(value(contact), name);
    const answer = new put.Request().add(put.number, contact.verdict, "verdict");
    // What the hook left alone is not written back, since the engine's own values need not pass its checks.
    for (const [place, key] of ADJUSTABLE.entries()) {
      answer.add(change, contact[key] === before[place] ? null : contact[key], `contact.${key}`);
    }
    return answer.numbers;
  };
});
