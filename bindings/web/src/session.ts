// One world's part of the module, which the `World` and all its handles share.

import { type Quick, quick, type Simulation } from "../generated/native.js";
import { SkerryError } from "./error.js";
import { Body } from "./handles/body.js";
import type { Handle, Handles, Kind } from "./handles/handle.js";
import { Joint } from "./handles/joint.js";
import { Registry } from "./handles/registry.js";
import { Shape } from "./handles/shape.js";
import { Compound, Group } from "./handles/trees.js";
import { checkStack, enter, freeAfterTraps, trapError, type Visits } from "./host.js";
import { type Decoder, Reply } from "./reply.js";
import { Request } from "./request.js";

/** One of the module's calls on a world. */
export type Export = (simulation: Simulation, request: number[]) => Float64Array;

const REFUSALS = {
  freed: "the world was freed",
  internal: "the world was lost to an earlier internal error",
} as const;

export class Session {
  readonly registries: { [K in Kind]: Registry<Handles[K]> } = {
    body: new Registry((index, generation) => new Body(this, index, generation)),
    shape: new Registry((index, generation) => new Shape(this, index, generation)),
    joint: new Registry((index, generation) => new Joint(this, index, generation)),
    group: new Registry((index, generation) => new Group(this, index, generation)),
    compound: new Registry((index, generation) => new Compound(this, index, generation)),
  };
  /** Counts the restores, carvings, fillings and resizes. After one, a shape's id may have another outline than it did. */
  reshapings = 0;
  state: "alive" | keyof typeof REFUSALS = "alive";
  /** The calls that are under way. One that comes from a hook or a predicate is inside another. */
  private depth = 0;
  private traps = 0;
  /** The glue frees it when it is collected. */
  private readonly simulation: Simulation;

  constructor(simulation: Simulation) {
    this.simulation = simulation;
    // Vue's `reactive` leaves such an object alone. It may not wrap what a world's fixed `session` holds.
    Object.preventExtensions(this);
  }

  request(): Request {
    return new Request(this);
  }

  call<T>(method: Export, decoder: Decoder<T>, request?: Request): T {
    const numbers = this.use((simulation) => method(simulation, request?.numbers ?? []), request);
    return decoder(new Reply(numbers, this));
  }

  /** Runs an export, unless the world is gone. */
  use<T>(run: (simulation: Simulation) => T, visits?: Visits): T {
    if (this.state !== "alive") throw new SkerryError(this.state, REFUSALS[this.state]);
    this.depth++;
    try {
      return enter(
        () => run(this.simulation),
        visits,
        () => this.noteTrap(),
      );
    } finally {
      this.depth--;
      this.freeIfLost();
    }
  }

  /** Makes a call whose numbers are those of `quick.ts`. Returns whether the engine took it. */
  quick(call: Quick, handle: Handle): boolean {
    if (this.state !== "alive") return false;
    checkStack();
    try {
      return quick(this.simulation, call, handle.index, handle.generation);
    } catch (cause) {
      const error = trapError(cause);
      this.noteTrap();
      this.freeIfLost();
      throw error;
    }
  }

  free(): void {
    if (this.state !== "alive") return;
    if (this.depth > 0) throw new SkerryError("busy", "a world cannot be freed from inside its own hook or predicate");
    this.use((simulation) => simulation.free());
    this.state = "freed";
  }

  private noteTrap(): void {
    this.state = "internal";
    this.traps++;
  }

  /** An outer call is still using the world, so only the last to end frees it. */
  private freeIfLost(): void {
    if (this.traps === 0 || this.depth > 0) return;
    freeAfterTraps(this.simulation, this.traps);
    this.traps = 0;
  }
}
