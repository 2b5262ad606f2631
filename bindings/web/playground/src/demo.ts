import type { Vec2, View, World } from "skerry2d";

/** What the player holds down. */
export type Move = "left" | "right" | "jump" | "drop";

/** A world, and how the playground runs it. */
export interface Demo {
  world: World;
  /** In seconds. */
  dt: number;
  /** One sentence on what to try. */
  hint?: string;
  /** By default it holds where the bodies will go. */
  view?: View;
  /** What the camera keeps in the middle of a view that is this wide, on a screen that is too narrow for the whole. */
  closeUp?: { width: number; focus(): Vec2 };
  /** How large a dropped body is, in the world's units. */
  dropSize: number;
  /** What a tap on the background does, in place of dropping a body. */
  tap?(point: Vec2): void;
  game?: Game;
}

export interface Game {
  /** All that the game remembers outside its world. It is saved and rewound with that. */
  memory: { verticalSpeed: number };
  /** Called before each step. */
  play(held: ReadonlySet<Move>): void;
  /** What the camera follows. */
  focus?(): Vec2;
}
