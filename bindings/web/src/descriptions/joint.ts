// Joints as plain objects.

import type { Body } from "../handles/body.js";
import type { Compound } from "../handles/trees.js";
import { JOINT_TYPES, type JointType } from "../names.js";
import * as put from "../request.js";
import type { Pair, Vec2Like } from "../vectors.js";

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

/** Each kind of joint has one coordinate, on which the limits, the motor and the spring act if it takes them. */
export interface JointOptions {
  /** From each body's origin, in its frame. By default the origins. */
  anchors?: Pair<Vec2Like>;
  limits?: readonly [low: number, high: number] | null;
  motor?: Motor | null;
  spring?: Spring | null;
  /** One point in the world for both anchors, in place of `anchors`. */
  at?: Vec2Like;
  /** The coordinate at which the spring rests. By default zero, or the starting length or place. */
  rest?: number;
  /** The angle of `b` against `a` that counts as zero, in place of the starting pose's. */
  referenceAngle?: number;
  /** The highest force of a target joint or a motor joint. */
  maxForce?: number;
  /** The joint breaks when its mean force over a step is above this. */
  breakForce?: number;
  breakTorque?: number;
  /** The joint breaks when it is further than this from holding, in units or radians. */
  breakError?: number;
  /** Whether the two bodies still collide with, sense and float in each other. Default `false`. */
  interact?: boolean;
  /** Default `true`. */
  enabled?: boolean;
  compound?: Compound | null;
  /** A whole number of your own, which snapshots keep. */
  userData?: number;
}

/** What makes each kind of joint. An `axis` is in the frame of `a`. */
export type JointParts =
  /** A hinge. Its coordinate is the angle of `b` against `a`. */
  | { type: "revolute"; a: Body; b: Body }
  /** A slider that does not turn. Its coordinate is the slide. */
  | { type: "prismatic"; a: Body; b: Body; axis: Vec2Like }
  /** A rod. With `limits` it is a rope, and with `spring` a spring. */
  | { type: "distance"; a: Body; b: Body }
  | { type: "weld"; a: Body; b: Body }
  /** `b` turns, and slides on a spring along the axis. The motor turns it. */
  | { type: "wheel"; a: Body; b: Body; axis: Vec2Like }
  /** `a` turns `ratio` times as far as `b`. */
  | { type: "gear"; a: Body; b: Body; ratio?: number }
  /** A rope from each anchor to a wheel that is fixed in the world. */
  | { type: "pulley"; a: Body; b: Body; wheels: Pair<Vec2Like>; ratio?: number }
  /** Drives the second anchor at `velocity`, in the frame of `a`. */
  | { type: "motor"; a: Body; b: Body; velocity?: Vec2Like; maxForce: number }
  /** Grabs a body at a point in the world, for dragging it by `joint.target`. */
  | { type: "target"; body: Body; target: Vec2Like }
  /** Keeps a body's centre of mass from moving along an axis in the world. */
  | { type: "axisLock"; body: Body; axis: Vec2Like };

/** Such as `{ type: "revolute", a: frame, b: door, at: [0, 1], limits: [-1, 1] }`. */
export type JointDef = JointParts & JointOptions;

const OPTIONS = put.optionals<JointOptions>({
  anchors: put.pair(put.vector),
  limits: put.pair(put.number),
  motor: put.record<Motor>({ speed: put.withDefault(put.number, 0), maxForce: put.number }),
  spring: put.record<Spring>({ hertz: put.number, dampingRatio: put.withDefault(put.number, 0.7) }),
  at: put.vector,
  rest: put.number,
  referenceAngle: put.number,
  maxForce: put.number,
  breakForce: put.number,
  breakTorque: put.number,
  breakError: put.number,
  interact: put.boolean,
  enabled: put.boolean,
  compound: put.compound,
  userData: put.userData,
});

const type = put.oneOf(JOINT_TYPES);
const ratio = put.optional(put.number);
const two = { a: put.body, b: put.body };

function joint(parts: Record<string, put.Encoder>): put.Encoder {
  return put.record({ type, ...parts, ...OPTIONS });
}

const KINDS: Record<JointType, put.Encoder> = {
  revolute: joint(two),
  prismatic: joint({ ...two, axis: put.vector }),
  distance: joint(two),
  weld: joint(two),
  wheel: joint({ ...two, axis: put.vector }),
  gear: joint({ ...two, ratio }),
  pulley: joint({ ...two, wheels: put.pair(put.vector), ratio }),
  motor: joint({ ...two, velocity: put.optional(put.vector) }),
  target: joint({ body: put.body, target: put.vector }),
  axisLock: joint({ body: put.body, axis: put.vector }),
};

/** @internal */
export const jointOptions = put.record<JointOptions>(OPTIONS);

/** @internal */
export const jointDef: put.Encoder = (request, value, name) => {
  // A copy, so that the type which chooses the layout is the one that is laid out.
  const given = { ...put.asObject(value, name) };
  type(new put.Request(), given.type, `${name}.type`);
  put.checkNotBoth(given, "at", "anchors", name);
  if (given.type === "motor") put.asNumber(given.maxForce, `${name}.maxForce`);
  KINDS[given.type as JointType](request, given, name);
};
