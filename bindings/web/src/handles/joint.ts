import * as native from "../../generated/native.js";
import type { JointOptions } from "../descriptions/fields.js";
import { jointOptions } from "../descriptions/joint.js";
import type { Motor } from "../descriptions/values.js";
import { JOINT_TYPES, type JointType } from "../names.js";
import { giveNumbers } from "../quick.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Pair, Vec2, Vec2Like } from "../vectors.js";
import type { Body } from "./body.js";
import { JointProperties } from "./fields.js";

const { Quick } = native;

/** A joint. A property is `null` where its type has no such thing, and setting `null` takes an option away. */
export class Joint extends JointProperties {
  readonly kind = "joint";

  get exists(): boolean {
    return this.ask(native.joint_exists, get.boolean);
  }

  /** Removes it, and wakes its bodies. */
  remove(): void {
    this.tell(native.joint_remove);
  }

  get type(): JointType {
    return this.ask(native.joint_type, get.oneOf(JOINT_TYPES));
  }

  /** A target joint or an axis lock gives its one body twice. */
  get bodies(): Pair<Body> {
    return this.ask(native.joint_bodies, get.pair(get.body));
  }

  /** The first of a target joint is its target. */
  get worldAnchors(): Pair<Vec2> {
    return this.ask(native.joint_world_anchors, get.pair(get.vector));
  }

  /** Its present angle, slide or length, in radians or units. */
  get coordinate(): number {
    return this.ask(native.joint_coordinate, get.number);
  }

  /** How fast its coordinate grows now, in radians or units a second. */
  get speed(): number {
    return this.ask(native.joint_speed, get.number);
  }

  /** The mean force on the second body in the last step. */
  get force(): Vec2 {
    return this.ask(native.joint_force, get.vector);
  }

  /** The mean torque on the second body in the last step, besides the moment of the force. */
  get torque(): number {
    return this.ask(native.joint_torque, get.number);
  }

  /** How far it was from holding after the last step, in units or radians. */
  get error(): number {
    return this.ask(native.joint_error, get.number);
  }

  get axis(): Vec2 | null {
    return this.ask(native.joint_axis, get.nullable(get.vector));
  }

  get ratio(): number | null {
    return this.ask(native.joint_ratio, get.nullable(get.number));
  }

  get wheels(): Pair<Vec2> | null {
    return this.ask(native.joint_wheels, get.nullable(get.pair(get.vector)));
  }

  /** A target joint's target. Set it to drag the body. */
  get target(): Vec2 | null {
    return this.ask(native.joint_target, get.nullable(get.vector));
  }
  set target(value: Vec2Like) {
    this.put(native.joint_set_target, put.vector, value, "target");
  }

  /** What a motor joint aims at. */
  get velocity(): Vec2 | null {
    return this.ask(native.joint_velocity, get.nullable(get.vector));
  }
  set velocity(value: Vec2Like) {
    this.put(native.joint_set_velocity, put.vector, value, "velocity");
  }

  override get motor(): Readonly<Required<Motor>> | null {
    return super.motor;
  }
  override set motor(value: Motor | null) {
    const isQuick = hasTwoKeys(value) && giveNumbers(value.speed, value.maxForce);
    if (!(isQuick && this.session.quick(Quick.SetMotor, this))) super.motor = value;
  }

  /** The same as setting `motor`, with no object to make. It is for a motor that is steered in every frame. */
  setMotor(speed: number, maxForce: number): void {
    if (giveNumbers(speed, maxForce) && this.session.quick(Quick.SetMotor, this)) return;
    super.motor = { speed: put.asNumber(speed, "speed"), maxForce };
  }

  /** Changes the options that are given: all of them, or if one is refused, none. */
  configure(changes: { [Key in keyof JointOptions]?: NonNullable<JointOptions[Key]> }): void {
    const emptied = Object.entries(put.asObject(changes, "joint")).find(([, value]) => value === null)?.[0];
    if (emptied) throw put.wrong(`joint.${emptied}`, "a value, since `configure` takes nothing away", null);
    this.put(native.joint_edit, jointOptions, changes, "joint");
  }

  /** Takes its breaking limits away. */
  makeUnbreakable(): void {
    this.tell(native.joint_clear_breaking);
  }
}

/** A third key would be a misspelt one, which the ordinary call refuses. This counts them without making a list. */
function hasTwoKeys(motor: Motor | null): motor is Motor {
  let count = 0;
  for (const _ in motor) count++;
  return count === 2;
}
