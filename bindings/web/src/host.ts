// The way into the module and the ways back out of it. No exception may unwind through the engine, which would leave
// a world half stepped, so a user's function that throws is silenced until the call has returned.

import type { InitOutput, Simulation } from "../generated/native.js";
import { refusal, SkerryError } from "./error.js";
import { noteMemory } from "./quick.js";
import type { Floats } from "./vectors.js";

/** Takes a question from the engine, and gives the answer laid out as a request. */
export type Callback = (question: Float64Array) => number[];

/** A hook may call another world, whose hook may call a third. The module's stack has room for this many. */
const MOST_NESTED = 8;

/** What the module may come back to during a call. */
export interface Visits {
  callback?: Callback | undefined;
  target?: Floats | undefined;
}

interface Call {
  visits: Visits | undefined;
  /** What the callback threw, or why the target could not be filled. */
  thrown?: { error: unknown };
}

const calls: Call[] = [];
let loaded: { exports: InitOutput; checkStack: () => void; stackTop: number } | undefined;
let panic: string | undefined;

export function noteReady(exports: InitOutput, checkStack: () => void): void {
  loaded = { exports, checkStack, stackTop: stackPointer(exports).value };
  noteMemory(exports.memory);
}

/** Where Rust's own stack, in the module's memory, has come to. */
function stackPointer(exports: InitOutput): WebAssembly.Global {
  return Reflect.get(exports, "__stack_pointer");
}

/** Frees a world after so many of its calls have ended in a trap. */
export function freeAfterTraps(simulation: Simulation, traps: number): void {
  const address = Reflect.get(simulation, "__wbg_ptr");
  try {
    simulation.free();
  } catch {
    // The glue counts references, and those calls never gave theirs back. This drops each, and then ours.
    for (let count = 0; count <= traps; count++) loaded?.exports.__wbg_simulation_free(address, 1);
  }
}

/** Throws the usual error for a stack overflow, unless there is room for a call into the module. */
export function checkStack(): void {
  if (!loaded) throw new SkerryError("not-initialized", "skerry2d is not loaded yet: first `await init()`");
  loaded.checkStack();
}

/** The error for a call that has ended in a trap. */
export function trapError(cause: unknown): SkerryError {
  // A trap skips the returns that would have taken the stack back. An outer call's own return does that.
  if (loaded && calls.length === 0) stackPointer(loaded.exports).value = loaded.stackTop;
  const message = panic ? `a bug in skerry2d: ${panic}` : "skerry2d ran out of memory";
  panic = undefined;
  return new SkerryError("internal", message, { cause });
}

/** Runs one of the module's exports, and turns what goes wrong into an error. */
export function enter<T>(run: () => T, visits?: Visits, onTrap?: () => void): T {
  checkStack();
  if (calls.length === MOST_NESTED) throw new SkerryError("busy", `hooks may nest only ${MOST_NESTED} deep`);
  const call: Call = { visits };
  calls.push(call);
  let result: T;
  try {
    result = run();
  } catch (cause) {
    calls.pop();
    if (typeof cause === "string") throw refusal(cause);
    onTrap?.();
    throw trapError(cause);
  }
  calls.pop();
  if (call.thrown) throw call.thrown.error;
  return result;
}

/** Called by the module, with a view of its memory. */
export function fill(numbers: Float64Array): void {
  const call = calls.at(-1);
  if (!call?.visits?.target || call.thrown) return;
  try {
    call.visits.target.set(numbers);
  } catch (cause) {
    const message = `into must have room for ${numbers.length} numbers`;
    call.thrown = { error: new SkerryError("invalid-value", message, { cause }) };
  }
}

/** Called by the module. `question` is a view of its memory, so the callback reads it before any user's code runs. */
export function answer(question: Float64Array): number[] {
  const call = calls.at(-1);
  if (!call?.visits?.callback || call.thrown) return [];
  try {
    return call.visits.callback(question);
  } catch (error) {
    call.thrown = { error };
    return [];
  }
}

/** Called by the module just before it traps. */
export function notePanic(message: string): void {
  panic = message;
}
