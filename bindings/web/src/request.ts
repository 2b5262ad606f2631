// Checks the types of a call's arguments, and lays them out as the numbers that `rust/request.rs` reads. The engine
// checks their values.

import { SkerryError } from "./error.js";
import { Handle, type Kind } from "./handles/handle.js";
import type { Callback } from "./host.js";
import type { Session } from "./session.js";
import type { Floats } from "./vectors.js";

/** Adds a value to a request. `name` is what an error calls it. */
export type Encoder = (request: Request, value: unknown, name: string) => void;

export class Request {
  readonly numbers: number[] = [];
  /** The world whose handles it may hold. */
  readonly session: Session | undefined;
  /** Answers what the engine asks during the call. */
  callback: Callback | undefined;
  /** Takes the result, in place of a new array. */
  target: Floats | undefined;

  constructor(session?: Session) {
    this.session = session;
  }

  add(encoder: Encoder, value: unknown, name: string): this {
    encoder(this, value, name);
    return this;
  }
}

/** The module has 4 GiB, and reading a file takes several times its size. */
export const LARGEST_FILE = 256 * 2 ** 20;
/** JavaScript engines end the process, with no exception, if an array grows to about four times this. */
const MOST_NUMBERS = 2 ** 25;

function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (value instanceof Handle) return `a ${value.kind}`;
  if (isList(value)) return `an array of length ${value.length}`;
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function wrong(name: string, wanted: string, value: unknown): SkerryError {
  return new SkerryError("invalid-value", `${name} must be ${wanted}, but is ${shown(value)}`);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function asNumber(value: unknown, name: string): number {
  if (typeof value !== "number") throw wrong(name, "a number", value);
  return value;
}

export function asWhole(value: unknown, name: string, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
  throw wrong(name, `a whole number from 0 to ${most}`, value);
}

export function asObject(value: unknown, name: string): Record<string, unknown> {
  const isObject = typeof value === "object" && value !== null && !isList(value) && !(value instanceof Handle);
  if (!isObject) throw wrong(name, "an object", value);
  return value as Record<string, unknown>;
}

export function asBytes(value: unknown, name: string): Uint8Array {
  const isView = ArrayBuffer.isView(value);
  if (!isView && !(value instanceof ArrayBuffer)) throw wrong(name, "a Uint8Array or an ArrayBuffer", value);
  if (value.byteLength > LARGEST_FILE) throw wrong(name, "at most 256 MiB", value);
  // A buffer that was sent to another thread has no length, and cannot even be viewed.
  if (value.byteLength === 0) return new Uint8Array();
  // A view of our own, since the glue trusts the length that it is told.
  return isView ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : new Uint8Array(value);
}

/** For a setter whose value becomes one key of a change, in which a missing value would leave all as it is. */
export function given<T>(value: T, name: string): T {
  if (value === undefined || value === null) throw wrong(name, "given", value);
  return value;
}

/** Refuses the result of an `async` function, which would come after the engine has gone on without it. */
export function settled<T>(result: T, name: string): T {
  if (!(result instanceof Promise)) return result;
  // The refusal stands for whatever else the function goes on to throw.
  result.catch(() => {});
  throw new SkerryError("invalid-value", `${name} may not be async`);
}

export const number: Encoder = (request, value, name) => {
  request.numbers.push(asNumber(value, name));
};

export const boolean: Encoder = (request, value, name) => {
  if (typeof value !== "boolean") throw wrong(name, "true or false", value);
  request.numbers.push(Number(value));
};

export function whole(most: number): Encoder {
  return (request, value, name) => request.numbers.push(asWhole(value, name, most));
}

export const byte = whole(255);
export const count = whole(2 ** 32 - 1);
export const userData = whole(Number.MAX_SAFE_INTEGER);

/** JavaScript's `~` and `<<` give negative numbers, which stand for the same bits. */
export const bits: Encoder = (request, value, name) => {
  const isSigned = typeof value === "number" && value === (value | 0);
  count(request, isSigned ? value >>> 0 : value, name);
};

export const fraction: Encoder = (request, value, name) => {
  if (!(typeof value === "number" && value >= 0 && value <= 1)) throw wrong(name, "from 0 to 1", value);
  request.numbers.push(value);
};

export const vector: Encoder = (request, value, name) => {
  const point = (value ?? {}) as { x?: unknown; y?: unknown };
  const isPair = isList(value) && value.length === 2;
  const x = isPair ? value[0] : point.x;
  const y = isPair ? value[1] : point.y;
  if (typeof x !== "number" || typeof y !== "number") throw wrong(name, "[x, y] or { x, y }", value);
  request.numbers.push(x, y);
};

export function oneOf(names: readonly string[]): Encoder {
  return (request, value, name) => {
    const place = names.indexOf(value as string);
    if (place < 0) throw wrong(name, `one of ${names.map(shown).join(", ")}`, value);
    request.numbers.push(place);
  };
}

/** `undefined` and `null` both stand for no value. */
export function optional(encoder: Encoder): Encoder {
  return (request, value, name) => {
    const isGiven = value !== undefined && value !== null;
    request.numbers.push(Number(isGiven));
    if (isGiven) encoder(request, value, name);
  };
}

export function withDefault(encoder: Encoder, usual: unknown): Encoder {
  return (request, value, name) => encoder(request, value ?? usual, name);
}

export function pair(encoder: Encoder): Encoder {
  return (request, value, name) => {
    if (!isList(value) || value.length !== 2) throw wrong(name, "an array of two", value);
    encoder(request, value[0], `${name}[0]`);
    encoder(request, value[1], `${name}[1]`);
  };
}

function checkRoom(request: Request, items: ArrayLike<unknown>, name: string): void {
  if (request.numbers.length + items.length <= MOST_NUMBERS) return;
  throw wrong(name, `short enough that the call has at most ${MOST_NUMBERS} numbers`, items);
}

export function list(encoder: Encoder): Encoder {
  return (request, value, name) => {
    if (!isList(value)) throw wrong(name, "an array", value);
    checkRoom(request, value, name);
    const length = value.length;
    request.numbers.push(length);
    let index = 0;
    try {
      for (; index < length; index++) encoder(request, value[index], name);
    } catch (error) {
      // To name every item would take longer than to lay it out. So only the one that is refused is named.
      if (error instanceof SkerryError) encoder(request, value[index], `${name}[${index}]`);
      throw error;
    }
  };
}

/** One flat array that holds rows of `width` numbers. */
export function rows(width: number): Encoder {
  return (request, value, name) => {
    const length = isList(value) ? value.length : Number.NaN;
    if (!isList(value) || length % width !== 0) throw wrong(name, `a flat array with ${width} numbers a row`, value);
    checkRoom(request, value, name);
    request.numbers.push(length / width);
    for (let index = 0; index < length; index++) {
      const item = value[index];
      request.numbers.push(typeof item === "number" ? item : asNumber(item, `${name}[${index}]`));
    }
  };
}

/** Refuses a key that is not known, since it is most likely misspelt. */
export function checkKeys(object: object, known: readonly string[], name: string): void {
  const stranger = Object.keys(object).find((key) => !known.includes(key));
  if (stranger === undefined) return;
  throw new SkerryError("invalid-value", `${name} has no option ${shown(stranger)}: it has ${known.join(", ")}`);
}

/** Refuses an object that has both of two options which say the same thing. */
export function checkNotBoth(object: Record<string, unknown>, first: string, second: string, name: string): void {
  if ((object[first] ?? null) === null || (object[second] ?? null) === null) return;
  throw new SkerryError("invalid-value", `${name} may have ${first} or ${second}, but has both`);
}

/** An encoder for each key of `T`. They are laid out in the order in which they are written. */
export type Fields<T> = { [Key in keyof T]-?: Encoder };

/** The options of a table of fields. */
export interface Layout {
  options: Record<string, readonly [place: number, encoder: Encoder]>;
  /** The pairs of which only one may be given. */
  exclusive: readonly (readonly [string, string])[];
}

/**
 * An object with these fields, then a table's options. It has no other keys, but for those in `elsewhere`, which the caller
 * lays out.
 */
export function record<T>(fields: Fields<T>, table?: Layout, elsewhere: readonly string[] = []): Encoder {
  const entries = Object.entries<Encoder>(fields);
  const known = [...elsewhere, ...Object.keys(fields), ...Object.keys(table?.options ?? {})];
  const options = table && givenOptions(table);
  return (request, value, name) => {
    const object = asObject(value, name);
    checkKeys(object, known, name);
    for (const [key, encoder] of entries) encoder(request, object[key], `${name}.${key}`);
    options?.(request, object, name);
  };
}

/** Lays out the place and the optional value of each option that is not `undefined`, as a list that ends with a zero. */
function givenOptions({ options, exclusive }: Layout) {
  const entries = Object.entries(options).map(([key, [place, encoder]]) => ({ key, place, add: optional(encoder) }));
  return (request: Request, object: Record<string, unknown>, name: string): void => {
    for (const [first, second] of exclusive) checkNotBoth(object, first, second, name);
    for (const { key, place, add } of entries) {
      const item = object[key];
      if (item === undefined) continue;
      request.numbers.push(1, place);
      add(request, item, `${name}.${key}`);
    }
    request.numbers.push(0);
  };
}

/** Whether the call has an array to fill. */
export const target: Encoder = optional((request, value, name) => {
  if (!(value instanceof Float64Array || value instanceof Float32Array)) {
    throw wrong(name, "a Float64Array or a Float32Array", value);
  }
  request.target = value;
});

/** Makes every field optional. */
export function optionals<T>(fields: Fields<T>): Fields<T> {
  const entries = Object.entries<Encoder>(fields).map(([key, encoder]) => [key, optional(encoder)]);
  return Object.fromEntries(entries);
}

function handle(kind: Kind): Encoder {
  return (request, value, name) => {
    if (!(value instanceof Handle) || value.kind !== kind) throw wrong(name, `a ${kind}`, value);
    if (value.session !== request.session) throw new SkerryError("stale", `${name} is a ${kind} of another world`);
    request.numbers.push(value.index, value.generation);
  };
}

export const body = handle("body");
export const shape = handle("shape");
export const group = handle("group");
export const compound = handle("compound");
