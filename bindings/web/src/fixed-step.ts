import * as native from "../generated/native.js";
import { enter } from "./host.js";
import { asNumber, asWhole } from "./request.js";

/** Turns the lengths of frames into a number of equal steps. It reads no clock and holds no world. */
export class FixedStep {
  /** The length of a step, in seconds. */
  readonly dt: number;
  /** The most steps in one frame. Time beyond them is dropped, so a slow machine shows slow motion. */
  readonly maxSteps: number;
  private leftOver = 0;

  constructor(dt: number, maxSteps = 4) {
    this.dt = asNumber(dt, "dt");
    this.maxSteps = asWhole(maxSteps, "maxSteps", 2 ** 31 - 1);
    // The engine checks `dt`.
    this.advance(0);
  }

  /** The time left over, as a part of a step. Give it to `World.poses` or `Painter.draw` for smooth motion. */
  get fraction(): number {
    return this.leftOver;
  }

  /** Adds a frame's time in seconds, and gives the number of steps to take now. A negative time counts as zero. */
  advance(seconds: number): number {
    const time = asNumber(seconds, "seconds");
    const reply = enter(() => native.advance_clock(this.dt, this.maxSteps, this.leftOver, time));
    this.leftOver = reply[1] as number;
    return reply[0] as number;
  }
}
