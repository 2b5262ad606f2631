// Every field of every table goes in as an option and as a property, and comes back from a snapshot and a scene.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { diffSnapshots, World } from "skerry2d";
import { near, ROOT } from "./support.js";

const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const lines = readFileSync(join(ROOT, "tests/fixtures/fields.jsonl"), "utf8").trim().split("\n");
const FIELDS = lines.filter((line) => !line.startsWith("#")).map((line) => JSON.parse(line));

function example({ kind, example: value }, world) {
  const [a, b, c, d] = Array.isArray(value) ? value : [];
  const make = {
    group: () => world.groups[0],
    compound: () => world.compounds[0],
    combine: () => camel(value),
    filter: () => ({ collision: value }),
    fluid: () => ({ density: a, viscosity: b }),
    motor: () => ({ speed: a, maxForce: b }),
    spring: () => ({ hertz: a, dampingRatio: b }),
    anchors: () => [value.slice(0, 2), value.slice(2)],
    mass_properties: () => ({ mass: a, center: [b, c], inertia: d }),
  };
  return make[kind]?.() ?? value;
}

/** A world with one thing for each table. */
function build(field, isGiven) {
  const options = (table, world) =>
    isGiven && table === field.table ? { [camel(field.name)]: example(field, world) } : {};
  const world = new World(options("settings"));
  world.addGroup();
  world.addCompound();
  const a = world.addBody({ type: "static", shape: { circle: 1, fluid: options("fluid") } });
  const b = world.addBody({ shape: { box: [2, 1], ...options("shape", world) }, ...options("body", world) });
  world.addCharacter({ shape: { circle: 0.5 } }, options("character"));
  const parts = field.name === "max_force" ? { type: "target", body: b, target: [0, 0] } : { type: "revolute", a, b };
  if (field.table === "joint") world.addJoint({ ...parts, ...options("joint", world) });
  return world;
}

/** What has a table's options as its properties. */
const OWNERS = {
  settings: (world) => world.settings,
  body: (world) => world.bodies[1],
  shape: (world) => world.shapes[1],
  fluid: (world) => world.shapes[0].fluid,
  joint: (world) => world.joints[0],
  character: (world) => world.characters[0].options,
};

const CHANGES = {
  settings: (world, change) => world.configure(change),
  fluid: (world, fluid) => Object.assign(world.shapes[0], { fluid }),
  character: (world, change) => world.characters[0].configure(change),
};

function checkSurvives(field, world) {
  const name = `${field.table}.${field.name}`;
  const restored = new World();
  restored.restore(world.snapshot());
  for (const twin of [world, restored, World.fromScene(world.toScene())]) {
    assert.notEqual(diffSnapshots(twin.snapshot(), build(field, false).snapshot()).length, 0, name);
    if (field.get) near(OWNERS[field.table](twin)[camel(field.name)], example(field, twin), 0, name);
  }
}

test("every option survives", () => {
  for (const field of FIELDS) checkSurvives(field, build(field, true));
});

test("every change survives", () => {
  for (const field of FIELDS.filter(({ set }) => set)) {
    const world = build(field, false);
    const change = { [camel(field.name)]: example(field, world) };
    if (field.table in CHANGES) CHANGES[field.table](world, change);
    else Object.assign(OWNERS[field.table](world), change);
    checkSurvives(field, world);
  }
});
