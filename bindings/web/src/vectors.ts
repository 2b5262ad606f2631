/** A point or a vector, as the package gives it. It is a copy: changing it changes nothing in the world. */
export interface Vec2 {
  readonly x: number;
  readonly y: number;
}

/** A point or a vector, as the package takes it. */
export type Vec2Like = Vec2 | readonly [x: number, y: number];

/** A box whose sides follow the axes. */
export interface Aabb {
  readonly min: Vec2;
  readonly max: Vec2;
}

/** Two of a kind. */
export type Pair<T> = readonly [T, T];
