// Outlines of terrain: made from grids, combined and broken up. `Shape.carve` and `Shape.fill` change one in a world.

import * as native from "../generated/native.js";
import { type ShapeDef, shapeDef } from "./descriptions/shape.js";
import { call } from "./geometry.js";
import * as get from "./reply.js";
import * as put from "./request.js";
import type { Vec2, Vec2Like } from "./vectors.js";

/** They stand for all that lies within an odd number of them. They may have either winding, and may cross. */
export type OutlinesLike = readonly (readonly Vec2Like[])[];
/** They are fit for a shape's `outlines` unless there are none. They do not cross, and holes run the other way round. */
export type Outlines = Vec2[][];

/** Values in rows. The one in column `i` of row `j` lies at `[i, j]` times `spacing`, which may be negative. */
export interface Grid<Value> {
  values: ArrayLike<Value>;
  columns: number;
  /** Default `[1, 1]`. */
  spacing?: Vec2Like;
}

export interface Field extends Grid<number> {
  /** What is above this is solid. Default 0. */
  level?: number;
  /** How far an outline may be moved to leave corners out. Default 0. */
  tolerance?: number;
}

const given = put.list(put.list(put.vector));
const found = get.list(get.list(get.vector));
const layout = { columns: put.count, spacing: put.withDefault(put.vector, [1, 1]) };
const tile: put.Encoder = (request, value, name) =>
  put.boolean(request, typeof value === "number" ? value !== 0 : value, name);
const tiles = put.record<Grid<boolean>>({ values: put.list(tile), ...layout });
const usuallyZero = put.withDefault(put.number, 0);
const field = put.record<Field>({
  values: put.list(put.number),
  ...layout,
  level: usuallyZero,
  tolerance: usuallyZero,
});

function ofOne(outlines: OutlinesLike): put.Request {
  return new put.Request().add(given, outlines, "outlines");
}

function ofTwo(first: OutlinesLike, second: OutlinesLike): put.Request {
  return new put.Request().add(given, first, "first").add(given, second, "second");
}

/** What is in either. */
export function union(first: OutlinesLike, second: OutlinesLike): Outlines {
  return call(native.outlines_union, found, ofTwo(first, second));
}

/** What is in the first, and not in the second. */
export function difference(first: OutlinesLike, second: OutlinesLike): Outlines {
  return call(native.outlines_difference, found, ofTwo(first, second));
}

/** What is in both. */
export function intersection(first: OutlinesLike, second: OutlinesLike): Outlines {
  return call(native.outlines_intersection, found, ofTwo(first, second));
}

/** The pieces that are not joined, or only at points. Each is its outline, and then its holes. */
export function islands(outlines: OutlinesLike): Outlines[] {
  return call(native.outlines_islands, get.list(found), ofOne(outlines));
}

export function area(outlines: OutlinesLike): number {
  return call(native.outlines_area, get.number, ofOne(outlines));
}

/** Breaks outlines into shards, each of which is what lies nearer to one of the `points` than to any other. */
export function fracture(outlines: OutlinesLike, points: readonly Vec2Like[]): Outlines[] {
  return call(native.outlines_fracture, get.list(found), ofOne(outlines).add(put.list(put.vector), points, "points"));
}

/** The outlines of a shape in its body's frame. An arc becomes chords that are within `tolerance` of it. */
export function outlinesOf(shape: ShapeDef, tolerance: number): Outlines {
  const request = new put.Request().add(shapeDef, shape, "shape").add(put.number, tolerance, "tolerance");
  return call(native.outlines_of, found, request);
}

/** The outlines of the tiles that are `true` or not zero. Each reaches from where its value lies to the next column and row. */
export function outlinesOfTiles(grid: Grid<boolean | number>): Outlines {
  return call(native.outlines_of_tiles, found, new put.Request().add(tiles, grid, "grid"));
}

/** The outlines of where a field or a bitmap is above its level, by marching squares. They close along its border. */
export function outlinesOfField(grid: Field): Outlines {
  return call(native.outlines_of_field, found, new put.Request().add(field, grid, "grid"));
}
