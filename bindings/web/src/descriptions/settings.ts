// A world's settings, in the order of `rust/calls/settings.rs`.

import * as get from "../reply.js";
import * as put from "../request.js";
import type { Vec2, Vec2Like } from "../vectors.js";
import { boost } from "./body.js";

/** The settings that can change while a world runs. Speeds here are in metres a second, whatever the world's unit. */
export interface Tuning {
  /** In units a second squared. Default `[0, -10]`. */
  gravity?: Vec2Like;
  /** The substeps in each step, from 1 to 256. More cost time, and make stacks and chains stiffer. Default 4. */
  substeps?: number;
  /** The approach speed above which a collision gives a hit event. Default 1. */
  hitSpeed?: number;
  /** The speed that no dynamic body keeps beyond one step. Default 1,000. */
  maxSpeed?: number;
  /** The most that an island under strain may multiply its substeps by, from 1 to 64. Default 32. */
  maxBoost?: number;
  /** The overlap, as a share of the shapes' thickness, above which contacts are stiffened. Default 0.02. */
  maxStrain?: number;
  /** The frequency of the spring that pushes an overlap out. Default 30. */
  contactHertz?: number;
  /** That spring's damping ratio. Default 10. */
  contactDamping?: number;
  /** The frequency of the springs that stand for rigid joints. Below the default of 60 they stay soft. */
  jointHertz?: number;
  /** Those springs' damping ratio. Default 0.5. */
  jointDamping?: number;
  /** The highest speed at which an overlap is pushed out. Default 3. */
  maxPushSpeed?: number;
  /** The approach speed below which nothing bounces. Default 0.05. */
  minBounceSpeed?: number;
  /** The speed below which a body counts as quiet. Default 0.05. */
  sleepSpeed?: number;
  /** The seconds that an island must be quiet before it sleeps. Default 0.5. */
  sleepTime?: number;
  /** Whether islands at rest stop being simulated. Default `true`. */
  sleep?: boolean;
  /** A step is refused if more pairs overlap than `base + perShape * shapes`. Default `[500000, 32]`. */
  pairBudget?: readonly [base: number, perShape: number];
}

export interface Settings extends Tuning {
  /** How many world units make a metre, such as 50 for pixels. It scales the engine's tolerances. Default 1. */
  unitsPerMeter?: number;
  /**
   * Whether snapshots hold the last step's events, and `movedBodies` lists what a restore displaced. It changes no
   * result. Default true.
   */
  rollback?: boolean;
}

/** Every setting, as a world has it now. */
export type PresentSettings = Readonly<Required<Settings>> & { readonly gravity: Vec2 };

const TUNING = put.optionals<Tuning>({
  gravity: put.vector,
  substeps: put.count,
  hitSpeed: put.number,
  maxSpeed: put.number,
  maxBoost: boost,
  maxStrain: put.number,
  contactHertz: put.number,
  contactDamping: put.number,
  jointHertz: put.number,
  jointDamping: put.number,
  maxPushSpeed: put.number,
  minBounceSpeed: put.number,
  sleepSpeed: put.number,
  sleepTime: put.number,
  sleep: put.boolean,
  pairBudget: put.pair(put.count),
});

/** @internal */
export const tuning = put.record<Tuning>(TUNING);

/** @internal */
export const settings = put.record<Settings>({
  ...TUNING,
  unitsPerMeter: put.optional(put.number),
  rollback: put.optional(put.boolean),
});

/** @internal */
export const presentSettings: get.Decoder<PresentSettings> = (reply) => ({
  gravity: get.vector(reply),
  substeps: get.number(reply),
  hitSpeed: get.number(reply),
  maxSpeed: get.number(reply),
  maxBoost: get.number(reply),
  maxStrain: get.number(reply),
  contactHertz: get.number(reply),
  contactDamping: get.number(reply),
  jointHertz: get.number(reply),
  jointDamping: get.number(reply),
  maxPushSpeed: get.number(reply),
  minBounceSpeed: get.number(reply),
  sleepSpeed: get.number(reply),
  sleepTime: get.number(reply),
  sleep: get.boolean(reply),
  pairBudget: get.pair(get.number)(reply),
  unitsPerMeter: get.number(reply),
  rollback: get.boolean(reply),
});
