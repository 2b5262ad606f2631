// A world as plain figures, for any renderer.

import type { Joint } from "../handles/joint.js";
import type { Shape } from "../handles/shape.js";
import { COLORINGS, type Coloring, ROLES, type Role } from "../names.js";
import * as get from "../reply.js";
import { twoShapes } from "../reports/events.js";
import * as put from "../request.js";
import type { Pair, Vec2, Vec2Like } from "../vectors.js";

/** A box in the world. */
export interface View {
  readonly min: Vec2Like;
  readonly max: Vec2Like;
}

/** What to draw. By default: every shape and joint where it is now, with a colour for each island. */
export interface DrawOptions {
  coloring?: Coloring;
  /** Only what touches this box. Shapes elsewhere then cost nothing. */
  view?: View;
  /** Default `true`. */
  joints?: boolean;
  /** Default `false`. */
  contacts?: boolean;
  /** Whether a concave polygon comes as its convex parts, and a chain as its segments. Default `false`. */
  convexParts?: boolean;
  /** How far through the last step: a `FixedStep`'s `fraction`. Default 1. */
  fraction?: number;
}

/** Geometry in the world. */
export type Figure = {
  readonly role: Role;
  /** For a dark background, as 0xRRGGBBAA. Later releases may choose other colours. */
  readonly color: number;
} & (
  | {
      readonly type: "circle";
      readonly center: Vec2;
      readonly radius: number;
      readonly axis: Vec2;
      readonly shape: Shape;
    }
  /** A polygon and all within `radius` of it. */
  | { readonly type: "polygon"; readonly radius: number; readonly points: Vec2[]; readonly shape: Shape }
  /** A polygon with holes, or several. Holes run the other way round. */
  | { readonly type: "outlines"; readonly radius: number; readonly outlines: Vec2[][]; readonly shape: Shape }
  /** All within `radius` of a line: a segment, a capsule or a chain. */
  | {
      readonly type: "line";
      readonly radius: number;
      readonly closed: boolean;
      readonly points: Vec2[];
      readonly shape: Shape;
    }
  /** The first anchor, a pulley's two wheels, and the second anchor. */
  | { readonly type: "joint"; readonly points: Vec2[]; readonly joint: Joint }
  | { readonly type: "contact"; readonly point: Vec2; readonly normal: Vec2; readonly shapes: Pair<Shape> }
);

/** @internal */
export const view = put.record<View>({ min: put.vector, max: put.vector });

/** @internal */
export const drawOptions = put.withDefault(
  put.record<DrawOptions>(
    put.optionals<DrawOptions>({
      coloring: put.oneOf(COLORINGS),
      view,
      joints: put.boolean,
      contacts: put.boolean,
      convexParts: put.boolean,
      fraction: put.fraction,
    }),
  ),
  {},
);

/** @internal */
export const figureRole = get.oneOf(ROLES);
const figureType = get.oneOf(["circle", "polygon", "line", "joint", "contact", "outlines"] as const);
const points = get.list(get.vector);

/** @internal */
export const figure: get.Decoder<Figure> = (reply) => {
  const role = figureRole(reply);
  const color = get.number(reply);
  const type = figureType(reply);
  switch (type) {
    case "circle": {
      const center = get.vector(reply);
      return { type, role, color, center, radius: get.number(reply), axis: get.vector(reply), shape: get.shape(reply) };
    }
    case "polygon":
      return { type, role, color, radius: get.number(reply), points: points(reply), shape: get.shape(reply) };
    case "outlines":
      return {
        type,
        role,
        color,
        radius: get.number(reply),
        outlines: get.list(points)(reply),
        shape: get.shape(reply),
      };
    case "line": {
      const radius = get.number(reply);
      return { type, role, color, radius, closed: get.boolean(reply), points: points(reply), shape: get.shape(reply) };
    }
    case "joint":
      return { type, role, color, points: points(reply), joint: get.joint(reply) };
    case "contact":
      return { type, role, color, point: get.vector(reply), normal: get.vector(reply), shapes: twoShapes(reply) };
  }
};

/** @internal */
export const figures: get.Decoder<Figure[]> = (reply) => {
  const all: Figure[] = [];
  while (reply.hasMore) all.push(figure(reply));
  return all;
};
