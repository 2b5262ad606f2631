import * as native from "../../generated/native.js";
import {
  type Filter,
  type Fluid,
  filter,
  fluid,
  type Material,
  material,
  type ShapeDef,
  shapeDef,
  UNSET_COLLISION,
} from "../descriptions/shape.js";
import { COMBINE_RULES } from "../names.js";
import * as get from "../reply.js";
import { type Distance, distance } from "../reports/hits.js";
import * as put from "../request.js";
import type { Aabb, Pair, Vec2, Vec2Like } from "../vectors.js";
import type { Body } from "./body.js";
import { Handle } from "./handle.js";
import type { Group } from "./trees.js";

/** A shape's form in its body's frame, with its offset and angle applied. It serves as a `ShapeDef` too. */
export type Geometry =
  | { circle: number; offset: Vec2 }
  | { capsule: Pair<Vec2>; radius: number }
  | { segment: Pair<Vec2> }
  /** A box too. The corners run from the x axis toward the y axis. */
  | { polygon: Vec2[]; radius: number }
  | { chain: Vec2[]; radius: number }
  | { closedChain: Vec2[]; radius: number };

const outlineKey = get.oneOf(["circle", "box", "capsule", "segment", "polygon", "chain", "closedChain"] as const);

const geometry: get.Decoder<Geometry> = (reply) => {
  const key = outlineKey(reply);
  const points = get.list(get.vector)(reply);
  const radius = get.number(reply);
  if (key === "circle") return { circle: radius, offset: points[0] as Vec2 };
  return (key === "segment" ? { segment: points } : { [key]: points, radius }) as unknown as Geometry;
};

const rule = get.nullable(get.oneOf(COMBINE_RULES));
const groupAndMask = get.pair(get.number);

const presentMaterial: get.Decoder<Material> = (reply) => ({
  friction: get.number(reply),
  restitution: get.number(reply),
  rollingResistance: get.number(reply),
  surfaceSpeed: get.number(reply),
  frictionRule: rule(reply),
  restitutionRule: rule(reply),
});

const presentFilter: get.Decoder<Required<Filter>> = (reply) => ({
  collision: get.nullable(groupAndMask)(reply) ?? UNSET_COLLISION,
  sensor: groupAndMask(reply),
  fluid: groupAndMask(reply),
});

const presentFluid = get.nullable((reply) => ({
  density: get.number(reply),
  viscosity: get.number(reply),
  gravity: get.nullable(get.vector)(reply),
}));

/** A shape on a body. Its properties mean what the options of `ShapeDef` do. */
export class Shape extends Handle {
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

  get density(): number {
    return this.ask(native.shape_density, get.number);
  }
  set density(value: number) {
    this.put(native.shape_set_density, put.number, value, "density");
  }

  /** Setting it changes only the keys that are given. */
  get material(): Readonly<Material> {
    return this.ask(native.shape_material, presentMaterial);
  }
  set material(value: Partial<Material>) {
    this.put(native.shape_set_material, material, value, "material");
  }

  get friction(): number {
    return this.material.friction;
  }
  set friction(value: number) {
    this.material = { friction: put.given(value, "friction") };
  }

  get restitution(): number {
    return this.material.restitution;
  }
  set restitution(value: number) {
    this.material = { restitution: put.given(value, "restitution") };
  }

  /** Setting it gives the keys that are left out their defaults. */
  get filter(): Readonly<Required<Filter>> {
    return this.ask(native.shape_filter, presentFilter);
  }
  set filter(value: Filter) {
    this.put(native.shape_set_filter, filter, value, "filter");
  }

  get sensor(): boolean {
    return this.ask(native.shape_sensor, get.boolean);
  }
  set sensor(value: boolean) {
    this.put(native.shape_set_sensor, put.boolean, value, "sensor");
  }

  /** The shapes that a sensor overlapped in the last step. */
  get sensorOverlaps(): Shape[] {
    return this.ask(native.shape_sensor_overlaps, get.list(get.shape));
  }

  get fluid(): { readonly density: number; readonly viscosity: number; readonly gravity: Vec2 | null } | null {
    return this.ask(native.shape_fluid, presentFluid);
  }
  set fluid(value: Fluid | null) {
    this.put(native.shape_set_fluid, put.optional(fluid), value, "fluid");
  }

  get oneWay(): Vec2 | null {
    return this.ask(native.shape_one_way, get.nullable(get.vector));
  }
  set oneWay(value: Vec2Like | null) {
    this.put(native.shape_set_one_way, put.optional(put.vector), value, "oneWay");
  }

  get preSolve(): boolean {
    return this.ask(native.shape_pre_solve, get.boolean);
  }
  set preSolve(value: boolean) {
    this.put(native.shape_set_pre_solve, put.boolean, value, "preSolve");
  }

  get group(): Group | null {
    return this.ask(native.shape_group, get.nullable(get.group));
  }
  set group(value: Group | null) {
    this.put(native.shape_set_group, put.optional(put.group), value, "group");
  }

  /** It can still be read after the shape's removal, while the events that this caused can. */
  get userData(): number {
    return this.ask(native.shape_user_data, get.number);
  }
  set userData(value: number) {
    this.put(native.shape_set_user_data, put.userData, value, "userData");
  }

  /** Puts another shape in its place, and gives that. */
  replace(shape: ShapeDef): Shape {
    return this.ask(native.shape_replace, get.shape, this.request().add(shapeDef, shape, "shape"));
  }

  /** The signed distance to another shape of the world. Filters play no part. */
  distanceTo(other: Shape): Distance {
    return this.ask(native.shape_distance, distance, this.request().add(put.shape, other, "other"));
  }
}
