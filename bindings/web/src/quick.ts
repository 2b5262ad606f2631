// The numbers of a quick call, which lie in the module's memory. `rust/calls/quick.rs` has the other side.

import { quick_numbers } from "../generated/native.js";
import type { Vec2 } from "./vectors.js";

let memory: WebAssembly.Memory;
let address = 0;
let view = new Float64Array();

export function noteMemory(loaded: WebAssembly.Memory): void {
  memory = loaded;
  address = quick_numbers();
}

/** A view is emptied whenever the memory grows. */
function numbers(): Float64Array {
  if (view.length === 0) view = new Float64Array(memory.buffer, address, 4);
  return view;
}

export function numberResult(): number {
  return numbers()[0] as number;
}

export function vectorResult(): Vec2 {
  const result = numbers();
  return { x: result[0] as number, y: result[1] as number };
}

/** Returns whether both are numbers. */
export function giveNumbers(first: unknown, second: unknown, place = 0): boolean {
  if (typeof first !== "number" || typeof second !== "number") return false;
  const given = numbers();
  given[place] = first;
  given[place + 1] = second;
  return true;
}

/** Returns whether each is `[x, y]` or `{ x, y }`. The second may be left out. */
export function giveVectors(first: unknown, second?: unknown): boolean {
  // A getter of the user's may make a quick call itself, so nothing is written until all is read.
  const x = coordinate(first, true);
  const y = coordinate(first, false);
  return (
    (second === undefined || giveNumbers(coordinate(second, true), coordinate(second, false), 2)) && giveNumbers(x, y)
  );
}

function coordinate(vector: unknown, isX: boolean): unknown {
  if (Array.isArray(vector)) return vector.length === 2 ? vector[isX ? 0 : 1] : undefined;
  const point = vector as Partial<Vec2> | null | undefined;
  return isX ? point?.x : point?.y;
}
