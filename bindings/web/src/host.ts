// The way into the module and the ways back out of it. No exception may unwind through the engine, which would leave
// a world half stepped, so a user's function that throws is silenced until the call has returned.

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
let isReady = false;
let panic: string | undefined;

export function noteReady(): void {
  isReady = true;
}

/** Runs one of the module's exports, and turns what goes wrong into an error. */
export function enter<T>(run: () => T, callback?: Callback, onTrap?: () => void): T {
  if (!isReady) throw new SkerryError("not-initialized", "skerry2d is not loaded yet: first `await init()`");
  if (calls.length === MOST_NESTED) throw new SkerryError("busy", `hooks may nest only ${MOST_NESTED} deep`);
  const call: Call = { callback };
  calls.push(call);
  let result: T;
  try {
    result = run();
  } catch (cause) {
    if (typeof cause === "string") throw refusal(cause);
    onTrap?.();
    const message = panic ? `a bug in skerry2d: ${panic}` : "skerry2d ran out of memory or of stack";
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
