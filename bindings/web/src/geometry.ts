// Geometry that needs no world.

import * as native from "../generated/native.js";
import { type PlacedShape, placedShape } from "./descriptions/shape.js";
import { enter } from "./host.js";
import * as get from "./reply.js";
import * as hits from "./reports/hits.js";
import * as put from "./request.js";
import type { Aabb, Vec2, Vec2Like } from "./vectors.js";

/** The region that two shapes share. */
export interface Intersection {
  readonly area: number;
  readonly centroid: Vec2;
}

/** The least move that parts two polygons. */
export interface Penetration {
  /** A unit vector from the first to the second. */
  readonly normal: Vec2;
  readonly depth: number;
  /** One point or two. */
  readonly contacts: readonly Vec2[];
}

const outline = get.list(get.vector);

/** @internal */
export function call<T>(method: (request: number[]) => Float64Array, decoder: get.Decoder<T>, request: put.Request): T {
  return decoder(new get.Reply(enter(() => method(request.numbers))));
}

function ofTwo(a: PlacedShape, b: PlacedShape): put.Request {
  return new put.Request().add(placedShape, a, "a").add(placedShape, b, "b");
}

function ofPoints(points: readonly Vec2Like[]): put.Request {
  return new put.Request().add(put.list(put.vector), points, "points");
}

/** The signed distance between any two shapes. */
export function distance(a: PlacedShape, b: PlacedShape): hits.Distance {
  return call(native.distance, hits.distance, ofTwo(a, b));
}

/** The region that two shapes share, if it has an area. */
export function intersection(a: PlacedShape, b: PlacedShape): Intersection | null {
  const region = get.nullable((reply) => ({ area: get.number(reply), centroid: get.vector(reply) }));
  return call(native.intersection, region, ofTwo(a, b));
}

/** How two convex polygons that are not rounded overlap, if they do. */
export function penetration(a: PlacedShape, b: PlacedShape): Penetration | null {
  const overlap = get.nullable((reply) => ({
    normal: get.vector(reply),
    depth: get.number(reply),
    contacts: outline(reply),
  }));
  return call(native.penetration, overlap, ofTwo(a, b));
}

/** The box around a shape. */
export function bounds(shape: PlacedShape): Aabb {
  return call(native.bounds, get.aabb, new put.Request().add(placedShape, shape, "placed"));
}

/** The corners of the least convex polygon that holds the points. */
export function convexHull(points: readonly Vec2Like[]): Vec2[] {
  return call(native.convex_hull, outline, ofPoints(points));
}

/** Cuts a polygon, which may be concave, along the line through `point`. Gives the pieces on each side of `direction`. */
export function cutPolygon(
  points: readonly Vec2Like[],
  point: Vec2Like,
  direction: Vec2Like,
): { left: Vec2[][]; right: Vec2[][] } {
  const request = ofPoints(points).add(put.vector, point, "point").add(put.vector, direction, "direction");
  const pieces = get.list(outline);
  return call(native.cut_polygon, (reply) => ({ left: pieces(reply), right: pieces(reply) }), request);
}
