// What the tests share. They import the built package by its name, as a user does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { init, SkerryError, World } from "skerry2d";

await init();

export const DT = 1 / 60;
export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = resolve(PACKAGE, "../..");
/** Every seeded test multiplies its cases by this. */
export const EFFORT = Number(process.env.SKERRY_FUZZ ?? 1);

/** Runs one of the programs that `cargo test --workspace` builds, and gives its output. */
export function native(program, options, input) {
  const path = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug", program);
  return execFileSync(path, options, { input, maxBuffer: 2 ** 30, encoding: "utf8" });
}

/** Like `deepEqual`, with numbers allowed to differ by `slack`. An array of two stands for a vector too. */
export function near(actual, expected, slack = 1e-5, name = "the value") {
  if (typeof expected === "number") {
    assert.ok(actual === expected || Math.abs(actual - expected) <= slack, `${name} is ${actual}, not ${expected}`);
  } else if (Array.isArray(expected)) {
    const items = "x" in actual ? [actual.x, actual.y] : actual;
    assert.equal(items.length, expected.length, `the length of ${name}`);
    for (const [place, item] of expected.entries()) near(items[place], item, slack, `${name}[${place}]`);
  } else if (expected?.constructor === Object) {
    for (const [key, item] of Object.entries(expected)) near(actual[key], item, slack, `${name}.${key}`);
  } else {
    assert.ok(actual === expected, `${name} is ${actual}, not ${expected}`);
  }
}

export function refused(call, code, cause = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof SkerryError, error.stack);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, cause);
    return true;
  });
}

/** A world whose floor has its top at y = 0. */
export function onFloor(floor = {}, settings = {}) {
  const world = new World(settings);
  const ground = world.addBody({ type: "static", position: [0, -1], shape: { box: [200, 2], ...floor } });
  return { world, ground };
}

/** Takes steps, and gives all their events. */
export function run(world, steps, hook) {
  return Array.from({ length: steps }, () => {
    world.step(DT, hook);
    return world.events;
  }).flat();
}

/** Numbers from 0 to 1, by Park and Miller's generator. */
export function dice(seed) {
  let state = 1 + ((seed * 2654435761) % 2147483646);
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
