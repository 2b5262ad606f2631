import assert from "node:assert/strict";
import { test } from "node:test";
import { terrain, World } from "skerry2d";
import "./support.js";

const square = (half, x = 0) => [
  [x - half, -half],
  [x + half, -half],
  [x + half, half],
  [x - half, half],
];

test("outlines are combined and broken up", () => {
  const [first, second] = [[square(2)], [square(1, 2)]];
  const combined = [terrain.union, terrain.difference, terrain.intersection].map((combine) => combine(first, second));
  assert.deepEqual(combined.map(terrain.area), [18, 14, 2]);
  const islands = terrain.islands([square(2), square(1), square(1, 9)]);
  assert.deepEqual(islands.map((island) => island.length).sort(), [1, 2]);
  const points = [
    [0, 0],
    [2, 0],
  ];
  assert.deepEqual(terrain.fracture(first, points).map(terrain.area), [12, 4]);
  assert.ok(Math.abs(terrain.area(terrain.outlinesOf({ circle: 1 }, 1e-4)) - Math.PI) < 1e-3);
});

test("grids are read by row, and bad ones are refused", () => {
  for (const values of [[true, true, true, false, false, true], Uint8Array.of(1, 7, 1, 0, 0, 1)]) {
    const [outline] = terrain.outlinesOfTiles({ values, columns: 3, spacing: [2, -1] });
    assert.deepEqual(outline.map(({ x, y }) => `${x},${y}`).sort(), ["0,-1", "0,0", "4,-1", "4,-2", "6,-2", "6,0"]);
  }
  const peak = { values: [0, 0, 0, 0, 4, 0, 0, 0, 0], columns: 3 };
  assert.equal(terrain.area(terrain.outlinesOfField({ ...peak, level: 2 })), 0.5);
  for (const change of [{ columns: 2 }, { values: "abc" }, { level: Number.NaN }, { rows: 3 }]) {
    assert.throws(() => terrain.outlinesOfField({ ...peak, ...change }), { code: "invalid-value" });
  }
});

test("a shape is carved, filled, drawn and rolled back", () => {
  const world = new World();
  const [wall] = world.addBody({ type: "static", shape: { outlines: [square(4), square(1)] } }).shapes;
  assert.equal(wall.geometry.outlines.length, 2);
  assert.equal(world.figures()[0].outlines.length, 2);
  world.save(0);
  const saw = { shape: { box: [1, 20] }, position: [2.5, 0] };
  assert.deepEqual(wall.carve(saw, 0).loose, []);
  world.load(0);
  const { area, loose, removed } = wall.carve(saw);
  assert.deepEqual([area, removed, wall.area], [8, false, 44]);
  assert.equal(world.addBody({ shape: { outlines: loose[0] } }).mass, 8);
  assert.equal(wall.fill({ shape: { box: [3, 3] } }), 4);
  assert.throws(() => wall.carve(saw, -1), { code: "invalid-value" });
  assert.ok(wall.carve({ shape: { circle: 99 } }).removed && !wall.exists);
});

test("a dynamic character has its mass and runs", () => {
  const world = new World();
  world.addBody({ type: "static", position: [0, -0.5], shape: { box: [40, 1] } });
  const hero = world.addCharacter({ type: "dynamic", position: [0, 0.5], shape: { circle: 0.5 } }, { mass: 70 });
  for (let frame = 0; frame < 60; frame++) {
    hero.move([3 / 60, 0], 1 / 60);
    world.step(1 / 60);
  }
  assert.ok(hero.body.mass === 70 && hero.ground && Math.abs(hero.body.velocity.x - 3) < 0.01);
});
