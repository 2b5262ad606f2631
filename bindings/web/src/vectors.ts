/** A point or a vector, as the package gives it. It is a copy: changing it changes nothing in the world. */
export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

/** A point or a vector, as the package takes it: `{ x, y }` or `[x, y]`. */
export type Vec2Like = Vec2 | PairLike<number>;

/** A box whose sides follow the axes. */
export interface Aabb {
  readonly min: Vec2;
  readonly max: Vec2;
}

/** Two of a kind. */
export type Pair<T> = readonly [T, T];

/** Two of a kind, as the package takes them. A level's data has plain arrays, so the length is checked at run time. */
export type PairLike<T> = readonly T[];

/** An array that the package can fill. */
export type Floats = Float64Array | Float32Array;
