import * as native from "../../generated/native.js";
import {
  type CharacterOptions,
  characterOptions,
  type PresentCharacter,
  presentCharacter,
} from "../descriptions/fields.js";
import { type QueryFilter, queryFilter } from "../descriptions/query-filter.js";
import { type ShapeDef, shapeDef } from "../descriptions/shape.js";
import * as get from "../reply.js";
import { type SurfacePoint, surfacePoint } from "../reports/hits.js";
import * as put from "../request.js";
import type { Vec2, Vec2Like } from "../vectors.js";
import type { Body } from "./body.js";

/** What a character stands on. */
export interface Ground extends SurfacePoint {
  /** Of the ground at that point. */
  readonly velocity: Vec2;
  /** Whether it is flat enough not to slide down. */
  readonly firm: boolean;
}

/** What came of a move. */
export interface Movement {
  readonly position: Vec2;
  /** How far it went. */
  readonly translation: Vec2;
  /** What is left of the wanted translation over `dt`: firm ground ends a fall, and a ceiling ends a jump. */
  readonly velocity: Vec2;
  readonly ground: Ground | null;
  /** What it ran into. */
  readonly hits: readonly SurfacePoint[];
  readonly hitCeiling: boolean;
  /** Whether it is between things that leave it no room. */
  readonly crushed: boolean;
}

const ground = get.nullable<Ground>((reply) => ({
  ...surfacePoint(reply),
  velocity: get.vector(reply),
  firm: get.boolean(reply),
}));

const movement: get.Decoder<Movement> = (reply) => ({
  position: get.vector(reply),
  translation: get.vector(reply),
  velocity: get.vector(reply),
  ground: ground(reply),
  hits: get.list(surfacePoint)(reply),
  hitCeiling: get.boolean(reply),
  crushed: get.boolean(reply),
});

/** A body that walks. It is read, teleported and removed through its `body`. */
export class Character {
  readonly body: Body;

  /** @internal */
  constructor(body: Body) {
    this.body = body;
  }

  /** What it stood on after its last move or the last step. */
  get ground(): Ground | null {
    return this.body.ask(native.character_ground, ground);
  }

  /** Whether its last move or the last step found it between things that leave it no room. */
  get crushed(): boolean {
    return this.body.ask(native.character_crushed, get.boolean);
  }

  /** How it walks. A length is `null` if it has its default. */
  get options(): Readonly<PresentCharacter> {
    return this.body.ask(native.character_description, presentCharacter);
  }

  /** Changes the options that are given. `null` gives a length its default again. */
  configure(changes: CharacterOptions): void {
    this.body.put(native.character_configure, characterOptions, changes, "character");
  }

  /**
   * Moves it at once by as much of `translation` as the world lets it. Call it once for each step of `dt` seconds, with
   * gravity's share in the translation. This move passes through the shapes that `filter` hides.
   *
   * A dynamic character is moved by the next step. It takes `translation / dt` as a run and, if upward, a jump.
   */
  move(translation: Vec2Like, dt: number, filter?: QueryFilter): Movement {
    return this.body.ask(native.character_move, movement, moveRequest(this.body, translation, dt, filter));
  }

  /** What `move` would give. It changes nothing. */
  tryMove(translation: Vec2Like, dt: number, filter?: QueryFilter): Movement {
    return this.body.ask(native.character_try_move, movement, moveRequest(this.body, translation, dt, filter));
  }

  /**
   * Gives the shape that it collides with the outline, offset and angle of `shape`, as when it crouches or stands up. The
   * shape keeps its handle and its other options. Gives `false`, and changes nothing, if there is no room.
   */
  resize(shape: ShapeDef): boolean {
    const hasRoom = this.body.ask(
      native.character_resize,
      get.boolean,
      this.body.request().add(shapeDef, shape, "shape"),
    );
    if (hasRoom) this.body.session.reshapings++;
    return hasRoom;
  }

  /** Lets it fall through the one-way platform that it stands on. Gives `false` if it stands on none. */
  drop(): boolean {
    return this.body.ask(native.character_drop, get.boolean);
  }
}

function moveRequest(body: Body, translation: Vec2Like, dt: number, filter: QueryFilter | undefined): put.Request {
  const request = body.request().add(put.vector, translation, "translation").add(put.number, dt, "dt");
  return request.add(queryFilter, filter, "filter");
}
