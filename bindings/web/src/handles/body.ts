import * as native from "../../generated/native.js";
import { type ShapeDef, shapeDef } from "../descriptions/shape.js";
import { giveNumbers, giveVectors, numberResult, vectorResult } from "../quick.js";
import * as get from "../reply.js";
import { type Arbiter, arbiters } from "../reports/arbiters.js";
import * as put from "../request.js";
import type { Aabb, Vec2, Vec2Like } from "../vectors.js";
import { Character } from "./character.js";
import { BodyProperties } from "./fields.js";
import type { Joint } from "./joint.js";
import type { Shape } from "./shape.js";

const optionalPoint = put.optional(put.vector);

const { Quick } = native;

/**
 * A rigid body. Setting a property wakes it where that matters.
 *
 * What a game does to each body in each frame tries the quick way first. If that refuses, the ordinary way names the cause.
 */
export class Body extends BodyProperties {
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

  override get position(): Vec2 {
    return this.session.quick(Quick.Position, this) ? vectorResult() : super.position;
  }
  override set position(value: Vec2Like) {
    super.position = value;
  }

  override get angle(): number {
    return this.session.quick(Quick.Angle, this) ? numberResult() : super.angle;
  }
  override set angle(value: number) {
    super.angle = value;
  }

  override get velocity(): Vec2 {
    return this.session.quick(Quick.Velocity, this) ? vectorResult() : super.velocity;
  }
  override set velocity(value: Vec2Like) {
    if (!(giveVectors(value) && this.session.quick(Quick.SetVelocity, this))) super.velocity = value;
  }

  override get angularVelocity(): number {
    return this.session.quick(Quick.AngularVelocity, this) ? numberResult() : super.angularVelocity;
  }
  override set angularVelocity(value: number) {
    if (!(giveNumbers(value, 0) && this.session.quick(Quick.SetAngularVelocity, this))) super.angularVelocity = value;
  }

  /** In the world. */
  get centerOfMass(): Vec2 {
    return this.ask(native.body_center_of_mass, get.vector);
  }

  /** The sum of the forces that were applied for the next step. */
  get force(): Vec2 {
    return this.ask(native.body_force, get.vector);
  }

  /** The sum of the torques that were applied for the next step. */
  get torque(): number {
    return this.ask(native.body_torque, get.number);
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
    const call = point === undefined ? Quick.ApplyForce : Quick.ApplyForceAt;
    if (giveVectors(force, point) && this.session.quick(call, this)) return;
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
    if (giveNumbers(torque, 0) && this.session.quick(Quick.ApplyTorque, this)) return;
    this.put(native.body_apply_torque, put.number, torque, "torque");
  }

  /** Changes its momentum at once, at a point in the world or else at the centre of mass. */
  applyImpulse(impulse: Vec2Like, point?: Vec2Like): void {
    const call = point === undefined ? Quick.ApplyImpulse : Quick.ApplyImpulseAt;
    if (giveVectors(impulse, point) && this.session.quick(call, this)) return;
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

  /** Whether it has a collision that is not ignored: with `other`, or else with any body. One begins within 20 mm. */
  isTouching(other?: Body): boolean {
    return this.ask(native.body_is_touching, get.boolean, this.request().add(put.optional(put.body), other, "other"));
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
