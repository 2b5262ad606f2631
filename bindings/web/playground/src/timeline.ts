import type { Joint } from "skerry2d";
import type { Demo, Game } from "./demo.js";

/** How far back the slider reaches, in steps. */
const SPAN = 600;
/** The slots together hold no more bodies than about this, each of which takes up to a kilobyte. */
const BUDGET = 100_000;

interface Frame {
  slot: number;
  step: number;
  memory: Game["memory"] | undefined;
  /** The joint by which a pointer held a body then. */
  grab: Joint | undefined;
}

/** The recent past of a demo, in its world's slots. The larger the world, the further apart the frames are. */
export class Timeline {
  private readonly demo: Demo;
  private readonly frames: Frame[] = [];
  /** The frame that the world was rewound to, until it goes on from there. */
  private rewoundTo: number | undefined;

  constructor(demo: Demo) {
    this.demo = demo;
    this.record(undefined);
  }

  get length(): number {
    return this.frames.length;
  }

  get position(): number {
    return this.rewoundTo ?? this.frames.length - 1;
  }

  /** Whether there are later frames, which any change to the world would lose. */
  get hasFuture(): boolean {
    return this.position < this.frames.length - 1;
  }

  private get capacity(): number {
    return Math.max(4, Math.min(SPAN / 3, Math.floor(BUDGET / this.demo.world.bodyCount)));
  }

  /** Called after each step. */
  recordIfDue(grab: Joint | undefined): void {
    const last = this.frames.at(-1)?.step ?? 0;
    if (this.demo.world.stepCount - last >= SPAN / this.capacity) this.record(grab);
  }

  /** Makes the present the last frame. A world that is rewound has been recorded already. */
  record(grab: Joint | undefined): void {
    if (this.rewoundTo !== undefined) return;
    const { world, game } = this.demo;
    const { frames } = this;
    if (frames.at(-1)?.step === world.stepCount) frames.pop();
    for (const { slot } of frames.splice(0, frames.length - this.capacity)) world.forget(slot);
    let slot = 0;
    while (frames.some((frame) => frame.slot === slot)) slot++;
    world.save(slot);
    frames.push({ slot, step: world.stepCount, memory: game && { ...game.memory }, grab });
  }

  rewind(position: number): void {
    const frame = this.frames[position];
    if (!frame) return;
    this.rewoundTo = position;
    this.demo.world.load(frame.slot);
    Object.assign(this.demo.game?.memory ?? {}, frame.memory);
  }

  /** Called before the world changes. If it was rewound, the frames after that one are of a future that will not be. */
  goOn(): void {
    if (this.rewoundTo === undefined) return;
    for (const { slot } of this.frames.splice(this.rewoundTo + 1)) this.demo.world.forget(slot);
    this.rewoundTo = undefined;
    const grab = this.frames.at(-1)?.grab;
    if (grab?.exists) grab.remove();
  }
}
