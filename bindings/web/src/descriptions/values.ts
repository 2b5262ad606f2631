// The values of options that are objects themselves.

import * as get from "../reply.js";
import * as put from "../request.js";
import type { PairLike, Vec2, Vec2Like } from "../vectors.js";

export interface MassProperties<Vector = Vec2Like> {
  /** In kilograms. */
  mass: number;
  /** The centre of mass, in the body's frame. */
  center: Vector;
  /** About the centre of mass, in kilograms times units squared. */
  inertia: number;
}

/** Drives a joint's coordinate. */
export interface Motor {
  /** In units or radians a second. Default 0, which is friction. */
  speed?: number;
  /** For an angle, a torque. */
  maxForce: number;
}

/** Pulls a joint's coordinate toward its rest value. */
export interface Spring {
  /** The frequency at which the two bodies would swing on this spring alone. */
  hertz: number;
  /** At 1 they just do not overshoot. Default 0.7. */
  dampingRatio?: number;
}

/** Two shapes agree if each one's group shares a bit with the other's mask. By default the group is 1, and the mask has every bit. */
export type GroupAndMask = readonly [group: number, mask: number];

/** Which other shapes a shape collides with, senses and floats. */
export interface Filter {
  /** A sensor or a fluid is never solid unless this is given. It may then collide with what its other filters reject. */
  collision?: PairLike<number>;
  sensor?: PairLike<number>;
  fluid?: PairLike<number>;
}

/** A filter as a shape has it. */
export type PresentFilter = Readonly<Record<keyof Filter, GroupAndMask>>;

/** @internal */
export const massProperties = put.record<MassProperties>({ mass: put.number, center: put.vector, inertia: put.number });
/** @internal */
export const presentMass: get.Decoder<MassProperties<Vec2>> = (reply) => ({
  mass: get.number(reply),
  center: get.vector(reply),
  inertia: get.number(reply),
});

/** @internal */
export const motor = put.record<Motor>({ speed: put.withDefault(put.number, 0), maxForce: put.number });
/** @internal */
export const presentMotor: get.Decoder<Required<Motor>> = (reply) => ({
  speed: get.number(reply),
  maxForce: get.number(reply),
});

/** @internal */
export const spring = put.record<Spring>({ hertz: put.number, dampingRatio: put.withDefault(put.number, 0.7) });
/** @internal */
export const presentSpring: get.Decoder<Required<Spring>> = (reply) => ({
  hertz: get.number(reply),
  dampingRatio: get.number(reply),
});

/** @internal */
export const groupAndMask = put.pair(put.bits);
const UNSET_COLLISION: GroupAndMask = Object.freeze([1, 0xffff_ffff] as const);
/** @internal */
export const filter = put.record<Filter>({
  // A filter that was read from a shape can be changed and given back, and this part then stays unset.
  collision: (request, value, name) =>
    put.optional(groupAndMask)(request, value === UNSET_COLLISION ? null : value, name),
  sensor: put.optional(groupAndMask),
  fluid: put.optional(groupAndMask),
});
/** @internal */
export const presentFilter: get.Decoder<PresentFilter> = (reply) => ({
  collision: get.nullable(get.pair(get.number))(reply) ?? UNSET_COLLISION,
  sensor: get.pair(get.number)(reply),
  fluid: get.pair(get.number)(reply),
});
