import * as native from "../../generated/native.js";
import { type JointOptions, jointOptions, type Motor, type Spring } from "../descriptions/joint.js";
import { JOINT_TYPES, type JointType } from "../names.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Pair, Vec2, Vec2Like } from "../vectors.js";
import type { Body } from "./body.js";
import { Handle } from "./handle.js";
import type { Compound } from "./trees.js";

const motor: get.Decoder<Required<Motor>> = (reply) => ({ speed: get.number(reply), maxForce: get.number(reply) });

const spring: get.Decoder<Required<Spring>> = (reply) => ({
  hertz: get.number(reply),
  dampingRatio: get.number(reply),
});

/** A joint. Its properties mean what the options of `JointDef` do, and are `null` where its type has no such thing. */
export class Joint extends Handle {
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

  /** Each in its body's frame. */
  get anchors(): Pair<Vec2> {
    return this.ask(native.joint_anchors, get.pair(get.vector));
  }

  /** The first of a target joint is its target. */
  get worldAnchors(): Pair<Vec2> {
    return this.ask(native.joint_world_anchors, get.pair(get.vector));
  }

  /** Its present angle, slide or length, in radians or units. */
  get coordinate(): number {
    return this.ask(native.joint_coordinate, get.number);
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

  /** Setting `null` takes it away. */
  get limits(): Pair<number> | null {
    return this.ask(native.joint_limits, get.nullable(get.pair(get.number)));
  }
  set limits(value: Pair<number> | null) {
    if (value === null) this.tell(native.joint_clear_limits);
    else this.configure({ limits: put.given(value, "limits") });
  }

  /** Setting `null` takes it away. */
  get motor(): Readonly<Required<Motor>> | null {
    return this.ask(native.joint_motor, get.nullable(motor));
  }
  set motor(value: Motor | null) {
    if (value === null) this.tell(native.joint_clear_motor);
    else this.configure({ motor: put.given(value, "motor") });
  }

  /** Setting `null` takes it away. */
  get spring(): Readonly<Required<Spring>> | null {
    return this.ask(native.joint_spring, get.nullable(spring));
  }
  set spring(value: Spring | null) {
    if (value === null) this.tell(native.joint_clear_spring);
    else this.configure({ spring: put.given(value, "spring") });
  }

  get rest(): number {
    return this.ask(native.joint_rest, get.number);
  }

  get referenceAngle(): number {
    return this.ask(native.joint_reference_angle, get.number);
  }

  get maxForce(): number | null {
    return this.ask(native.joint_max_force, get.nullable(get.number));
  }

  get breakForce(): number | null {
    return this.ask(native.joint_break_force, get.nullable(get.number));
  }

  get breakTorque(): number | null {
    return this.ask(native.joint_break_torque, get.nullable(get.number));
  }

  get breakError(): number | null {
    return this.ask(native.joint_break_error, get.nullable(get.number));
  }

  get interact(): boolean {
    return this.ask(native.joint_interact, get.boolean);
  }

  get enabled(): boolean {
    return this.ask(native.joint_enabled, get.boolean);
  }
  set enabled(value: boolean) {
    this.put(native.joint_set_enabled, put.boolean, value, "enabled");
  }

  get compound(): Compound | null {
    return this.ask(native.joint_compound, get.nullable(get.compound));
  }
  set compound(value: Compound | null) {
    this.put(native.joint_set_compound, put.optional(put.compound), value, "compound");
  }

  get userData(): number {
    return this.ask(native.joint_user_data, get.number);
  }
  set userData(value: number) {
    this.put(native.joint_set_user_data, put.userData, value, "userData");
  }

  /** Changes the options that are given: all of them, or if one is refused, none. */
  configure(changes: { [Key in keyof JointOptions]?: NonNullable<JointOptions[Key]> }): void {
    put.checkNotBoth(put.asObject(changes, "joint"), "at", "anchors", "joint");
    const emptied = Object.entries(changes).find(([, value]) => value === null)?.[0];
    if (emptied) throw put.wrong(`joint.${emptied}`, "a value, since `configure` takes nothing away", null);
    this.put(native.joint_edit, jointOptions, changes, "joint");
  }

  /** Takes its breaking limits away. */
  makeUnbreakable(): void {
    this.tell(native.joint_clear_breaking);
  }
}
