import type { Decoder } from "../reply.js";
import type { Encoder, Request } from "../request.js";
import type { Export, Session } from "../session.js";
import type { Body } from "./body.js";
import type { Joint } from "./joint.js";
import type { Shape } from "./shape.js";
import type { Compound, Group } from "./trees.js";

export interface Handles {
  body: Body;
  shape: Shape;
  joint: Joint;
  group: Group;
  compound: Compound;
}

export type Kind = keyof Handles;

/**
 * Names a thing in a world. It needs no freeing. A world gives the same object for the same thing, so `===` compares
 * handles, and a `Map` from them holds data of your own. Once the thing is removed, calls throw the code `"stale"`.
 */
export abstract class Handle {
  abstract readonly kind: Kind;
  /** A small number that no other living thing of its kind has, for indexing arrays of your own. */
  readonly index: number;
  /** @internal */
  readonly generation: number;
  /** @internal */
  declare readonly session: Session;

  /** @internal */
  constructor(session: Session, index: number, generation: number) {
    this.index = index;
    this.generation = generation;
    // Not enumerable, so that logging or serialising a handle does not walk the whole world.
    Object.defineProperty(this, "session", { value: session });
  }

  /** The id that the thing has in every copy and snapshot of its world, and in the native library. */
  get id(): bigint {
    return (BigInt(this.generation) << 32n) | BigInt(this.index);
  }

  /** Whether it is in its world now. A restore can bring it back. */
  abstract get exists(): boolean;

  /** As errors name it, such as `body 3v0`. */
  toString(): string {
    return `${this.kind} ${this.index}v${this.generation >>> 1}`;
  }

  /** @internal A request that starts with its id. */
  request(): Request {
    const request = this.session.request();
    request.numbers.push(this.index, this.generation);
    return request;
  }

  /** @internal */
  ask<T>(method: Export, decoder: Decoder<T>, request = this.request()): T {
    return this.session.call(method, decoder, request);
  }

  /** @internal A call with no result. */
  tell(method: Export, request = this.request()): void {
    this.session.call(method, () => {}, request);
  }

  /** @internal A call with one argument and no result. */
  put(method: Export, encoder: Encoder, value: unknown, name: string): void {
    this.tell(method, this.request().add(encoder, value, name));
  }
}
