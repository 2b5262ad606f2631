// Joints as plain objects.

import type { Body } from "../handles/body.js";
import { JOINT_TYPES, type JointType } from "../names.js";
import * as put from "../request.js";
import type { PairLike, Vec2Like } from "../vectors.js";
import { JOINT, type JointOptions } from "./fields.js";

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
  | { type: "pulley"; a: Body; b: Body; wheels: PairLike<Vec2Like>; ratio?: number }
  /** Drives the second anchor at `velocity`, in the frame of `a`. */
  | { type: "motor"; a: Body; b: Body; velocity?: Vec2Like; maxForce: number }
  /** Grabs a body at a point in the world, for dragging it by `joint.target`. */
  | { type: "target"; body: Body; target: Vec2Like }
  /** Keeps a body's centre of mass from moving along an axis in the world. */
  | { type: "axisLock"; body: Body; axis: Vec2Like };

/** Such as `{ type: "revolute", a: frame, b: door, at: [0, 1], limits: [-1, 1] }`. */
export type JointDef = JointParts & JointOptions;

const type = put.oneOf(JOINT_TYPES);
const ratio = put.optional(put.number);
const two = { a: put.body, b: put.body };

function joint(parts: Record<string, put.Encoder>): put.Encoder {
  return put.record({ type, ...parts }, JOINT);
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
export const jointOptions = put.record({}, JOINT);

/** @internal */
export const jointDef: put.Encoder = (request, value, name) => {
  // A copy, so that the type which chooses the layout is the one that is laid out.
  const given = { ...put.asObject(value, name) };
  type(new put.Request(), given.type, `${name}.type`);
  if (given.type === "motor") put.asNumber(given.maxForce, `${name}.maxForce`);
  KINDS[given.type as JointType](request, given, name);
};
