// One world's part of the module, which the `World` and all its handles share.

import type { Simulation } from "../generated/native.js";
import { SkerryError } from "./error.js";
import { Body } from "./handles/body.js";
import type { Handles, Kind } from "./handles/handle.js";
import { Joint } from "./handles/joint.js";
import { Registry } from "./handles/registry.js";
import { Shape } from "./handles/shape.js";
import { Compound, Group } from "./handles/trees.js";
import { type Callback, enter, freeAfterTrap } from "./host.js";
import { type Decoder, Reply } from "./reply.js";
import { Request } from "./request.js";

/** One of the module's calls on a world. */
export type Export = (simulation: Simulation, request: number[]) => Float64Array;

const REFUSALS = {
  busy: "the world cannot be called from inside its own hook or predicate",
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
  /** Counts the restores. After one, an id may name another thing than it did. */
  restores = 0;
  state: "idle" | keyof typeof REFUSALS = "idle";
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
    const numbers = this.use((simulation) => method(simulation, request?.numbers ?? []), request?.callback);
    return decoder(new Reply(numbers, this));
  }

  /** Runs an export, unless the world is in no state for one. */
  use<T>(run: (simulation: Simulation) => T, callback?: Callback): T {
    if (this.state !== "idle") throw new SkerryError(this.state, REFUSALS[this.state]);
    let after: Session["state"] = "idle";
    const onTrap = (): void => {
      after = "internal";
      freeAfterTrap(this.simulation);
    };
    this.state = "busy";
    try {
      return enter(() => run(this.simulation), callback, onTrap);
    } finally {
      this.state = after;
    }
  }

  free(): void {
    if (this.state === "freed" || this.state === "internal") return;
    this.use((simulation) => simulation.free());
    this.state = "freed";
  }
}
