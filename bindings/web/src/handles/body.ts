import * as native from "../../generated/native.js";
import { boost, type MassProperties, massProperties } from "../descriptions/body.js";
import { type ShapeDef, shapeDef } from "../descriptions/shape.js";
import { BODY_TYPES, type BodyType } from "../names.js";
import * as get from "../reply.js";
import { type Arbiter, arbiters } from "../reports/arbiters.js";
import * as put from "../request.js";
import type { Aabb, Vec2, Vec2Like } from "../vectors.js";
import { Character } from "./character.js";
import { Handle } from "./handle.js";
import type { Joint } from "./joint.js";
import type { Shape } from "./shape.js";
import type { Compound, Group } from "./trees.js";

const optionalPoint = put.optional(put.vector);

const presentMass: get.Decoder<MassProperties<Vec2>> = (reply) => ({
  mass: get.number(reply),
  center: get.vector(reply),
  inertia: get.number(reply),
});

/** A rigid body. Its properties mean what the options of `BodyDef` do, and setting one wakes it where that matters. */
export class Body extends Handle {
  readonly kind = "body";
  private walker: Character | undefined;

  get exists(): boolean {
    return this.ask(native.body_exists, get.boolean);
  }

  /** Removes it with its shapes and joints. */
  remove(): void {
    this.tell(native.body_remove);
  }

  /** Its name in the scene file that the world was built from. It can still be read after its removal. */
  get name(): string | null {
    return this.ask(native.body_name, get.nullable(get.text));
  }

  get type(): BodyType {
    return this.ask(native.body_type, get.oneOf(BODY_TYPES));
  }
  set type(value: BodyType) {
    this.put(native.body_set_type, put.oneOf(BODY_TYPES), value, "type");
  }

  /** Of its origin. Setting it teleports the body, and nothing on the way is hit. */
  get position(): Vec2 {
    return this.ask(native.body_position, get.vector);
  }
  set position(value: Vec2Like) {
    this.put(native.body_set_position, put.vector, value, "position");
  }

  /** In radians, with whole turns kept. */
  get angle(): number {
    return this.ask(native.body_angle, get.number);
  }
  set angle(value: number) {
    this.put(native.body_set_angle, put.number, value, "angle");
  }

  /** In the world. */
  get centerOfMass(): Vec2 {
    return this.ask(native.body_center_of_mass, get.vector);
  }

  /** Of its centre of mass, in units a second. */
  get velocity(): Vec2 {
    return this.ask(native.body_velocity, get.vector);
  }
  set velocity(value: Vec2Like) {
    this.put(native.body_set_velocity, put.vector, value, "velocity");
  }

  /** In radians a second. */
  get angularVelocity(): number {
    return this.ask(native.body_angular_velocity, get.number);
  }
  set angularVelocity(value: number) {
    this.put(native.body_set_angular_velocity, put.number, value, "angularVelocity");
  }

  /** The sum of the forces that were applied for the next step. */
  get force(): Vec2 {
    return this.ask(native.body_force, get.vector);
  }

  /** The sum of the torques that were applied for the next step. */
  get torque(): number {
    return this.ask(native.body_torque, get.number);
  }

  /** In kilograms. Setting `null` goes back to the shapes' densities. */
  get mass(): number {
    return this.ask(native.body_mass, get.number);
  }
  set mass(value: number | null) {
    this.put(native.body_set_mass, put.optional(put.number), value, "mass");
  }

  get massProperties(): MassProperties<Vec2> {
    return this.ask(native.body_mass_properties, presentMass);
  }
  set massProperties(value: MassProperties) {
    this.put(native.body_set_mass_properties, massProperties, value, "massProperties");
  }

  get linearDamping(): number {
    return this.ask(native.body_linear_damping, get.number);
  }
  set linearDamping(value: number) {
    this.put(native.body_set_linear_damping, put.number, value, "linearDamping");
  }

  get angularDamping(): number {
    return this.ask(native.body_angular_damping, get.number);
  }
  set angularDamping(value: number) {
    this.put(native.body_set_angular_damping, put.number, value, "angularDamping");
  }

  get gravityScale(): number {
    return this.ask(native.body_gravity_scale, get.number);
  }
  set gravityScale(value: number) {
    this.put(native.body_set_gravity_scale, put.number, value, "gravityScale");
  }

  /** `wake` and `sleep` change it. */
  get asleep(): boolean {
    return this.ask(native.body_asleep, get.boolean);
  }

  get enabled(): boolean {
    return this.ask(native.body_enabled, get.boolean);
  }
  set enabled(value: boolean) {
    this.put(native.body_set_enabled, put.boolean, value, "enabled");
  }

  get bullet(): boolean {
    return this.ask(native.body_bullet, get.boolean);
  }
  set bullet(value: boolean) {
    this.put(native.body_set_bullet, put.boolean, value, "bullet");
  }

  get fixedRotation(): boolean {
    return this.ask(native.body_fixed_rotation, get.boolean);
  }
  set fixedRotation(value: boolean) {
    this.put(native.body_set_fixed_rotation, put.boolean, value, "fixedRotation");
  }

  get fixedPosition(): boolean {
    return this.ask(native.body_fixed_position, get.boolean);
  }
  set fixedPosition(value: boolean) {
    this.put(native.body_set_fixed_position, put.boolean, value, "fixedPosition");
  }

  get canSleep(): boolean {
    return this.ask(native.body_can_sleep, get.boolean);
  }
  set canSleep(value: boolean) {
    this.put(native.body_set_can_sleep, put.boolean, value, "canSleep");
  }

  get boost(): number | null {
    return this.ask(native.body_boost, get.nullable(get.number));
  }
  set boost(value: number | null) {
    this.put(native.body_set_boost, put.optional(boost), value, "boost");
  }

  get group(): Group | null {
    return this.ask(native.body_group, get.nullable(get.group));
  }
  set group(value: Group | null) {
    this.put(native.body_set_group, put.optional(put.group), value, "group");
  }

  get compound(): Compound | null {
    return this.ask(native.body_compound, get.nullable(get.compound));
  }
  set compound(value: Compound | null) {
    this.put(native.body_set_compound, put.optional(put.compound), value, "compound");
  }

  /** It can still be read after the body's removal, while the events that this caused can. */
  get userData(): number {
    return this.ask(native.body_user_data, get.number);
  }
  set userData(value: number) {
    this.put(native.body_set_user_data, put.userData, value, "userData");
  }

  /** The box around its shapes, if it has any. */
  get aabb(): Aabb | null {
    return this.ask(native.body_aabb, get.nullable(get.aabb));
  }

  get shapes(): Shape[] {
    return this.ask(native.body_shapes, get.list(get.shape));
  }

  get joints(): Joint[] {
    return this.ask(native.body_joints, get.list(get.joint));
  }

  /** What its shapes collide with, sense or float in. */
  get arbiters(): Arbiter[] {
    return this.ask(native.body_arbiters, arbiters);
  }

  /** Its controller, if it was added by `World.addCharacter`. */
  get character(): Character | null {
    if (!this.ask(native.character_exists, get.boolean)) return null;
    this.walker ??= new Character(this);
    return this.walker;
  }

  addShape(shape: ShapeDef): Shape {
    return this.ask(native.add_shape, get.shape, this.request().add(shapeDef, shape, "shape"));
  }

  /** Teleports its origin, and sets its angle in radians. */
  setPose(position: Vec2Like, angle: number): void {
    this.tell(
      native.body_set_pose,
      this.request().add(put.vector, position, "position").add(put.number, angle, "angle"),
    );
  }

  /**
   * Has a kinematic body reach a pose in the next step, which must last `dt` seconds, and stop there. It carries and
   * pushes what it touches on the way, which a teleport would not.
   */
  setTargetPose(position: Vec2Like, angle: number, dt: number): void {
    const request = this.request().add(put.vector, position, "position").add(put.number, angle, "angle");
    this.tell(native.body_set_target_pose, request.add(put.number, dt, "dt"));
  }

  /** Pushes throughout the next step, at a point in the world or else at the centre of mass. */
  applyForce(force: Vec2Like, point?: Vec2Like): void {
    this.tell(
      native.body_apply_force,
      this.request().add(put.vector, force, "force").add(optionalPoint, point, "point"),
    );
  }

  /** As `applyForce`, but lets the body sleep. It is for forces that never end, such as a planet's gravity. */
  applyForceWithoutWaking(force: Vec2Like): void {
    this.put(native.body_apply_force_without_waking, put.vector, force, "force");
  }

  /** Twists throughout the next step. */
  applyTorque(torque: number): void {
    this.put(native.body_apply_torque, put.number, torque, "torque");
  }

  /** Changes its momentum at once, at a point in the world or else at the centre of mass. */
  applyImpulse(impulse: Vec2Like, point?: Vec2Like): void {
    const request = this.request().add(put.vector, impulse, "impulse").add(optionalPoint, point, "point");
    this.tell(native.body_apply_impulse, request);
  }

  /** Changes its angular momentum at once. */
  applyAngularImpulse(impulse: number): void {
    this.put(native.body_apply_angular_impulse, put.number, impulse, "impulse");
  }

  /** Wakes its island. */
  wake(): void {
    this.tell(native.body_wake);
  }

  /** Puts its island to sleep at once. It is refused if the island may not sleep. */
  sleep(): void {
    this.tell(native.body_sleep);
  }

  /** The velocity of the body's part that is at a point in the world. */
  velocityAt(point: Vec2Like): Vec2 {
    return this.ask(native.body_velocity_at, get.vector, this.request().add(put.vector, point, "point"));
  }

  /** Where a point of the body's frame is in the world. */
  worldPoint(point: Vec2Like): Vec2 {
    return this.ask(native.body_world_point, get.vector, this.request().add(put.vector, point, "point"));
  }

  /** Where a point of the world is in the body's frame. */
  localPoint(point: Vec2Like): Vec2 {
    return this.ask(native.body_local_point, get.vector, this.request().add(put.vector, point, "point"));
  }
}
