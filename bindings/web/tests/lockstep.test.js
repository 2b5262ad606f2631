// Chromium and the native library give the same bits.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { openPackage } from "./browser.js";
import { native, PACKAGE } from "./support.js";

const DIST = join(PACKAGE, "dist");

/** Runs in the page. The hook is that of the suite's scenes. */
function replay(steps) {
  const world = new globalThis.skerry.World();
  let rules;
  const hook = (contact) => {
    const rule = contact.shapes.reduce((sum, { index }) => sum + (rules.get(index) ?? 0), 0);
    if (rule === 1 && contact.penetration < Math.fround(0.1)) contact.ignore();
    else if (rule === 2) contact.ignoreUntilParted();
    else if (rule === 3) Object.assign(contact, { restitution: 0.7, surfaceSpeed: 1 });
    else contact.friction = 0.05;
  };
  const hashes = JSON.parse(steps).map(({ start }) => {
    if (start) {
      world.restore(Uint8Array.fromHex(start.snapshot));
      rules = new Map(start.rules);
    }
    world.step(1 / 60, hook);
    return world.stateHash();
  });
  return { hashes, end: world.snapshot().toHex() };
}

test("the determinism suite has the native hash after every step, and ends in the native bytes", async (context) => {
  const page = await openPackage(context, DIST);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  const suite = JSON.parse(native("lockstep", ["record"]));
  assert.ok(suite.length >= 10);
  for (const { name, steps, end } of suite) {
    const played = await page.evaluate(replay, JSON.stringify(steps));
    const firstWrong = steps.findIndex(({ hash }, step) => played.hashes[step] !== hash);
    assert.equal(firstWrong, -1, name);
    assert.ok(played.end === end, name);
  }
});

test("the native library goes on from a browser's snapshot as the browser does", async (context) => {
  const page = await openPackage(context, DIST);
  const play = (scene) => {
    const world = globalThis.skerry.World.fromScene(scene);
    const hero = world.addCharacter({ position: [0, 8], shape: { circle: 0.5 } });
    for (let step = 0; step < 100; step++) {
      hero.move([0.05, -0.1], 1 / 60);
      world.step(1 / 60);
    }
    const snapshot = world.snapshot();
    // A world that was not built from the scene plays none of its actions, and nor will the native one.
    const plain = new globalThis.skerry.World();
    plain.restore(snapshot);
    for (let step = 0; step < 200; step++) plain.step(1 / 60);
    return { snapshot: snapshot.toHex(), hash: plain.stateHash() };
  };
  const { snapshot, hash } = await page.evaluate(play, native("skerry", ["export", "showcase"]));
  assert.equal(native("lockstep", ["resume", "200"], Buffer.from(snapshot, "hex")).trim(), hash);
});
