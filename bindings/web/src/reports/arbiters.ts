// The pairs of shapes that interact, with their contacts and impulses.

import type { Body } from "../handles/body.js";
import type { InteractionKind } from "../names.js";
import * as get from "../reply.js";
import type { Pair, Vec2 } from "../vectors.js";
import { interactionKind, type Touch, twoBodies, twoShapes } from "./events.js";

/** A change of momentum over the last step. The angular part is about the body's centre of mass. */
export interface Impulse {
  readonly linear: Vec2;
  readonly angular: number;
}

/** A point at which two shapes collide. Its impulses are those of the last step. */
export interface Contact {
  readonly point: Vec2;
  /** Negative for a gap. */
  readonly penetration: number;
  /** Whether it began in the last step. */
  readonly fresh: boolean;
  readonly normalImpulse: number;
  readonly tangentImpulse: number;
  readonly rollingImpulse: number;
}

/** The part of a shape that is in a fluid. */
export interface FluidOverlap {
  /** The body that floats. */
  readonly body: Body;
  readonly area: number;
  readonly centroid: Vec2;
  readonly buoyancy: Impulse;
  readonly drag: Impulse;
}

/** Two shapes that interact, as they were when it was read. */
export interface Arbiter extends Touch {
  readonly kind: InteractionKind;
  readonly asleep: boolean;
  /** Whether the hook or a one-way platform lets the two pass. */
  readonly ignored: boolean;
  /** A collision's unit normal, from the first shape to the second. */
  readonly normal: Vec2 | null;
  readonly friction: number | null;
  readonly restitution: number | null;
  readonly contacts: readonly Contact[];
  readonly fluid: FluidOverlap | null;
  /** All that it gave each body in the last step. */
  readonly impulses: Pair<Impulse>;
}

const impulse: get.Decoder<Impulse> = (reply) => ({ linear: get.vector(reply), angular: get.number(reply) });

const contact: get.Decoder<Contact> = (reply) => ({
  point: get.vector(reply),
  penetration: get.number(reply),
  fresh: get.boolean(reply),
  normalImpulse: get.number(reply),
  tangentImpulse: get.number(reply),
  rollingImpulse: get.number(reply),
});

const fluidOverlap: get.Decoder<FluidOverlap> = (reply) => ({
  body: get.body(reply),
  area: get.number(reply),
  centroid: get.vector(reply),
  buoyancy: impulse(reply),
  drag: impulse(reply),
});

/** @internal */
export const arbiters = get.list<Arbiter>((reply) => ({
  kind: interactionKind(reply),
  shapes: twoShapes(reply),
  bodies: twoBodies(reply),
  asleep: get.boolean(reply),
  ignored: get.boolean(reply),
  normal: get.nullable(get.vector)(reply),
  friction: get.nullable(get.number)(reply),
  restitution: get.nullable(get.number)(reply),
  contacts: get.list(contact)(reply),
  fluid: get.nullable(fluidOverlap)(reply),
  impulses: get.pair(impulse)(reply),
}));
