// Queries, geometry and figures.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bounds, convexHull, cutPolygon, distance, intersection, penetration, World } from "skerry2d";
import { dice, EFFORT, near, onFloor, run } from "./support.js";

/** Balls of radius 1 at x = 4, 8 and 12: a static one, a sensor, and one that has a filter of its own. */
function threeBalls() {
  const world = new World();
  const bodies = [
    world.addBody({ position: [4, 0], type: "static", shape: { circle: 1 } }),
    world.addBody({ position: [8, 0], shape: { circle: 1, sensor: true } }),
    world.addBody({ position: [12, 0], shape: { circle: 1, filter: { collision: [2, 2] } } }),
  ];
  return { world, bodies, shapes: world.shapes };
}

const squareAt = (x, y) => ({ shape: { box: [2, 2] }, position: [x, y] });

test("casts meet what lies in their way", () => {
  const { world, bodies, shapes } = threeBalls();
  const first = { shape: shapes[0], body: bodies[0], point: [3, 0], normal: [-1, 0] };
  near(world.castRay([0, 0], [20, 0]), { ...first, fraction: 0.15 });
  near(world.castRayAll([0, 0], [20, 0]), [{ fraction: 0.15 }, { fraction: 0.35 }, { fraction: 0.55 }]);
  near([world.castRayAny([0, 0], [20, 0]), world.castRayAny([0, 2], [20, 0])], [true, false]);
  assert.equal(world.castRay([0, 2], [20, 0]), null);
  near(world.castShape(squareAt(0, 0), [20, 0]), { ...first, fraction: 0.1 }, 1e-3);
  near(world.castShape(squareAt(0, 0), [20, 0], {}, 1).fraction, 0.05, 1e-3);
  near(world.castShapeAll(squareAt(0, 0), [20, 0]), [{ fraction: 0.1 }, { fraction: 0.3 }, { fraction: 0.5 }], 1e-3);
});

test("a filter hides shapes from a query", () => {
  const { world, bodies } = threeBalls();
  const seen = (filter) => world.castRayAll([0, 0], [20, 0], filter).map(({ body }) => bodies.indexOf(body));
  assert.deepEqual(seen({ collision: [2, 2] }), [2]);
  assert.deepEqual(seen({ bodyTypes: ["dynamic"] }), [1, 2]);
  assert.deepEqual(seen({ sensors: false }), [0, 2]);
  assert.deepEqual(seen({ exclude: bodies[2] }), [0, 1]);
  assert.deepEqual(seen({ predicate: (_, body) => body === bodies[1] }), [1]);
  bodies[0].shapes[0].fluid = {};
  bodies[2].shapes[0].oneWay = [1, 0];
  assert.deepEqual(seen({ fluids: false }), [1, 2]);
  assert.deepEqual(seen({ oneWay: true }), [0, 1]);
});

test("a batch of rays gives what single casts do", () => {
  const { world } = threeBalls();
  const roll = dice(1);
  const rays = Array.from({ length: 200 * EFFORT }, () => [16 * roll(), 3, 8 * roll() - 4, -6]);
  const singly = rays.flatMap((ray) => {
    const hit = world.castRay(ray.slice(0, 2), ray.slice(2));
    if (!hit) return [Number.POSITIVE_INFINITY, ...Array(4).fill(Number.NaN), -1, -1];
    return [hit.fraction, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y, hit.shape.index, hit.body.index];
  });
  assert.deepEqual([...world.castRays(rays.flat())], singly);
  assert.ok(singly.includes(2) && singly.includes(-1));
});

test("overlaps, contacts and the nearest point", () => {
  const { world, shapes } = threeBalls();
  near(world.overlapPoint([8.5, 0]), [shapes[1]]);
  near(world.overlapBox([8.5, 0], [11.5, 1]), shapes.slice(1));
  near(world.overlapShape(squareAt(4, 1.5)), [shapes[0]]);
  near(world.shapeContacts(squareAt(4, 1.5)), [{ shape: shapes[0], depth: 0.5, normal: [0, 1] }]);
  near(world.shapeContacts(squareAt(4, 2.25), 0.5), [{ depth: -0.25 }]);
  near(world.nearestPoint([12, 5]), { shape: shapes[2], distance: 4, point: [12, 1] });
  assert.equal(world.nearestPoint([12, 5], 3), null);
  near(shapes[0].distanceTo(shapes[2]), { distance: 6, normal: [1, 0], points: [{ x: 5 }, { x: 11 }] });
});

test("an explosion pushes by the width that a body shows", () => {
  const { world, bodies } = threeBalls();
  near(world.explode({ center: [15, 0], radius: 3, impulse: 5 }), [bodies[2]]);
  near(bodies[2].velocity, [-(5 * 2) / Math.PI, 0], 1e-3);
});

test("geometry needs no world", () => {
  near(distance(squareAt(0, 0), squareAt(0, 5)), { distance: 3, normal: [0, 1] });
  near(intersection(squareAt(0, 0), squareAt(1, 1)), { area: 1, centroid: [0.5, 0.5] });
  near(penetration(squareAt(0, 0), squareAt(1.5, 0)), { depth: 0.5, normal: [1, 0] });
  assert.equal(intersection(squareAt(0, 0), squareAt(3, 0)), null);
  near(bounds({ ...squareAt(5, 0), angle: Math.PI / 4 }).max, [5 + Math.SQRT2, Math.SQRT2]);

  const grid = Array.from({ length: 9 }, (_, cell) => [cell % 3, Math.floor(cell / 3)]);
  const hull = convexHull(grid);
  assert.equal(hull.length, 4);
  const { left, right } = cutPolygon(hull, [0.5, 0], [0, 1]);
  near(bounds({ shape: { polygon: left[0] } }), { min: [0, 0], max: [0.5, 2] });
  near(bounds({ shape: { polygon: right[0] } }), { min: [0.5, 0], max: [2, 2] });
});

test("figures show every shape, joint and contact where it is", () => {
  const { world, ground } = onFloor();
  const ball = world.addBody({ position: [3, 1], shape: { circle: 1 } });
  const joint = world.addJoint({ type: "distance", a: ground, b: ball, interact: true });
  const line = [
    [50, 1],
    [60, 2],
  ];
  ground.addShape({ capsule: line, radius: 0.25, sensor: true });
  run(world, 1);
  const figures = Object.fromEntries(world.figures({ contacts: true }).map((figure) => [figure.type, figure]));
  const expected = {
    polygon: { role: "static", radius: 0, shape: ground.shapes[0], points: { length: 4 } },
    circle: { role: "dynamic", center: [3, 1], radius: 1, axis: [1, 0] },
    line: { role: "sensor", radius: 0.25, closed: false, points: line.map(([x, y]) => [x, y - 1]) },
    joint: { joint, points: [ground.position, [3, 1]] },
    contact: { point: [3, 0], normal: [0, 1] },
  };
  near(figures, expected, 0.01);
  near(world.figures({ view: { min: [2, 1], max: [3, 5] }, joints: false }), [{ type: "circle" }]);
});
