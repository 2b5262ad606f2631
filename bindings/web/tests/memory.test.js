// Nothing but a world needs freeing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

// The package does not hand its memory out, so it is caught as the module is made.
const { instantiate } = WebAssembly;
let memory;
WebAssembly.instantiate = async (...parts) => {
  const made = await instantiate(...parts);
  const { exports } = made.instance ?? made;
  // Node makes modules of its own.
  if (exports.simulation_version) memory = exports.memory;
  return made;
};
const { DT, dice, onFloor, run } = await import("./support.js");

function sizes() {
  globalThis.gc();
  return { module: memory.buffer.byteLength, heap: process.memoryUsage().heapUsed };
}

function pile(count) {
  const { world } = onFloor();
  for (let cell = 0; cell < count; cell++) {
    world.addBody({ position: [cell % 100, 1 + cell / 100], shape: { circle: 0.4 } });
  }
  return world;
}

// It comes first, since a leak could hide in the memory that another test has freed.
test("creating and removing bodies for 100,000 steps keeps memory flat", () => {
  const { world } = onFloor({ preSolve: true });
  const roll = dice(0);
  const living = [];
  const churn = (steps) => {
    for (let step = 0; step < steps; step++) {
      const corners = [0, 2, 4].map((turn) => [Math.cos(turn + roll()) / 2, Math.sin(turn + roll()) / 2]);
      const shape = step % 2 ? { circle: 0.2 + 0.3 * roll() } : { polygon: corners, friction: roll() };
      const body = world.addBody({ position: [20 * roll(), 0.5 + roll()], shape, userData: step });
      if (step % 5 === 1) world.addJoint({ type: "distance", a: living.at(-1), b: body });
      living.push(body);
      if (living.length > 30) living.shift().remove();
      world.step(DT, () => {});
      assert.ok(world.events.every(({ type }) => type !== "diverged"));
      assert.equal(world.poses().length, 3 * (living.length + 1));
      assert.notEqual(world.castRay([10, 50], [0, -100]), null);
      assert.throws(() => body.addShape({ circle: -1 }));
    }
    return sizes();
  };
  const warm = churn(20_000);
  const end = churn(100_000);
  // Under a byte a step for the module, and for the heap what the bounded list of retired handles may swing by.
  assert.ok(end.module - warm.module <= 65_536, `the module grew from ${warm.module} to ${end.module}`);
  assert.ok(end.heap - warm.heap < 1_500_000, `the heap grew from ${warm.heap} to ${end.heap}`);
});

test("a forgotten world is collected", async () => {
  const forget = async (worlds) => {
    for (let count = 0; count < worlds; count++) {
      run(pile(2000), 1);
      globalThis.gc();
      await setTimeout(0);
    }
    return sizes().module;
  };
  const warm = await forget(5);
  // Each takes a megabyte or so.
  assert.ok((await forget(60)) - warm < 4_000_000);
});

test("an array of poses stays whole when the module's memory grows", () => {
  const world = pile(10);
  const poses = world.poses();
  const before = [...poses];
  const size = sizes().module;
  const others = [];
  while (memory.buffer.byteLength === size) others.push(pile(5000));
  run(world, 1);
  assert.deepEqual([...poses], before);
  assert.notDeepEqual([...world.poses()], before);
});
