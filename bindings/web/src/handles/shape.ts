import * as native from "../../generated/native.js";
import {
  type MaterialOptions,
  materialOptions,
  type PresentMaterial,
  presentMaterial,
} from "../descriptions/fields.js";
import { type PlacedShape, placedShape, type ShapeDef, shapeDef } from "../descriptions/shape.js";
import * as get from "../reply.js";
import { type Distance, distance } from "../reports/hits.js";
import * as put from "../request.js";
import type { Aabb, Pair, Vec2 } from "../vectors.js";
import type { Body } from "./body.js";
import { ShapeProperties } from "./fields.js";

/** A shape's form in its body's frame, with its offset and angle applied. It serves as a `ShapeDef` too. */
export type Geometry =
  | { circle: number; offset: Vec2 }
  | { capsule: Pair<Vec2>; radius: number }
  | { segment: Pair<Vec2> }
  /** A box too. The corners run from the x axis toward the y axis. */
  | { polygon: Vec2[]; radius: number }
  /** A shape that was carved or filled is this too, unless it is one convex part. */
  | { outlines: Vec2[][]; radius: number }
  | { chain: Vec2[]; radius: number }
  | { closedChain: Vec2[]; radius: number };

const outlineKey = get.oneOf([
  "circle",
  "box",
  "capsule",
  "segment",
  "polygon",
  "chain",
  "closedChain",
  "outlines",
] as const);
const outlines = get.list(get.list(get.vector));

/** What `Shape.carve` has done. */
export interface Carved {
  /** The area that the brush took away. */
  readonly area: number;
  /** The outlines of each piece that came loose, in the frame of the shape's body. They are no longer in the world. */
  readonly loose: Vec2[][][];
  /** Whether nothing was left, so that the shape has been removed. */
  readonly removed: boolean;
}

const carved: get.Decoder<Carved> = (reply) => ({
  area: get.number(reply),
  loose: get.list(outlines)(reply),
  removed: get.boolean(reply),
});

const geometry: get.Decoder<Geometry> = (reply) => {
  const key = outlineKey(reply);
  if (key === "outlines") return { outlines: outlines(reply), radius: get.number(reply) };
  const points = get.list(get.vector)(reply);
  const radius = get.number(reply);
  if (key === "circle") return { circle: radius, offset: points[0] as Vec2 };
  return (key === "segment" ? { segment: points } : { [key]: points, radius }) as unknown as Geometry;
};

/** A shape on a body. */
export class Shape extends ShapeProperties {
  readonly kind = "shape";

  get exists(): boolean {
    return this.ask(native.shape_exists, get.boolean);
  }

  /** Takes it off its body. */
  remove(): void {
    this.tell(native.shape_remove);
  }

  get body(): Body {
    return this.ask(native.shape_body, get.body);
  }

  get geometry(): Geometry {
    return this.ask(native.shape_geometry, geometry);
  }

  /** The box around it, in the world. */
  get aabb(): Aabb {
    return this.ask(native.shape_aabb, get.aabb);
  }

  /** In square units. */
  get area(): number {
    return this.ask(native.shape_area, get.number);
  }

  /** Setting it changes only the keys that are given. */
  get material(): Readonly<PresentMaterial> {
    return this.ask(native.shape_material, presentMaterial);
  }
  set material(value: MaterialOptions) {
    this.put(native.shape_set_material, materialOptions, value, "material");
  }

  /** The shapes that a sensor overlapped in the last step. */
  get sensorOverlaps(): Shape[] {
    return this.ask(native.shape_sensor_overlaps, get.list(get.shape));
  }

  /** Puts another shape in its place, and gives that. */
  replace(shape: ShapeDef): Shape {
    return this.ask(native.shape_replace, get.shape, this.request().add(shapeDef, shape, "shape"));
  }

  /**
   * Takes away what `brush` covers. Where that cuts a piece in two, all but the largest come loose, unless their area is
   * above `largestLoose`. The shape keeps its handle. Only what touches the hole or a loose piece is woken.
   */
  carve(brush: PlacedShape, largestLoose = Number.POSITIVE_INFINITY): Carved {
    const request = this.request().add(placedShape, brush, "brush").add(put.number, largestLoose, "largestLoose");
    const result = this.ask(native.shape_carve, carved, request);
    this.session.reshapings++;
    return result;
  }

  /** Adds what `brush` covers, and gives the area that was gained. */
  fill(brush: PlacedShape): number {
    const area = this.ask(native.shape_fill, get.number, this.request().add(placedShape, brush, "brush"));
    this.session.reshapings++;
    return area;
  }

  /** The signed distance to another shape of the world. Filters play no part. */
  distanceTo(other: Shape): Distance {
    return this.ask(native.shape_distance, distance, this.request().add(put.shape, other, "other"));
  }
}
