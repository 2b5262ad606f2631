import * as native from "../../generated/native.js";
import { type QueryFilter, queryFilter } from "../descriptions/query-filter.js";
import { type PlacedShape, placedShape } from "../descriptions/shape.js";
import type { Body } from "../handles/body.js";
import type { Shape } from "../handles/shape.js";
import * as get from "../reply.js";
import {
  type CastHit,
  castHit,
  type NearestPoint,
  nearestPoint,
  type ShapeContact,
  shapeContact,
} from "../reports/hits.js";
import * as put from "../request.js";
import type { Export, Session } from "../session.js";
import type { Floats, Vec2Like } from "../vectors.js";

export interface Explosion {
  center: Vec2Like;
  radius: number;
  /** For each unit of the width that a body shows to the centre, in kilograms a second. A negative one pulls. */
  impulse: number;
  /** The distance beyond the radius over which the impulse falls to nothing. Default 0. */
  falloff?: number;
}

const explosionDef = put.record<Explosion>({
  center: put.vector,
  radius: put.number,
  impulse: put.number,
  falloff: put.optional(put.number),
});

const shapes = get.list(get.shape);

/** The part of a `World` that answers questions about where shapes are. */
export abstract class Queries {
  /** @internal */
  declare readonly session: Session;

  /** The first shape that a ray meets as it runs from `origin` by `translation`. */
  castRay(origin: Vec2Like, translation: Vec2Like, filter?: QueryFilter): CastHit | null {
    return this.query(native.cast_ray, get.nullable(castHit), this.ray(origin, translation), filter);
  }

  /** Whether a ray meets anything. */
  castRayAny(origin: Vec2Like, translation: Vec2Like, filter?: QueryFilter): boolean {
    return this.query(native.cast_ray_any, get.boolean, this.ray(origin, translation), filter);
  }

  /** Every shape that a ray meets, the nearest first. */
  castRayAll(origin: Vec2Like, translation: Vec2Like, filter?: QueryFilter): CastHit[] {
    return this.query(native.cast_ray_all, get.list(castHit), this.ray(origin, translation), filter);
  }

  /**
   * Casts many rays in one call.
   *
   * @param rays Four numbers for each: the origin's x and y, and the translation's.
   * @returns Seven numbers for each: the fraction, the point's x and y, the normal's, and the `index` of the shape and
   * of the body, for `byIndex`. A miss has an infinite fraction, and indices of -1. They are in `into`, if that is given.
   */
  castRays<Into extends Floats = Float64Array>(rays: ArrayLike<number>, filter?: QueryFilter, into?: Into): Into {
    const request = this.session.request().add(put.rows(4), rays, "rays").add(put.target, into, "into");
    return this.query(native.cast_rays, get.rawOr(into), request, filter);
  }

  /** The first shape that `shape` meets as it moves by `translation` without turning. It stops `skin` short of that. */
  castShape(shape: PlacedShape, translation: Vec2Like, filter?: QueryFilter, skin = 0): CastHit | null {
    const request = this.placed(shape).add(put.vector, translation, "translation").add(put.number, skin, "skin");
    return this.query(native.cast_shape, get.nullable(castHit), request, filter);
  }

  /** Every shape that `shape` meets as it moves by `translation`, the nearest first. */
  castShapeAll(shape: PlacedShape, translation: Vec2Like, filter?: QueryFilter): CastHit[] {
    const request = this.placed(shape).add(put.vector, translation, "translation");
    return this.query(native.cast_shape_all, get.list(castHit), request, filter);
  }

  /** The shapes that hold a point. */
  overlapPoint(point: Vec2Like, filter?: QueryFilter): Shape[] {
    return this.query(native.overlap_point, shapes, this.session.request().add(put.vector, point, "point"), filter);
  }

  /** The shapes that overlap or touch a box. */
  overlapBox(min: Vec2Like, max: Vec2Like, filter?: QueryFilter): Shape[] {
    const request = this.session.request().add(put.vector, min, "min").add(put.vector, max, "max");
    return this.query(native.overlap_box, shapes, request, filter);
  }

  /** The shapes that overlap or touch `shape`. */
  overlapShape(shape: PlacedShape, filter?: QueryFilter): Shape[] {
    return this.query(native.overlap_shape, shapes, this.placed(shape), filter);
  }

  /** The contacts of `shape` with all that it overlaps, or is within `margin` of. */
  shapeContacts(shape: PlacedShape, margin = 0, filter?: QueryFilter): ShapeContact[] {
    const request = this.placed(shape).add(put.number, margin, "margin");
    return this.query(native.shape_contacts, get.list(shapeContact), request, filter);
  }

  /** The nearest point of any shape's surface, if there is one within `maxDistance`. */
  nearestPoint(point: Vec2Like, maxDistance = Number.POSITIVE_INFINITY, filter?: QueryFilter): NearestPoint | null {
    const request = this.session.request().add(put.vector, point, "point").add(put.number, maxDistance, "maxDistance");
    return this.query(native.nearest_point, get.nullable(nearestPoint), request, filter);
  }

  /** Pushes the dynamic bodies near a point away from it, and gives them. */
  explode(explosion: Explosion, filter?: QueryFilter): Body[] {
    const request = this.session.request().add(explosionDef, explosion, "explosion");
    return this.query(native.explode, get.list(get.body), request, filter);
  }

  private ray(origin: Vec2Like, translation: Vec2Like): put.Request {
    return this.session.request().add(put.vector, origin, "origin").add(put.vector, translation, "translation");
  }

  private placed(shape: PlacedShape): put.Request {
    return this.session.request().add(placedShape, shape, "placed");
  }

  private query<T>(method: Export, decoder: get.Decoder<T>, request: put.Request, filter?: QueryFilter): T {
    return this.session.call(method, decoder, request.add(queryFilter, filter, "filter"));
  }
}
