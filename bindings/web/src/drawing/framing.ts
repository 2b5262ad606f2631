import type { Aabb } from "../vectors.js";
import type { World } from "../world/world.js";

/** Fixed scenery is shown as far from what moves as that is large, but at least this many metres. */
const LEAST_SURROUNDINGS = 8;
/** As a share of the box's longer side. */
const MARGIN = 0.04;

function union(a: Aabb, b: Aabb): Aabb {
  return {
    min: { x: Math.min(a.min.x, b.min.x), y: Math.min(a.min.y, b.min.y) },
    max: { x: Math.max(a.max.x, b.max.x), y: Math.max(a.max.y, b.max.y) },
  };
}

function overlap(a: Aabb, b: Aabb): Aabb {
  return {
    min: { x: Math.max(a.min.x, b.min.x), y: Math.max(a.min.y, b.min.y) },
    max: { x: Math.min(a.max.x, b.max.x), y: Math.min(a.max.y, b.max.y) },
  };
}

function grown({ min, max }: Aabb, by: number): Aabb {
  return { min: { x: min.x - by, y: min.y - by }, max: { x: max.x + by, y: max.y + by } };
}

function longerSide({ min, max }: Aabb): number {
  return Math.max(max.x - min.x, max.y - min.y);
}

/** A box that shows what moves in a world and its surroundings. A vast floor does not shrink the rest to a dot. */
export function frame(world: World): Aabb {
  const surroundings = LEAST_SURROUNDINGS * world.settings.unitsPerMeter;
  const origin = { x: 0, y: 0 };
  let all: Aabb | undefined;
  let moving: Aabb | undefined;
  for (const body of world.bodies) {
    const box = body.enabled ? body.aabb : null;
    if (!box) continue;
    all = union(all ?? box, box);
    if (body.type !== "static") moving = union(moving ?? box, box);
  }
  if (!all) return grown({ min: origin, max: origin }, surroundings);
  const shown = moving ? overlap(all, grown(moving, Math.max(surroundings, longerSide(moving)))) : all;
  return grown(shown, MARGIN * Math.max(surroundings, longerSide(shown)));
}
