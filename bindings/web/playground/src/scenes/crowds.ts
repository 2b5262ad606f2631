// Scenes of thousands of bodies.

import { World } from "skerry2d";
import type { Demo } from "../demo.js";
import { mixedShape } from "../shapes.js";

/** Fills `columns` by `rows` cells of `size` with mixed shapes, upward from `bottom`. */
function fill(world: World, columns: number, rows: number, size: number, bottom: number): void {
  for (let cell = 0; cell < columns * rows; cell++) {
    const row = Math.floor(cell / columns);
    // Every other row is shifted, so that the columns topple.
    const x = ((cell % columns) - columns / 2 + 0.25 + 0.5 * (row % 2)) * size;
    world.addBody({ position: [x, bottom + row * size], shape: mixedShape(cell + row, 0.8 * size) });
  }
}

export function pile(): Demo {
  const world = new World();
  world.addBody({
    type: "static",
    shapes: [
      { box: [82, 1], offset: [0, -0.5] },
      { box: [1, 40], offset: [-40.5, 20] },
      { box: [1, 40], offset: [40.5, 20] },
      {
        polygon: [
          [-8, 0],
          [8, 0],
          [0, 9],
        ],
      },
    ],
  });
  fill(world, 100, 50, 0.6, 12);
  return { world, dt: 1 / 60, dropSize: 1.5, view: { min: [-42, -2], max: [42, 44] } };
}

export function drum(): Demo {
  const world = new World();
  const walls = Array.from({ length: 6 }, (_, side) => (side * Math.PI) / 3).map((angle) => ({
    box: [1, 19] as const,
    offset: [16 * Math.cos(angle), 16 * Math.sin(angle)] as const,
    angle,
  }));
  world.addBody({ type: "kinematic", angularVelocity: 0.4, shapes: walls });
  fill(world, 40, 40, 0.52, -10);
  return { world, dt: 1 / 60, dropSize: 1, view: { min: [-20, -20], max: [20, 20] } };
}
