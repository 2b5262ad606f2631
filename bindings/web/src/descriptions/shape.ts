// Shapes as plain objects, with the keys of a scene file in camel case.

import { SkerryError } from "../error.js";
import type { Group } from "../handles/trees.js";
import { COMBINE_RULES, type CombineRule } from "../names.js";
import * as put from "../request.js";
import type { Pair, Vec2Like } from "../vectors.js";

/** A shape's form in its body's frame. `radius` grows it in every direction, which rounds its corners. */
export type Outline =
  /** The radius. */
  | { circle: number }
  /** The full width and height, around the origin. */
  | { box: Vec2Like; radius?: number }
  /** All within `radius` of the line between two points. */
  | { capsule: Pair<Vec2Like>; radius: number }
  /** A line with no mass, solid from both sides. */
  | { segment: Pair<Vec2Like>; radius?: number }
  /** In either winding. It may be concave, but may not cross or touch itself. */
  | { polygon: readonly Vec2Like[]; radius?: number }
  /** Segments from each point to the next, whose inner vertices catch nothing. */
  | { chain: readonly Vec2Like[]; radius?: number }
  | { closedChain: readonly Vec2Like[]; radius?: number };

/** How a surface behaves in a collision. */
export interface Material {
  /** Default 0.6. */
  friction: number;
  /** The share of the approach speed that a bounce gives back. Default 0. */
  restitution: number;
  /** Default 0. */
  rollingResistance: number;
  /** A conveyor's speed along the surface, clockwise if y points up. Default 0. */
  surfaceSpeed: number;
  /** With none on either shape, `"geometricMean"`. */
  frictionRule: CombineRule | null;
  /** With none on either shape, `"max"`. */
  restitutionRule: CombineRule | null;
}

/** Two shapes agree if each one's group shares a bit with the other's mask. By default the group is 1, and the mask has every bit. */
export type GroupAndMask = readonly [group: number, mask: number];

/** Which other shapes a shape collides with, senses and floats. */
export interface Filter {
  /** A sensor or a fluid is never solid unless this is given. It may then collide with what its other filters reject. */
  collision?: GroupAndMask;
  sensor?: GroupAndMask;
  fluid?: GroupAndMask;
}

export interface Fluid {
  /** Kilograms to a square unit. Default 1. */
  density?: number;
  /** Default 1. */
  viscosity?: number;
  /** The gravity that buoyancy opposes, if it is not the world's. */
  gravity?: Vec2Like | null;
}

export interface ShapeOptions extends Partial<Material> {
  /** Moves the shape in its body's frame, after turning it. */
  offset?: Vec2Like;
  /** Turns the shape about its own origin, in radians. */
  angle?: number;
  /** Kilograms to a square unit. Default 1. */
  density?: number;
  filter?: Filter;
  /** Whether it reports overlaps instead of colliding. */
  sensor?: boolean;
  /** Fills it with a fluid, in which other shapes float. */
  fluid?: Fluid | null;
  /** Makes a platform that is solid only to what comes from this direction, in the body's frame. */
  oneWay?: Vec2Like | null;
  /** Whether its contacts go through the hook of `World.step`. */
  preSolve?: boolean;
  /** Its interaction group, in place of its body's. */
  group?: Group | null;
  /** A whole number of your own, which snapshots keep. */
  userData?: number;
}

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
});
const OUTLINE_KEYS = OUTLINES.map(([key]) => key);

const MATERIAL: put.Fields<Material> = {
  ...put.optionals({
    friction: put.number,
    restitution: put.number,
    rollingResistance: put.number,
    surfaceSpeed: put.number,
  }),
  frictionRule: put.removable(put.oneOf(COMBINE_RULES)),
  restitutionRule: put.removable(put.oneOf(COMBINE_RULES)),
};

/** @internal */
export const material = put.record<Material>(MATERIAL);
/** @internal */
export const groupAndMask = put.pair(put.bits);
/** @internal */
export const UNSET_COLLISION: GroupAndMask = Object.freeze([1, 0xffff_ffff] as const);
/** @internal */
export const filter = put.record<Filter>({
  // A filter that was read from a shape can be changed and given back, and this part then stays unset.
  collision: (request, value, name) =>
    put.optional(groupAndMask)(request, value === UNSET_COLLISION ? null : value, name),
  sensor: put.optional(groupAndMask),
  fluid: put.optional(groupAndMask),
});
/** @internal */
export const fluid = put.record<Fluid>(
  put.optionals<Fluid>({ density: put.number, viscosity: put.number, gravity: put.vector }),
);

const options = put.record<ShapeOptions & { radius?: number }>(
  {
    ...MATERIAL,
    ...put.optionals({
      radius: put.number,
      offset: put.vector,
      angle: put.number,
      density: put.number,
      filter,
      sensor: put.boolean,
      fluid,
      oneWay: put.vector,
      preSolve: put.boolean,
      group: put.group,
      userData: put.userData,
    }),
  },
  OUTLINE_KEYS,
);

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
