// The way into the module and the ways back out of it. No exception may unwind through the engine, which would leave
// a world half stepped, so a user's function that throws is silenced until the call has returned.

import type { InitOutput, Simulation } from "../generated/native.js";
import { refusal, SkerryError } from "./error.js";

/** Takes a question from the engine, and gives the answer laid out as a request. */
export type Callback = (question: Float64Array) => number[];

/** A hook may call another world, whose hook may call a third. The module's stack has room for this many. */
const MOST_NESTED = 8;

interface Call {
  callback: Callback | undefined;
  /** What the callback threw. */
  thrown?: { error: unknown };
}

const calls: Call[] = [];
let loaded: { exports: InitOutput; checkStack: () => void; stackTop: number } | undefined;
let panic: string | undefined;

export function noteReady(exports: InitOutput, checkStack: () => void): void {
  loaded = { exports, checkStack, stackTop: stackPointer(exports).value };
}

/** Where Rust's own stack, in the module's memory, has come to. */
function stackPointer(exports: InitOutput): WebAssembly.Global {
  return Reflect.get(exports, "__stack_pointer");
}

/** Frees a world whose call ended in a trap. */
export function freeAfterTrap(simulation: Simulation): void {
  const address = Reflect.get(simulation, "__wbg_ptr");
  try {
    simulation.free();
  } catch {
    // The glue counts references, and the call never gave its own back. This drops that one, and then ours.
    for (let count = 0; count < 2; count++) loaded?.exports.__wbg_simulation_free(address, 1);
  }
}

/** Runs one of the module's exports, and turns what goes wrong into an error. */
export function enter<T>(run: () => T, callback?: Callback, onTrap?: () => void): T {
  if (!loaded) throw new SkerryError("not-initialized", "skerry2d is not loaded yet: first `await init()`");
  loaded.checkStack();
  if (calls.length === MOST_NESTED) throw new SkerryError("busy", `hooks may nest only ${MOST_NESTED} deep`);
  const call: Call = { callback };
  calls.push(call);
  let result: T;
  try {
    result = run();
  } catch (cause) {
    if (typeof cause === "string") throw refusal(cause);
    onTrap?.();
    // A trap skips the returns that would have taken the stack back. An outer call's own return does that.
    if (calls.length === 1) stackPointer(loaded.exports).value = loaded.stackTop;
    const message = panic ? `a bug in skerry2d: ${panic}` : "skerry2d ran out of memory";
    panic = undefined;
    throw new SkerryError("internal", message, { cause });
  } finally {
    calls.pop();
  }
  if (call.thrown) throw call.thrown.error;
  return result;
}

/** Called by the module. `question` is a view of its memory, so the callback reads it before any user's code runs. */
export function answer(question: Float64Array): number[] {
  const call = calls.at(-1);
  if (!call?.callback || call.thrown) return [];
  try {
    return call.callback(question);
  } catch (error) {
    call.thrown = { error };
    return [];
  }
}

/** Called by the module just before it traps. */
export function notePanic(message: string): void {
  panic = message;
}
