import * as native from "../../generated/native.js";
import { type BodyDef, bodyDef } from "../descriptions/body.js";
import { type CharacterOptions, characterOptions, type Tuning } from "../descriptions/fields.js";
import { type JointDef, jointDef } from "../descriptions/joint.js";
import * as config from "../descriptions/settings.js";
import { type DrawOptions, drawOptions, type Figure, figures } from "../drawing/figures.js";
import { SkerryError } from "../error.js";
import type { Body } from "../handles/body.js";
import type { Character } from "../handles/character.js";
import type { Handles, Kind } from "../handles/handle.js";
import type { Joint } from "../handles/joint.js";
import type { Shape } from "../handles/shape.js";
import { type Compound, type CompoundDef, compoundDef, type Group, type GroupDef, groupDef } from "../handles/trees.js";
import { type Hook, hook } from "../hook.js";
import { enter } from "../host.js";
import * as get from "../reply.js";
import { type Arbiter, arbiters } from "../reports/arbiters.js";
import { event, type StepStats, stepStats, type WorldEvent } from "../reports/events.js";
import * as put from "../request.js";
import { type Export, Session } from "../session.js";
import type { Vec2, Vec2Like } from "../vectors.js";
import { Saving } from "./saving.js";

type SceneOptions = Pick<config.Settings, "rollback">;

const sceneOptions = put.record<SceneOptions>({ rollback: put.withDefault(put.boolean, true) });

const EXISTS: Record<Kind, Export> = {
  body: native.body_exists,
  shape: native.shape_exists,
  joint: native.joint_exists,
  group: native.group_exists,
  compound: native.compound_exists,
};

/**
 * A set of bodies and joints, and all that is needed to take them through time.
 *
 * Units are kilograms, seconds, radians, and metres unless `unitsPerMeter` says otherwise. A call that is refused throws
 * a `SkerryError`, and has changed nothing.
 */
export class World extends Saving {
  /** An empty world. First `await init()`. */
  constructor(settings?: config.Settings);
  /** @internal */
  constructor(simulation: native.Simulation);
  constructor(from: config.Settings | native.Simulation = {}) {
    super();
    const simulation = from instanceof native.Simulation ? from : newSimulation(from);
    Object.defineProperty(this, "session", { value: new Session(simulation) });
  }

  /** Builds the world of a scene file's bytes or text. It plays the file's actions as it steps, and has the hashes of `skerry run`. */
  static fromScene(file: string | Uint8Array | ArrayBuffer, options: SceneOptions = {}): World {
    if (typeof file === "string" && file.length > put.LARGEST_FILE) throw put.wrong("a scene", "at most 256 MiB", file);
    const bytes = put.asBytes(
      typeof file === "string" ? new TextEncoder().encode(file) : file,
      "a scene, unless it is text,",
    );
    const [rollback] = new put.Request().add(sceneOptions, options, "options").numbers;
    return worldOf(enter(() => native.world_from_scene(bytes, rollback === 1)));
  }

  /** A world that goes on with the same bits. Ids mean the same in it, but handles and slots belong to one world. */
  copy(): World {
    return worldOf(this.session.use(native.copy_world));
  }

  /**
   * Gives its memory back now. Later calls on it or its handles throw the code `"freed"`. A world that is merely
   * forgotten is freed too, but only some time after the garbage collector has found it.
   */
  free(): void {
    this.session.free();
  }

  /**
   * Advances the world by `dt` seconds. A fixed step, such as 1/60, gives the best results.
   *
   * If the hook throws or sets a bad value, the step is finished without it, and the error then reaches you.
   */
  step(dt: number, preSolve?: Hook): void {
    takeSteps(this.session, dt, 1, preSolve);
  }

  /** Takes several steps as one: the forces that were applied act in all of them, and `events` then has those of all. */
  stepMany(dt: number, steps: number): void {
    takeSteps(this.session, dt, steps, undefined);
  }

  /** The number of steps taken. */
  get stepCount(): number {
    return this.session.call(native.step_count, get.number);
  }

  /** A hash of the state, as the 16 hex digits that the `skerry` command prints. Worlds that differ in it have diverged. */
  stateHash(): string {
    return this.session.call(native.state_hash, get.text);
  }

  /** What happened in the last step, after what the edits before it caused. */
  get events(): WorldEvent[] {
    return this.session.call(native.events, get.list(event));
  }

  get stats(): StepStats {
    return this.session.call(native.stats, stepStats);
  }

  get settings(): config.PresentSettings {
    return this.session.call(native.settings, config.presentSettings);
  }

  /** Changes the settings that are given: all of them, or if one is refused, none. */
  configure(changes: Tuning): void {
    this.session.call(native.configure, get.nothing, this.session.request().add(config.tuning, changes, "settings"));
  }

  /** In units a second squared. */
  get gravity(): Vec2 {
    return this.settings.gravity;
  }
  set gravity(gravity: Vec2Like) {
    this.configure({ gravity: put.given(gravity, "gravity") });
  }

  addBody(body: BodyDef = {}): Body {
    return this.session.call(native.add_body, get.body, this.session.request().add(bodyDef, body, "body"));
  }

  /**
   * Adds a body that walks. It is kinematic unless its `type` is `"dynamic"`. It collides with its first shape that is not a
   * sensor, which must be convex.
   */
  addCharacter(body: BodyDef, options: CharacterOptions = {}): Character {
    const request = this.session.request().add(bodyDef, body, "body").add(characterOptions, options, "character");
    return this.session.call(native.add_character, get.body, request).character as Character;
  }

  addJoint(joint: JointDef): Joint {
    return this.session.call(native.add_joint, get.joint, this.session.request().add(jointDef, joint, "joint"));
  }

  addGroup(group: GroupDef = {}): Group {
    return this.session.call(native.add_group, get.group, this.session.request().add(groupDef, group, "group"));
  }

  addCompound(compound: CompoundDef = {}): Compound {
    const request = this.session.request().add(compoundDef, compound, "compound");
    return this.session.call(native.add_compound, get.compound, request);
  }

  /** A new array of all bodies, in the order of their indices. */
  get bodies(): Body[] {
    return this.session.call(native.bodies, get.list(get.body));
  }

  /** The bodies that the last step moved, for updating sprites. */
  get movedBodies(): Body[] {
    return this.session.call(native.moved_bodies, get.list(get.body));
  }

  get bodyCount(): number {
    return this.session.call(native.body_count, get.number);
  }

  get shapes(): Shape[] {
    return this.session.call(native.shapes, get.list(get.shape));
  }

  get joints(): Joint[] {
    return this.session.call(native.joints, get.list(get.joint));
  }

  get jointCount(): number {
    return this.session.call(native.joint_count, get.number);
  }

  get characters(): Character[] {
    return this.session.call(native.characters, get.list(get.body)).map((body) => body.character as Character);
  }

  get groups(): Group[] {
    return this.session.call(native.groups, get.list(get.group));
  }

  get compounds(): Compound[] {
    return this.session.call(native.compounds, get.list(get.compound));
  }

  /** Every pair of shapes that interact. */
  get arbiters(): Arbiter[] {
    return this.session.call(native.arbiters, arbiters);
  }

  arbitersBetween(a: Body, b: Body): Arbiter[] {
    const request = this.session.request().add(put.body, a, "a").add(put.body, b, "b");
    return this.session.call(native.arbiters_between, arbiters, request);
  }

  /** The body that has this name in the world's scene file. */
  body(name: string): Body {
    if (typeof name !== "string") throw put.wrong("name", "a string", name);
    const reply = this.session.use((simulation) => native.named_body(simulation, name));
    const body = get.nullable(get.body)(new get.Reply(reply, this.session));
    if (!body) throw put.wrong("name", "that of a body in the scene", name);
    return body;
  }

  /** This world's handle for an `id`, which may come from a copy of the world or from another machine. */
  find<K extends Kind>(kind: K, id: bigint): Handles[K] {
    put.oneOf(Object.keys(EXISTS))(this.session.request(), kind, "kind");
    if (typeof id !== "bigint" || id !== BigInt.asUintN(64, id)) throw put.wrong("id", "a bigint of 64 bits", id);
    const index = Number(BigInt.asUintN(32, id));
    const generation = Number(id >> 32n);
    const request = this.session.request().add(put.count, index, "id").add(put.count, generation, "id");
    if (!this.session.call(EXISTS[kind], get.boolean, request)) {
      throw new SkerryError("stale", `no ${kind} in this world has the id ${id}`);
    }
    return this.session.registries[kind].get(index, generation);
  }

  /** The body or the shape that has this `index` now, such as one in the rows of `castRays`. A miss's -1 gives `null`. */
  byIndex<K extends "body" | "shape">(kind: K, index: number): Handles[K] | null {
    put.oneOf(["body", "shape"])(this.session.request(), kind, "kind");
    if (index === -1) return null;
    const request = this.session.request().add(put.count, index, "index");
    const handle =
      kind === "body"
        ? this.session.call(native.body_by_index, get.nullable(get.body), request)
        : this.session.call(native.shape_by_index, get.nullable(get.shape), request);
    return handle as Handles[K] | null;
  }

  /** All that there is to draw, for a renderer of your own: solid shapes, fluids, sensors, joints and contacts. */
  figures(options?: DrawOptions): Figure[] {
    return this.session.call(native.figures, figures, this.session.request().add(drawOptions, options, "options"));
  }
}

/** The bundler would rename a class that names itself, and consoles show that name. */
function worldOf(simulation: native.Simulation): World {
  return new World(simulation);
}

function newSimulation(settings: config.Settings): native.Simulation {
  const { numbers } = new put.Request().add(config.settings, settings, "settings");
  return enter(() => native.new_world(numbers));
}

function takeSteps(session: Session, dt: number, steps: number, preSolve: Hook | undefined): void {
  const request = session.request().add(put.number, dt, "dt").add(put.count, steps, "steps");
  request.add(hook, preSolve, "preSolve");
  for (const registry of Object.values(session.registries)) registry.age();
  session.call(native.step, get.nothing, request);
}
