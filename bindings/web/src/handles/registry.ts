import type { Handle } from "./handle.js";

/** At least this many of the handles whose index has passed to another thing are still known. */
const MOST_RETIRED = 4096;

/**
 * Gives the same object for the same id, so that handles can be compared with `===` and be keys of a `Map`.
 *
 * A removed thing's id comes up again in the next step's events, and after a restore. Weak references would hold every
 * removed handle until the running task ends, which a long loop never does. So a bounded number is kept.
 */
export class Registry<T extends Handle> {
  private readonly make: (index: number, generation: number) => T;
  private readonly byIndex: (T | undefined)[] = [];
  private retired = new Map<string, T>();
  private retiredEarlier = new Map<string, T>();

  constructor(make: (index: number, generation: number) => T) {
    this.make = make;
  }

  get(index: number, generation: number): T {
    const present = this.byIndex[index];
    if (present?.generation === generation) return present;
    if (present) this.retired.set(`${index} ${present.generation}`, present);
    const key = `${index} ${generation}`;
    const handle = this.retired.get(key) ?? this.retiredEarlier.get(key) ?? this.make(index, generation);
    this.byIndex[index] = handle;
    return handle;
  }

  /** Called before a step. It keeps all that were retired since the last, which this step's events may name. */
  age(): void {
    if (this.retired.size < MOST_RETIRED) return;
    this.retiredEarlier = this.retired;
    this.retired = new Map();
  }
}
