// Shapes as plain objects, with the keys of a scene file in camel case.

import { SkerryError } from "../error.js";
import * as put from "../request.js";
import type { PairLike, Vec2Like } from "../vectors.js";
import { SHAPE, type ShapeOptions } from "./fields.js";

/** A shape's form in its body's frame. `radius` grows it in every direction, which rounds its corners. */
export type Outline =
  /** The radius. */
  | { circle: number }
  /** The full width and height, around the origin. */
  | { box: Vec2Like; radius?: number }
  /** All within `radius` of the line between two points. */
  | { capsule: PairLike<Vec2Like>; radius: number }
  /** A line with no mass, solid from both sides. */
  | { segment: PairLike<Vec2Like>; radius?: number }
  /** In either winding. It may be concave, but may not cross or touch itself. */
  | { polygon: readonly Vec2Like[]; radius?: number }
  /** A polygon with holes, or several: all within an odd number of the outlines. They may touch, but not cross. */
  | { outlines: readonly (readonly Vec2Like[])[]; radius?: number }
  /** Segments from each point to the next, whose inner vertices catch nothing. */
  | { chain: readonly Vec2Like[]; radius?: number }
  | { closedChain: readonly Vec2Like[]; radius?: number };

/** Such as `{ circle: 0.5, restitution: 0.3 }`. */
export type ShapeDef = Outline & ShapeOptions;

/** A shape at a pose in no world, for queries. */
export interface PlacedShape {
  shape: ShapeDef;
  position?: Vec2Like;
  /** In radians. */
  angle?: number;
}

const points = put.list(put.vector);

/** The module knows an outline by its place here. */
const OUTLINES = Object.entries({
  circle: put.number,
  box: put.vector,
  capsule: put.pair(put.vector),
  segment: put.pair(put.vector),
  polygon: points,
  chain: points,
  closedChain: points,
  outlines: put.list(points),
});
const OUTLINE_KEYS = OUTLINES.map(([key]) => key);

const options = put.record({ radius: put.optional(put.number) }, SHAPE, OUTLINE_KEYS);

/** @internal */
export const shapeDef: put.Encoder = (request, value, name) => {
  const shape = put.asObject(value, name);
  const [outline, another] = OUTLINES.filter(([key]) => shape[key] !== undefined);
  if (!outline || another) {
    throw new SkerryError("invalid-value", `${name} must have exactly one of ${OUTLINE_KEYS.join(", ")}`);
  }
  const [key, encoder] = outline;
  put.checkNotBoth(shape, "circle", "radius", name);
  if (key === "capsule") put.asNumber(shape.radius, `${name}.radius`);
  request.numbers.push(OUTLINES.indexOf(outline));
  request.add(encoder, shape[key], `${name}.${key}`).add(options, shape, name);
};

/** @internal */
export const placedShape = put.record<PlacedShape>({
  shape: shapeDef,
  position: put.optional(put.vector),
  angle: put.optional(put.number),
});
