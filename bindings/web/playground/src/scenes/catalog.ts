import { World } from "skerry2d";
import type { Demo } from "../demo.js";
import { drum, pile } from "./crowds.js";
import { dig } from "./dig.js";
import { platformer } from "./platformer.js";
import showcase from "./showcase.json" with { type: "json" };

/** How far across the median dynamic body is. */
function typicalSize(world: World): number {
  const boxes = world.bodies.flatMap((body) => (body.type === "dynamic" && body.aabb) || []);
  const sizes = boxes.map(({ min, max }) => Math.max(max.x - min.x, max.y - min.y)).sort((a, b) => a - b);
  return sizes[sizes.length >> 1] || world.settings.unitsPerMeter;
}

/** The demo of a scene file's text. */
export function fromScene(text: string): Demo {
  const world = World.fromScene(text);
  return { world, dt: world.scene?.dt ?? 1 / 60, dropSize: typicalSize(world) };
}

export const CATALOG = new Map<string, () => Demo>([
  ["Showcase", () => fromScene(JSON.stringify(showcase))],
  ["A pile of 5,000", pile],
  ["A character", platformer],
  ["Digging", dig],
  ["A turning drum", drum],
]);
