// What a step reports.

import type { Body } from "../handles/body.js";
import type { Joint } from "../handles/joint.js";
import type { Shape } from "../handles/shape.js";
import { INTERACTION_KINDS, type InteractionKind } from "../names.js";
import * as get from "../reply.js";
import type { Pair, Vec2 } from "../vectors.js";

/** Two shapes, and their bodies in the same order. */
export interface Touch {
  readonly shapes: Pair<Shape>;
  readonly bodies: Pair<Body>;
}

/** Something that happened in the last step, or through an edit before it. */
export type WorldEvent =
  /**
   * Two shapes began to interact, or ceased to. Exactly one end follows each begin. In an end they may have been
   * removed, and `userData` can still be read.
   */
  | (Touch & { readonly type: "begin" | "end"; readonly kind: InteractionKind })
  /** Two shapes collided faster than `hitSpeed`. The normal runs from the first to the second. */
  | (Touch & { readonly type: "hit"; readonly point: Vec2; readonly normal: Vec2; readonly speed: number })
  | { readonly type: "sleep" | "wake"; readonly body: Body }
  /** A joint passed a breaking limit, and was removed. */
  | { readonly type: "jointBroke"; readonly joint: Joint; readonly userData: number; readonly bodies: Pair<Body> }
  /** A body's state stopped being finite. It was put back at its last finite pose, and disabled. */
  | { readonly type: "diverged"; readonly body: Body };

/** The counts of the last step. */
export interface StepStats {
  readonly awakeBodies: number;
  /** The contacts that were solved. */
  readonly constraints: number;
  readonly joints: number;
  readonly islands: number;
  /** In bodies. */
  readonly largestIsland: number;
  readonly boostedIslands: number;
  readonly sweptBodies: number;
}

/** @internal */
export const interactionKind = get.oneOf(INTERACTION_KINDS);
/** @internal */
export const twoShapes = get.pair(get.shape);
/** @internal */
export const twoBodies = get.pair(get.body);

const eventType = get.oneOf(["begin", "end", "hit", "sleep", "wake", "jointBroke", "diverged"] as const);

/** @internal */
export const event: get.Decoder<WorldEvent> = (reply) => {
  const type = eventType(reply);
  switch (type) {
    case "begin":
    case "end":
      return { type, kind: interactionKind(reply), shapes: twoShapes(reply), bodies: twoBodies(reply) };
    case "hit":
      return {
        type,
        shapes: twoShapes(reply),
        bodies: twoBodies(reply),
        point: get.vector(reply),
        normal: get.vector(reply),
        speed: get.number(reply),
      };
    case "jointBroke":
      return { type, joint: get.joint(reply), userData: get.number(reply), bodies: twoBodies(reply) };
    default:
      return { type, body: get.body(reply) };
  }
};

/** @internal */
export const stepStats: get.Decoder<StepStats> = (reply) => ({
  awakeBodies: get.number(reply),
  constraints: get.number(reply),
  joints: get.number(reply),
  islands: get.number(reply),
  largestIsland: get.number(reply),
  boostedIslands: get.number(reply),
  sweptBodies: get.number(reply),
});
