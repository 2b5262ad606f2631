import { World } from "skerry2d";
import type { Demo } from "../demo.js";
import { drum, pile } from "./crowds.js";
import { platformer } from "./platformer.js";
import showcase from "./showcase.json" with { type: "json" };

/** The demo of a scene file's text. */
export function fromScene(text: string): Demo {
  const world = World.fromScene(text);
  return { world, dt: world.scene?.dt ?? 1 / 60, dropSize: 0.7 * world.settings.unitsPerMeter };
}

export const CATALOG = new Map<string, () => Demo>([
  ["Showcase", () => fromScene(JSON.stringify(showcase))],
  ["A pile of 5,000", pile],
  ["A character", platformer],
  ["A turning drum", drum],
]);
