/** Why a call was refused. */
export type ErrorCode =
  /** An argument has the wrong type, or is out of its range. */
  | "invalid-value"
  /** The thing was removed, or belongs to another world. */
  | "stale"
  /** The call does not suit this kind of body, shape or joint. */
  | "not-applicable"
  /** More shapes overlap than `pairBudget` allows. */
  | "crowded"
  /** The world was called from inside its own hook, or changed from inside a predicate. */
  | "busy"
  | "freed"
  | "bad-scene"
  | "bad-snapshot"
  /** `init()` has not finished. */
  | "not-initialized"
  /** There is no room to copy, save or load a world. */
  | "out-of-memory"
  /** The module ran out of memory in the middle of a call, or met a bug of ours. That world is freed, and the others go on. */
  | "internal";

/** What every call throws when it is refused. The world is then as it was before the call. */
export class SkerryError extends Error {
  override readonly name = "SkerryError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** @internal The error for the text `code: message` that the module throws. */
export function refusal(text: string): SkerryError {
  const end = text.indexOf(": ");
  const code = text.slice(0, end) as ErrorCode;
  const message = text.slice(end + 2);
  // The engine names an argument as Rust and scene files do.
  const camelCased = message.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return new SkerryError(code, code === "invalid-value" ? camelCased : message);
}
