import { FixedStep, type Joint, type NearestPoint, type Vec2 } from "skerry2d";
import type { Demo, Move } from "./demo.js";
import { remark } from "./page.js";
import { mixedShape } from "./shapes.js";
import { Timeline } from "./timeline.js";

/** A frame that has spent this many milliseconds on steps takes no more, so that the page stays responsive. */
const FRAME_BUDGET = 25;
/** The share of the shown time per step that each new step replaces. */
const SMOOTHING = 0.05;

/** Runs one demo, and does to it what the user asks. */
export class Player {
  readonly demo: Demo;
  readonly timeline: Timeline;
  isPlaying = true;
  /** A running mean, in milliseconds. */
  stepTime: number | undefined;
  private readonly clock: FixedStep;
  private grab: Joint | undefined;

  constructor(demo: Demo) {
    this.demo = demo;
    this.timeline = new Timeline(demo);
    // Enough for a frame of a twentieth of a second, however short the steps are.
    this.clock = new FixedStep(demo.dt, Math.ceil(0.05 / demo.dt));
  }

  /** How far through the last step to draw. */
  get fraction(): number {
    return this.isPlaying ? this.clock.fraction : 1;
  }

  /** Takes the steps that are due after a frame of `seconds`. */
  advance(seconds: number, held: ReadonlySet<Move>): void {
    if (!this.isPlaying) return;
    const { world, dt, game } = this.demo;
    const deadline = performance.now() + FRAME_BUDGET;
    for (let steps = this.clock.advance(seconds); steps > 0 && performance.now() < deadline; steps--) {
      game?.play(held);
      const start = performance.now();
      world.step(dt);
      const time = performance.now() - start;
      // The first steps find every pair and warm the module up, so the mean starts as a plain one.
      const weight = Math.max(SMOOTHING, 1 / world.stepCount);
      this.stepTime = weight * time + (1 - weight) * (this.stepTime ?? time);
      this.timeline.recordIfDue(this.grab);
    }
  }

  play(): void {
    this.timeline.goOn();
    this.isPlaying = true;
  }

  pause(): void {
    this.isPlaying = false;
    this.release();
    this.timeline.record(undefined);
  }

  /** Goes to the frame that is `back` before the last. */
  rewind(back: number): void {
    this.pause();
    this.timeline.rewind(Math.max(0, this.timeline.length - 1 - back));
  }

  /** The nearest dynamic body within `reach` of a point. */
  bodyNear(point: Vec2, reach: number): NearestPoint | null {
    return this.demo.world.nearestPoint(point, reach, { bodyTypes: ["dynamic"], sensors: false });
  }

  /** Takes hold of that body, if there is one, and plays. */
  seize(point: Vec2, reach: number): boolean {
    const { world } = this.demo;
    const nearest = this.bodyNear(point, reach);
    if (!nearest || !this.mayChange()) return false;
    this.release();
    this.play();
    const target = nearest.distance > 0 ? nearest.point : point;
    this.grab = world.addJoint({ type: "target", body: nearest.body, target });
    return true;
  }

  drag(point: Vec2): void {
    // A scene's action may have removed the body, and the joint with it.
    if (this.grab?.exists) this.grab.target = point;
  }

  release(): void {
    if (this.grab?.exists) this.grab.remove();
    this.grab = undefined;
  }

  tap(point: Vec2): void {
    if (!this.demo.tap) this.drop(point, 1);
    else if (this.mayChange()) this.demo.tap(point);
  }

  /** Adds bodies in rows of up to ten around a point. */
  drop(point: Vec2, count: number): void {
    const { world, dropSize } = this.demo;
    const columns = Math.min(10, count);
    if (!this.mayChange()) return;
    const before = world.bodyCount;
    for (let cell = 0; cell < count; cell++) {
      const x = point.x + 1.3 * dropSize * ((cell % columns) - (columns - 1) / 2);
      const y = point.y + 1.3 * dropSize * Math.floor(cell / columns);
      // From inside the ground it would be pushed out on either side, and might fall for ever.
      const scenery = world.overlapPoint([x, y], { bodyTypes: ["static", "kinematic"], sensors: false, fluids: false });
      if (scenery.length > 0) continue;
      world.addBody({ position: [x, y], angle: cell, shape: mixedShape(world.bodyCount, dropSize) });
    }
    if (world.bodyCount === before) remark("There is no room for a body there.");
  }

  /** Only Play gives up the frames after a rewound one. */
  private mayChange(): boolean {
    if (this.timeline.hasFuture) remark("Press Play to go on from here. The later frames are then lost.");
    else this.timeline.goOn();
    return !this.timeline.hasFuture;
  }
}
