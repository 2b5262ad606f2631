// Running out of stack loses nothing, and running out of memory loses at most one world.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";

// This holds the module to 64 MiB. Each test file has a process of its own.
setFlagsFromString("--wasm-max-mem-pages=1024");
const { World } = await import("skerry2d");
const { DT, onFloor, refused, run } = await import("./support.js");

function fill(world, count) {
  for (let cell = 0; cell < count; cell++) {
    world.addBody({ position: [cell % 100, 1 + Math.floor(cell / 100)], shape: { circle: 0.4 } });
  }
  return world;
}

test("an overflow of the user's own stack leaves the world whole", () => {
  const { world } = onFloor({ preSolve: true });
  const ball = world.addBody({ position: [0, 0.5], shape: { circle: 0.5 } });
  const calls = [
    () => ball.position,
    () => ball.applyTorque(0),
    () => world.overlapPoint([0, 0], { predicate: () => true }),
    () => world.restore(world.snapshot()),
    () => world.step(DT, () => {}),
  ];
  for (const call of calls) {
    const descend = () => [call(), descend()];
    assert.throws(descend, RangeError);
  }
  const twin = new World();
  twin.restore(world.snapshot());
  for (const each of [world, twin]) run(each, 10);
  assert.equal(world.stateHash(), twin.stateHash());
});

test("a world that runs out of memory is freed, and the others go on", () => {
  const [healthy, twin] = [0, 1].map(() => fill(onFloor().world, 200));
  run(twin, 12);
  const ways = [
    (world) => fill(world, Number.POSITIVE_INFINITY),
    (world) => {
      fill(world, 5000);
      for (let slot = 0; ; slot++) world.save(slot);
    },
    (world) => {
      // Each of the pairs takes memory, in the middle of the step.
      world.configure({ pairBudget: [100_000_000, 0] });
      for (let count = 0; count < 3000; count++) world.addBody({ shape: { circle: 1 } });
      world.step(DT);
    },
  ];
  for (let round = 0; round < 12; round++) {
    const doomed = new World();
    refused(() => ways[round % 3](doomed), "internal", /out of memory/);
    refused(() => doomed.step(DT), "internal", /was lost/);
    doomed.free();
    // This takes over a third of all the memory.
    const large = fill(new World(), 25_000);
    large.step(DT);
    large.free();
    healthy.step(DT);
  }
  assert.equal(healthy.stateHash(), twin.stateHash());
});

test("a copy or a file for which there is no room is refused, and nothing is lost", () => {
  const world = fill(new World(), 10_000);
  const bytes = world.snapshot();
  const scene = world.toScene();
  const copies = [];
  const copyForEver = () => {
    for (;;) copies.push(world.copy());
  };
  for (const call of [copyForEver, () => world.snapshot(), () => world.restore(bytes), () => World.fromScene(scene)]) {
    refused(call, "out-of-memory");
  }
  for (const copy of copies) copy.free();
  assert.deepEqual(world.snapshot(), bytes);
});
