import type { Body } from "../handles/body.js";
import type { Aabb } from "../vectors.js";
import type { World } from "../world/world.js";

/** Fixed scenery is shown as far from what moves as that is large, but at least this many times a typical body's size. */
const LEAST_SURROUNDINGS = 8;
/** In multiples of those surroundings. In a view of a longer fall, a body would be smaller than a pixel. */
const FURTHEST_FALL = 100;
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

/** Where something that falls from the middle of `box` would land on fixed scenery, as a box of no size. */
function landing(world: World, { min, max }: Aabb, reach: number): Aabb | undefined {
  const { x, y } = world.gravity;
  const scale = reach / Math.hypot(x, y);
  if (!Number.isFinite(scale)) return undefined;
  const middle = [(min.x + max.x) / 2, (min.y + max.y) / 2] as const;
  const hit = world.castRay(middle, [scale * x, scale * y], { bodyTypes: ["static"], sensors: false, fluids: false });
  return hit ? { min: hit.point, max: hit.point } : undefined;
}

/** A box that shows what moves in a world, where that will land, and its surroundings, but not all of a vast floor. */
export function frame(world: World): Aabb {
  const boxesOf = (bodies: Body[]): Aabb[] => bodies.flatMap((body) => (body.enabled && body.aabb) || []);
  const { bodies } = world;
  const boxes = boxesOf(bodies);
  const movers = boxesOf(bodies.filter((body) => body.type !== "static"));
  const typicalSize = movers.map(longerSide).sort((a, b) => a - b)[movers.length >> 1];
  const surroundings = LEAST_SURROUNDINGS * (typicalSize || world.settings.unitsPerMeter);
  const origin = { x: 0, y: 0 };
  if (boxes.length === 0) return grown({ min: origin, max: origin }, surroundings);

  let shown = boxes.reduce(union);
  if (movers.length > 0) {
    const moving = movers.reduce(union);
    const action = union(
      moving,
      landing(world, moving, Math.min(longerSide(shown), FURTHEST_FALL * surroundings)) ?? moving,
    );
    shown = overlap(shown, grown(action, Math.max(surroundings, longerSide(action))));
  }
  return grown(shown, MARGIN * Math.max(surroundings, longerSide(shown)));
}
