// Bodies and characters as plain objects.

import type { Compound, Group } from "../handles/trees.js";
import { BODY_TYPES, type BodyType } from "../names.js";
import * as put from "../request.js";
import type { Vec2Like } from "../vectors.js";
import { type ShapeDef, shapeDef } from "./shape.js";

export interface MassProperties<Vector = Vec2Like> {
  /** In kilograms. */
  mass: number;
  /** The centre of mass, in the body's frame. */
  center: Vector;
  /** About the centre of mass, in kilograms times units squared. */
  inertia: number;
}

/** Such as `{ position: [0, 5], shape: { circle: 0.5 } }`. */
export interface BodyDef {
  /** Default `"dynamic"`. */
  type?: BodyType;
  shape?: ShapeDef;
  /** For more than one shape. */
  shapes?: readonly ShapeDef[];
  /** Of the body's origin. */
  position?: Vec2Like;
  /** In radians, from the x axis toward the y axis. */
  angle?: number;
  /** Of the centre of mass, in units a second. */
  velocity?: Vec2Like;
  /** In radians a second. */
  angularVelocity?: number;
  /** The rate at which velocity decays, per second. Default 0. */
  linearDamping?: number;
  /** The rate at which angular velocity decays, per second. Default 0. */
  angularDamping?: number;
  /** The multiple of gravity that it feels. Default 1. */
  gravityScale?: number;
  /** In kilograms, spread as the shapes' densities say. By default the densities give the mass too. */
  mass?: number | null;
  /** The mass, its centre and the inertia, whatever the shapes are. */
  massProperties?: MassProperties;
  /** Whether no torque can turn it. */
  fixedRotation?: boolean;
  /** Whether no force can move its centre of mass. */
  fixedPosition?: boolean;
  /** Whether its impacts with dynamic bodies are as exact as those with walls. No fast body passes through another. */
  bullet?: boolean;
  /** Whether it starts asleep. */
  asleep?: boolean;
  /** Default `true`. */
  canSleep?: boolean;
  /** Whether it takes part in steps and queries. Default `true`. */
  enabled?: boolean;
  /** The factor, from 1 to 64, by which it asks its island to multiply the substeps. By default its weight decides. */
  boost?: number | null;
  /** The interaction group of the shapes that have none of their own. */
  group?: Group | null;
  compound?: Compound | null;
  /** A whole number of your own, which snapshots keep. */
  userData?: number;
}

/** How a character walks. Lengths are in world units. */
export interface CharacterOptions {
  /** Which way is up. Default `[0, 1]`. */
  up?: Vec2Like;
  /** The gap that it keeps to all else. By default 10 mm. */
  skin?: number | null;
  /** The steepest slope that it walks up, in radians. Default 45 degrees. */
  maxClimb?: number;
  /** The slope beyond which it slides down, in radians. Default 45 degrees. */
  minSlide?: number;
  /** The highest step that it walks up. By default a fifth of its height. */
  stepHeight?: number | null;
  /** The furthest that it is pulled down to stay on the ground. By default a fifth of its height. */
  snap?: number | null;
  /** The kilograms with which it pushes dynamic bodies and weighs on them. Default 1. */
  mass?: number;
}

/** @internal */
export const boost = put.whole(255);

/** @internal */
export const massProperties = put.record<MassProperties>({ mass: put.number, center: put.vector, inertia: put.number });

const options = put.record<BodyDef>(
  put.optionals<BodyDef>({
    type: put.oneOf(BODY_TYPES),
    shape: shapeDef,
    shapes: put.list(shapeDef),
    position: put.vector,
    angle: put.number,
    velocity: put.vector,
    angularVelocity: put.number,
    linearDamping: put.number,
    angularDamping: put.number,
    gravityScale: put.number,
    mass: put.number,
    massProperties,
    fixedRotation: put.boolean,
    fixedPosition: put.boolean,
    bullet: put.boolean,
    asleep: put.boolean,
    canSleep: put.boolean,
    enabled: put.boolean,
    boost,
    group: put.group,
    compound: put.compound,
    userData: put.userData,
  }),
);

/** @internal */
export const bodyDef: put.Encoder = (request, value, name) => {
  put.checkNotBoth(put.asObject(value, name), "mass", "massProperties", name);
  options(request, value, name);
};

/** @internal */
export const characterOptions = put.record<CharacterOptions>({
  ...put.optionals({ up: put.vector, maxClimb: put.number, minSlide: put.number, mass: put.number }),
  skin: put.removable(put.number),
  stepHeight: put.removable(put.number),
  snap: put.removable(put.number),
});
