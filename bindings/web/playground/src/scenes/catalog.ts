import { World } from "skerry2d";
import type { Demo } from "../demo.js";
import { crane } from "./crane.js";
import { drum, pile } from "./crowds.js";
import { dig } from "./dig.js";
import { platformer } from "./platformer.js";
import showcaseFile from "./showcase.json" with { type: "json" };

/** How far across the median dynamic body is. */
function typicalSize(world: World): number {
  const boxes = world.bodies.flatMap((body) => (body.type === "dynamic" && body.aabb) || []);
  const sizes = boxes.map(({ min, max }) => Math.max(max.x - min.x, max.y - min.y)).sort((a, b) => a - b);
  return sizes[sizes.length >> 1] || world.settings.unitsPerMeter;
}

/** The demo of a scene file's bytes or text. */
export function fromScene(file: ArrayBuffer | string): Demo {
  const world = World.fromScene(file);
  return { world, dt: world.scene?.dt ?? 1 / 60, dropSize: typicalSize(world) };
}

function showcase(): Demo {
  const demo = fromScene(JSON.stringify(showcaseFile));
  const car = demo.world.body("car");
  return { ...demo, view: { min: [-24, -4], max: [24, 16] }, closeUp: { width: 14, focus: () => car.position } };
}

export const CATALOG = new Map<string, () => Demo>([
  ["Showcase", showcase],
  ["A pile of 5,000", pile],
  ["A character", platformer],
  ["Digging", dig],
  ["A turning drum", drum],
  ["A crane", crane],
]);
