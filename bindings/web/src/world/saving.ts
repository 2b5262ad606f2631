import * as native from "../../generated/native.js";
import { enter } from "../host.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Export } from "../session.js";
import { Arrays } from "./arrays.js";

/** What a scene file says about running it. */
export interface SceneRun {
  /** The time step, in seconds. */
  readonly dt: number;
  readonly steps: number;
}

/** A field in which two snapshots differ. */
export interface Difference {
  /** Such as `body 3v0`. */
  readonly part: string;
  readonly field: string;
  readonly values: readonly [first: string, second: string];
}

const sceneRun = put.record<SceneRun>({
  dt: put.withDefault(put.number, 1 / 60),
  steps: put.withDefault(put.whole(Number.MAX_SAFE_INTEGER), 600),
});

/** The part of a `World` that saves its state, and goes back to it. */
export abstract class Saving extends Arrays {
  /** The whole state as bytes, which the native library reads too. They need no freeing. */
  snapshot(): Uint8Array {
    return this.session.use(native.snapshot);
  }

  /**
   * Makes this world what a snapshot's was, settings included. Handles of what was there then work again. Forget those
   * of what was added later: their ids will be given out again.
   */
  restore(snapshot: Uint8Array | ArrayBuffer): void {
    const bytes = put.asBytes(snapshot, "snapshot");
    this.session.use((simulation) => native.restore(simulation, bytes));
    this.session.reshapings++;
  }

  /**
   * Keeps the state in a numbered slot of this world, in place of what was there. For rollback this is many times as
   * fast as `snapshot`. Slots are freed with the world.
   */
  save(slot: number): void {
    this.onSlot(native.save, slot);
  }

  /** As `restore`, from a slot. */
  load(slot: number): void {
    this.onSlot(native.load, slot);
    this.session.reshapings++;
  }

  /** Empties a slot. */
  forget(slot: number): void {
    this.onSlot(native.forget, slot);
  }

  /** The time step and the length of the scene file that the world was built from. */
  get scene(): SceneRun | null {
    const run = get.nullable((reply) => ({ dt: get.number(reply), steps: get.number(reply) }));
    return this.session.call(native.scene, run);
  }

  /**
   * The world as the text of a scene file, with its names and without its actions. A world goes on closely from that, and exactly
   * only from a snapshot.
   */
  toScene(run: Partial<SceneRun> = {}): string {
    const [dt, steps] = new put.Request().add(sceneRun, { ...this.scene, ...put.asObject(run, "run") }, "run")
      .numbers as [number, number];
    return this.session.use((simulation) => native.to_scene(simulation, dt, steps));
  }

  private onSlot(method: Export, slot: number): void {
    this.session.call(method, get.nothing, this.session.request().add(put.count, slot, "slot"));
  }
}

const difference: get.Decoder<Difference> = (reply) => ({
  part: get.text(reply),
  field: get.text(reply),
  values: get.pair(get.text)(reply),
});

/** Names every field in which two snapshots differ, to find the cause of a desync. */
export function diffSnapshots(first: Uint8Array | ArrayBuffer, second: Uint8Array | ArrayBuffer): Difference[] {
  const firstBytes = put.asBytes(first, "first");
  const secondBytes = put.asBytes(second, "second");
  return get.list(difference)(new get.Reply(enter(() => native.diff_snapshots(firstBytes, secondBytes))));
}
