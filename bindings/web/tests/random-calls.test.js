// Every method, getter and setter, called at random with arguments that are valid and not.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as skerry from "skerry2d";
import { argumentsFor, spoiled } from "./random-arguments.js";
import { dice, EFFORT } from "./support.js";

const { Body, Character, Compound, Group, Joint, Shape, SkerryError, World } = skerry;
const FUNCTIONS = ["bounds", "convexHull", "cutPolygon", "distance", "intersection", "penetration", "diffSnapshots"];
/** These are not in the package's types, or would end the run. */
const LEFT_OUT = ["constructor", "request", "ask", "tell", "put", "write", "ray", "placed", "query", "onSlot", "free"];
const LISTS = new Map([
  [Body, "bodies"],
  [Shape, "shapes"],
  [Joint, "joints"],
  [Character, "characters"],
  [Group, "groups"],
  [Compound, "compounds"],
]);

/** Found by reflection, so that a new member is tried without being listed. */
function* membersOf(owner, prototype = owner.prototype) {
  if (prototype === Object.prototype) return;
  for (const [name, { get, set, value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (LEFT_OUT.includes(name)) continue;
    if (value) yield { owner, name, call: value };
    if (get) yield { owner, name: `get ${name}`, call: get };
    if (set) yield { owner, name: `set ${name}`, call: set };
  }
  yield* membersOf(owner, Object.getPrototypeOf(prototype));
}

const MEMBERS = [
  ...[World, ...LISTS.keys()].flatMap((owner) => [...membersOf(owner)]),
  ...Object.entries(skerry).flatMap(([name, call]) => (FUNCTIONS.includes(name) ? { owner: World, name, call } : [])),
  { owner: World, name: "fromScene", call: World.fromScene },
];
const COMMON = MEMBERS.filter(({ name }) => /^(step|add.*)$/.test(name));

function play(seed, outcomes) {
  const roll = dice(seed);
  const pick = (items) => items[Math.floor(roll() * items.length)];
  const world = World.fromScene('{"bodies": [{"name": "ball"}]}', { rollback: seed % 2 === 0 });
  world.addBody({ type: "static", position: [0, -1], shape: { box: [200, 2], preSolve: true } });
  const earlier = new Map([...LISTS.keys()].map((owner) => [owner, []]));
  const some = (owner) => {
    if (owner === World) return world;
    const handle = pick(roll() < 0.1 ? earlier.get(owner) : world[LISTS.get(owner)]);
    if (handle) earlier.get(owner).push(handle);
    return handle;
  };
  for (let turn = 0; turn < 1500; turn++) {
    const member = pick(roll() < 0.25 ? COMMON : MEMBERS);
    const receiver = some(member.owner);
    if (!receiver) continue;
    const valid = argumentsFor(member, { roll, pick, some });
    const given = roll() < 0.3 ? spoiled(valid, { roll, pick, some }) : valid;
    const before = world.snapshot();
    const steps = world.stepCount;
    const place = `seed ${seed}, call ${turn}, ${member.owner.name} ${member.name}`;
    try {
      const result = member.call.apply(receiver, given);
      if (result instanceof World) result.free();
      outcomes.add(member);
    } catch (error) {
      assert.ok(error instanceof SkerryError && error.code !== "internal", `${place}: ${error.stack}`);
      outcomes.add(error.code);
      // A step whose hook fails is finished without the hook.
      if (world.stepCount === steps) assert.deepEqual(world.snapshot(), before, `${place}: ${error.message}`);
    }
  }
  world.free();
}

test("random calls never trap, and a refused one changes nothing", () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 40 * EFFORT; seed++) play(seed, outcomes);
  const neverTaken = MEMBERS.filter((member) => !outcomes.has(member));
  assert.deepEqual(
    neverTaken.map(({ owner, name }) => `${owner.name} ${name}`),
    [],
  );
  for (const code of ["invalid-value", "stale", "not-applicable", "busy", "bad-scene", "bad-snapshot"]) {
    assert.ok(outcomes.has(code), code);
  }
});
