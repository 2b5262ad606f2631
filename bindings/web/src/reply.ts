// Reads a call's result from the numbers that `rust/reply.rs` laid out. An object's fields are read in the order in
// which they are written here.

import type { Handles, Kind } from "./handles/handle.js";
import type { Session } from "./session.js";
import type { Aabb, Floats, Pair, Vec2 } from "./vectors.js";

export type Decoder<T> = (reply: Reply) => T;

export class Reply {
  readonly numbers: Float64Array;
  /** The world whose handles it may hold. */
  readonly session: Session | undefined;
  next = 0;

  constructor(numbers: Float64Array, session?: Session) {
    this.numbers = numbers;
    this.session = session;
  }

  get hasMore(): boolean {
    return this.next < this.numbers.length;
  }
}

export const nothing: Decoder<void> = () => {};
export const raw: Decoder<Float64Array> = (reply) => reply.numbers;
export const number: Decoder<number> = (reply) => reply.numbers[reply.next++] as number;
export const boolean: Decoder<boolean> = (reply) => number(reply) !== 0;
export const vector: Decoder<Vec2> = (reply) => ({ x: number(reply), y: number(reply) });
export const aabb: Decoder<Aabb> = (reply) => ({ min: vector(reply), max: vector(reply) });
export const text: Decoder<string> = (reply) => new TextDecoder().decode(Uint8Array.from(list(number)(reply)));

/** The array that the call has filled, if it was given one. */
export function rawOr<Into extends Floats>(into: Into | undefined): Decoder<Into> {
  return (reply) => into ?? (reply.numbers as Into);
}

export function oneOf<Name>(names: readonly Name[]): Decoder<Name> {
  return (reply) => names[number(reply)] as Name;
}

export function nullable<T>(decoder: Decoder<T>): Decoder<T | null> {
  return (reply) => (boolean(reply) ? decoder(reply) : null);
}

export function pair<T>(decoder: Decoder<T>): Decoder<Pair<T>> {
  return (reply) => [decoder(reply), decoder(reply)];
}

export function list<T>(decoder: Decoder<T>): Decoder<T[]> {
  return (reply) => {
    const items: T[] = [];
    for (let left = number(reply); left > 0; left--) items.push(decoder(reply));
    return items;
  };
}

function handle<K extends Kind>(kind: K): Decoder<Handles[K]> {
  return (reply) => (reply.session as Session).registries[kind].get(number(reply), number(reply));
}

export const body = handle("body");
export const shape = handle("shape");
export const joint = handle("joint");
export const group = handle("group");
export const compound = handle("compound");
