// Frames a scene by running a copy of it ahead.

import type { Aabb, Painter, Vec2, View } from "skerry2d";
import type { Demo } from "./demo.js";

/** How far ahead it looks, in seconds of the scene, and the most milliseconds that it may spend. */
const FORESIGHT = 6;
const BUDGET = 300;
/** The seconds of the scene between two looks at the bodies. */
const INTERVAL = 0.05;
/** A path is left out if it would make the view more than this many typical bodies across. They would be specks. */
const LEGIBLE_SPAN = 300;
const MARGIN = 0.03;

const union = (a: Aabb, b: Aabb): Aabb => ({
  min: { x: Math.min(a.min.x, b.min.x), y: Math.min(a.min.y, b.min.y) },
  max: { x: Math.max(a.max.x, b.max.x), y: Math.max(a.max.y, b.max.y) },
});
const span = ({ min, max }: Aabb): number => Math.max(max.x - min.x, max.y - min.y);
const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;

/** The painter's own view of the start, grown to hold each body's path. A fall below that counts only if it ends. */
export function foreseenView(painter: Painter, { world, dt, dropSize }: Demo): View {
  painter.view = null;
  painter.draw(world);
  const start = painter.view as Aabb | null;
  if (!start) throw new Error("the painter has chosen no view");
  const { gravity } = world;
  /** How far down a box reaches at its highest, or at its lowest. */
  const depth = ({ min, max }: Aabb, pick: typeof Math.min): number =>
    pick(min.x * gravity.x, max.x * gravity.x) + pick(min.y * gravity.y, max.y * gravity.y);

  const copy = world.copy();
  const paths = copy.bodies.filter((body) => body.type !== "static").map((body) => ({ body, whole: start }));
  const deadline = performance.now() + BUDGET;
  const stride = Math.ceil(INTERVAL / dt);
  let shown = start;
  try {
    for (let step = 1; step * dt <= FORESIGHT && performance.now() < deadline; step++) {
      copy.step(dt);
      if (step % stride !== 0) continue;
      for (const path of paths) {
        const box = path.body.exists && path.body.aabb;
        if (!box) continue;
        path.whole = union(path.whole, box);
        const isFallingAway = depth(box, Math.min) > depth(start, Math.max) && dot(path.body.velocity, gravity) > 0;
        if (!isFallingAway && span(path.whole) <= LEGIBLE_SPAN * dropSize) shown = union(shown, path.whole);
      }
    }
  } catch {
    // The scene itself will stop at that step, and say why.
  } finally {
    copy.free();
  }
  const margin = MARGIN * span(shown);
  return { min: [shown.min.x - margin, shown.min.y - margin], max: [shown.max.x + margin, shown.max.y + margin] };
}
