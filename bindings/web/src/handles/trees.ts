// Interaction groups and compounds, which both form trees.

import * as native from "../../generated/native.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Vec2Like } from "../vectors.js";
import type { Body } from "./body.js";
import { Handle } from "./handle.js";

export interface GroupDef {
  parent?: Group | null;
  /** Two shapes ignore each other when the deepest common ancestor of their groups has this set. */
  ignore?: boolean;
}

export interface CompoundDef {
  parent?: Compound | null;
  /** The interaction group of the members that have none. */
  group?: Group | null;
}

/** @internal */
export const groupDef = put.record<GroupDef>(put.optionals<GroupDef>({ parent: put.group, ignore: put.boolean }));
/** @internal */
export const compoundDef = put.record<CompoundDef>(
  put.optionals<CompoundDef>({ parent: put.compound, group: put.group }),
);

/** An interaction group, which keeps sets of shapes from colliding where filter bits would run out. */
export class Group extends Handle {
  readonly kind = "group";

  get exists(): boolean {
    return this.ask(native.group_exists, get.boolean);
  }

  /** Removes it. Whatever was in it passes to its parent. */
  remove(): void {
    this.tell(native.group_remove);
  }

  get parent(): Group | null {
    return this.ask(native.group_parent, get.nullable(get.group));
  }
  set parent(parent: Group | null) {
    this.put(native.group_set, groupDef, { parent, ignore: this.ignore }, "group");
  }

  get ignore(): boolean {
    return this.ask(native.group_ignore, get.boolean);
  }
  set ignore(ignore: boolean) {
    this.put(native.group_set, groupDef, { ignore: put.given(ignore, "ignore"), parent: this.parent }, "group");
  }
}

/** Bodies and joints that are moved and removed as one. They join it through their own `compound`. */
export class Compound extends Handle {
  readonly kind = "compound";

  get exists(): boolean {
    return this.ask(native.compound_exists, get.boolean);
  }

  /** Removes it with all its bodies, joints and compounds. */
  remove(): void {
    this.tell(native.compound_remove);
  }

  get parent(): Compound | null {
    return this.ask(native.compound_parent, get.nullable(get.compound));
  }
  set parent(parent: Compound | null) {
    this.put(native.compound_set, compoundDef, { parent, group: this.group }, "compound");
  }

  get group(): Group | null {
    return this.ask(native.compound_group, get.nullable(get.group));
  }
  set group(group: Group | null) {
    this.put(native.compound_set, compoundDef, { group, parent: this.parent }, "compound");
  }

  /** Its own, and those of the compounds inside it. */
  get bodies(): Body[] {
    return this.ask(native.compound_bodies, get.list(get.body));
  }

  /** Teleports it as one: turns it by `angle` radians about `pivot` in the world, and then moves it. */
  move(translation: Vec2Like, angle = 0, pivot: Vec2Like = [0, 0]): void {
    const request = this.request().add(put.vector, translation, "translation").add(put.number, angle, "angle");
    this.tell(native.compound_move, request.add(put.vector, pivot, "pivot"));
  }
}
