// What queries find.

import type { Body } from "../handles/body.js";
import type { Shape } from "../handles/shape.js";
import * as get from "../reply.js";
import type { Pair, Vec2 } from "../vectors.js";

/** A point on a shape's surface, with the outward unit normal there. */
export interface SurfacePoint {
  readonly shape: Shape;
  readonly body: Body;
  readonly point: Vec2;
  readonly normal: Vec2;
}

export interface CastHit extends SurfacePoint {
  /** The share of the translation that was covered, from 0 to 1. */
  readonly fraction: number;
}

export interface ShapeContact extends SurfacePoint {
  /** How far the placed shape must move along the normal to only touch. Negative for a gap. */
  readonly depth: number;
}

export interface NearestPoint extends SurfacePoint {
  /** Negative inside the shape. */
  readonly distance: number;
}

/** How two shapes stand to each other. */
export interface Distance {
  /** Minus the depth if they overlap. */
  readonly distance: number;
  /** A unit vector from the first to the second. */
  readonly normal: Vec2;
  /** The nearest or deepest point of each. */
  readonly points: Pair<Vec2>;
}

/** @internal */
export const surfacePoint: get.Decoder<SurfacePoint> = (reply) => ({
  shape: get.shape(reply),
  body: get.body(reply),
  point: get.vector(reply),
  normal: get.vector(reply),
});

/** @internal */
export const castHit: get.Decoder<CastHit> = (reply) => ({ ...surfacePoint(reply), fraction: get.number(reply) });

/** @internal */
export const shapeContact: get.Decoder<ShapeContact> = (reply) => ({
  ...surfacePoint(reply),
  depth: get.number(reply),
});

/** @internal */
export const nearestPoint: get.Decoder<NearestPoint> = (reply) => ({
  ...surfacePoint(reply),
  distance: get.number(reply),
});

/** @internal */
export const distance: get.Decoder<Distance> = (reply) => ({
  distance: get.number(reply),
  normal: get.vector(reply),
  points: get.pair(get.vector)(reply),
});
