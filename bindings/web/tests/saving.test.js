// Scene files and snapshots.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diffSnapshots, World } from "skerry2d";
import { DT, native, near, onFloor, PACKAGE, ROOT, refused, run } from "./support.js";

/** It uses every key of the format, and has actions. */
const EVERY_KEY = join(ROOT, "tests/fixtures/scene-format-1.json");

function hashAfter(text, steps) {
  const world = World.fromScene(text);
  for (let step = 0; step < (steps ?? world.scene.steps); step++) world.step(world.scene.dt);
  return world.stateHash();
}

test("every built-in scene gives the command's hash", () => {
  const names = [...native("skerry", ["scenes"]).matchAll(/^([a-z_]+) /gm)].map(([, name]) => name);
  assert.ok(names.length >= 10);
  for (const name of names) {
    const scene = [name, "--scale", "0.02"];
    const { hash } = JSON.parse(native("skerry", ["run", ...scene, "--steps", "90", "--json"]));
    assert.equal(hashAfter(native("skerry", ["export", ...scene]), 90), hash, name);
  }
});

test("a scene's actions are played, however the file was saved", () => {
  const text = readFileSync(EVERY_KEY, "utf8");
  const { hash } = JSON.parse(native("skerry", ["run", EVERY_KEY, "--json"]));
  assert.equal(hashAfter(text), hash);
  assert.equal(hashAfter(`\uFEFF// é\r\n${text.replaceAll("\n", "\r\n")}`), hash);
  assert.equal(World.fromScene(text).body("ball").name, "ball");
});

test("a scene goes on without a body that was removed, and keeps its time step when it is written", () => {
  const actions = [0, 1].map((body) => ({ step: 1, body, velocity: [body, 0] }));
  const world = World.fromScene(JSON.stringify({ dt: 0.5, gravity: [0, 0], bodies: [{}, {}], actions }));
  world.bodies[0].remove();
  world.step(0.5);
  near(world.poses(), [0.5, 0, 0]);
  assert.equal(World.fromScene(world.toScene()).scene.dt, 0.5);
});

test("the playground's showcase is the command's", () => {
  const copy = readFileSync(join(PACKAGE, "playground/src/scenes/showcase.json"), "utf8");
  assert.deepEqual(JSON.parse(copy), JSON.parse(native("skerry", ["export", "showcase"])));
});

test("a world that is written as a scene reads back", () => {
  const { world } = onFloor();
  world.addBody({ position: [1, 2], velocity: [3, 4], shape: { circle: 0.5 } });
  const again = World.fromScene(world.toScene({ dt: 0.25, steps: 7 }));
  assert.deepEqual(again.scene, { dt: 0.25, steps: 7 });
  assert.deepEqual([again.poses(), again.velocities()], [world.poses(), world.velocities()]);
  assert.equal(world.scene, null);
});

test("bytes, slots and copies all go on with the same bits, and removed handles come back", () => {
  const world = World.fromScene(native("skerry", ["export", "showcase"]), { rollback: true });
  run(world, 100);
  const [bytes, copy, events, bodies] = [world.snapshot(), world.copy(), world.events, world.bodies];
  world.save(4);
  run(copy, 50);
  for (const goBack of [() => world.restore(bytes), () => world.restore(bytes.buffer), () => world.load(4)]) {
    bodies.at(-1).remove();
    world.addBody();
    world.step(DT);
    goBack();
    near(world, { bodies, events, stepCount: 100 }, 0);
    run(world, 50);
    assert.equal(world.stateHash(), copy.stateHash());
  }
  world.forget(4);
  refused(() => world.load(4), "invalid-value");
});

test("a diff names what differs", () => {
  const { world, ground } = onFloor();
  const before = world.snapshot();
  assert.deepEqual(diffSnapshots(before, before), []);
  ground.userData = 9;
  near(diffSnapshots(before, world.snapshot()), [{ part: String(ground), field: "user_data", values: ["0", "9"] }]);
});

test("by default a restore brings back the events and the picture", () => {
  const { world } = onFloor();
  for (let level = 0; level < 3; level++) world.addBody({ position: [0, 0.5 + level], shape: { box: [1, 1] } });
  world.step(DT);
  const readings = (world) => [world.events.map(({ type }) => type), world.figures(), world.movedBodies.length];
  const before = readings(world);
  assert.equal(before[0].length, 3);
  const twin = new World();
  twin.restore(world.snapshot());
  world.save(0);
  run(world, 60);
  world.load(0);
  for (const each of [world, twin, world.copy()]) {
    assert.equal(JSON.stringify(readings(each), withoutHandles), JSON.stringify(before, withoutHandles));
  }
});

function withoutHandles(_key, value) {
  return typeof value?.id === "bigint" ? String(value.id) : value;
}

test("a refused step undoes the actions of its scene", () => {
  const bodies = [0, 5, 10].map((x) => ({ position: [x, 0], shapes: [{ circle: 0.5 }] }));
  const actions = [1, 2].map((body) => ({ step: 1, body, position: [0, 0] }));
  const world = World.fromScene(JSON.stringify({ pair_budget: [1, 0], bodies, actions }));
  const before = world.snapshot();
  refused(() => world.step(DT), "crowded");
  assert.deepEqual(world.snapshot(), before);
});
