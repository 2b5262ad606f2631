// Skerry, a fast and deterministic 2D rigid-body physics engine.

export type { BodyDef } from "./descriptions/body.js";
export type {
  CharacterOptions,
  FluidOptions as Fluid,
  JointOptions,
  PresentMaterial as Material,
  ShapeOptions,
  Tuning,
} from "./descriptions/fields.js";
export type { JointDef, JointParts } from "./descriptions/joint.js";
export type { QueryFilter } from "./descriptions/query-filter.js";
export type { PresentSettings, Settings } from "./descriptions/settings.js";
export type { Outline, PlacedShape, ShapeDef } from "./descriptions/shape.js";
export type { Filter, GroupAndMask, MassProperties, Motor, Spring } from "./descriptions/values.js";
export type { DrawOptions, Figure, View } from "./drawing/figures.js";
export { Painter, type PainterOptions } from "./drawing/painter.js";
export { type ErrorCode, SkerryError } from "./error.js";
export { FixedStep } from "./fixed-step.js";
export {
  bounds,
  convexHull,
  cutPolygon,
  distance,
  type Intersection,
  intersection,
  type Penetration,
  penetration,
} from "./geometry.js";
export { Body } from "./handles/body.js";
export { Character, type Ground, type Movement } from "./handles/character.js";
export { Joint } from "./handles/joint.js";
export { type Carved, type Geometry, Shape } from "./handles/shape.js";
export { Compound, type CompoundDef, Group, type GroupDef } from "./handles/trees.js";
export type { Hook, PreSolve } from "./hook.js";
export { init, type ModuleSource, moduleAddress, simulationVersion } from "./init.js";
export type { BodyType, Coloring, CombineRule, InteractionKind, JointType, Role } from "./names.js";
export type { Arbiter, Contact, FluidOverlap, Impulse } from "./reports/arbiters.js";
export type { StepStats, Touch, WorldEvent } from "./reports/events.js";
export type { CastHit, Distance, NearestPoint, ShapeContact, SurfacePoint } from "./reports/hits.js";
export * as terrain from "./terrain.js";
export type { Aabb, Pair, PairLike, Vec2, Vec2Like } from "./vectors.js";
export type { Explosion } from "./world/queries.js";
export { type Difference, diffSnapshots, type SceneRun } from "./world/saving.js";
export { World } from "./world/world.js";
