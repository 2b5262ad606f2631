// Events, arbiters, fluids, the hook and characters.

import assert from "node:assert/strict";
import { test } from "node:test";
import { DT, near, onFloor, refused, run } from "./support.js";

const CRATE = { box: [1, 1] };

test("a dropped crate reports its fall through a sensor, its landing and its sleep", () => {
  const { world, ground } = onFloor();
  const [gate] = world.addBody({ type: "static", position: [0, 3], shape: { box: [4, 0.5], sensor: true } }).shapes;
  const crate = world.addBody({ position: [0, 5.5], shape: CRATE, userData: 7 });
  const events = run(world, 45);
  near(gate.sensorOverlaps, crate.shapes);
  events.push(...run(world, 135));
  const names = events.map(({ type, kind }) => `${type} ${kind ?? ""}`.trim());
  assert.deepEqual(names, ["begin sensor", "end sensor", "begin collision", "hit", "sleep"]);
  // It falls 5 m, and so lands at the square root of 2 g h.
  near(events[3], { speed: 10, bodies: [ground, crate], normal: [0, 1] }, 0.2);

  crate.remove();
  world.step(DT);
  const end = world.events.find(({ type }) => type === "end");
  assert.equal(end.bodies[1], crate);
  assert.equal(crate.userData, 7);
});

test("the arbiter under a crate bears its weight", () => {
  const { world, ground } = onFloor({ friction: 0.25 }, { sleep: false });
  const crate = world.addBody({ position: [0, 0.5], shape: { ...CRATE, friction: 1, density: 3 } });
  run(world, 60);
  const [arbiter] = world.arbiters;
  const weight = 3 * 10 * DT;
  const expected = { kind: "collision", bodies: [ground, crate], normal: [0, 1], friction: 0.5, fluid: null };
  near(arbiter, { ...expected, impulses: [{ linear: [0, -weight] }, { linear: [0, weight] }] }, 1e-3);
  near(arbiter.contacts, Array(2).fill({ normalImpulse: weight / 2, fresh: false, point: { y: 0 } }), 0.01);
  assert.deepEqual(crate.arbiters, [arbiter]);
  assert.deepEqual(world.arbitersBetween(ground, crate), [arbiter]);
  near(world.stats, { awakeBodies: 1, constraints: 1, islands: 1, joints: 0 });
});

test("a raft floats as deep as Archimedes says", () => {
  const { world } = onFloor({ fluid: { density: 4, viscosity: 5 } });
  const raft = world.addBody({ shape: { box: [4, 1] } });
  run(world, 900);
  near(raft.position.y, 0.25, 0.02);
  near(raft.arbiters, [{ kind: "fluid", fluid: { body: raft, area: 1 } }], 0.08);
});

test("a hook can let a body through, and change friction, bounce and surface speed", () => {
  const after = (start, hook) => {
    const { world } = onFloor({ preSolve: true });
    const crate = world.addBody({ position: [0, 0.5], velocity: start, shape: CRATE });
    run(world, 30, hook);
    return crate.velocity;
  };
  const setting = (changes) => (contact) => Object.assign(contact, changes);
  near(after([2, 0], undefined), [0, 0], 0.01);
  near(after([2, 0], setting({ friction: 0 })), [2, 0], 0.01);
  near(Math.abs(after([0, 0], setting({ surfaceSpeed: 1 })).x), 1, 0.01);
  near(after([0, -8], setting({ restitution: 1 })), [0, 3], 0.4);
  for (const verdict of ["ignore", "ignoreUntilParted"]) {
    const pass = (contact) => contact[verdict]();
    near(after([0, 0], pass), [0, -5], 0.01);
  }
});

test("a hook is told what it cannot ask", () => {
  const { world, ground } = onFloor({ preSolve: true, userData: 5 });
  const ball = world.addBody({ position: [3, 0.4], velocity: [1, 0], shape: { circle: 0.5, userData: 6 } });
  const seen = [];
  world.step(DT, (contact) => seen.push(contact));
  const who = { bodies: [ground, ball], shapes: [...ground.shapes, ...ball.shapes], userData: [5, 6] };
  const motion = { positions: [ground.position, [3, 0.4]], velocities: [{ x: 0 }, { x: 1 }] };
  near(seen, [{ ...who, ...motion, normal: [0, 1], penetration: 0.1, point: { x: 3 }, friction: 0.6 }]);
});

test("a character walks up a step, stops at a wall, and drops through a ledge", () => {
  const { world, ground } = onFloor({ oneWay: [0, 1] });
  const step = world.addBody({ type: "static", position: [7, 0], shape: { box: [10, 0.6] } });
  const wall = world.addBody({ type: "static", position: [6, 2], shape: { box: [2, 4] } });
  const hero = world.addCharacter({ position: [0, 1.1], shape: { box: [1, 2] } }, { skin: 0.02 });
  const walk = (speed) =>
    Array.from({ length: 120 }, () => {
      const movement = hero.move([speed * DT, -3 * DT], DT);
      world.step(DT);
      return movement;
    }).at(-1);

  const stopped = walk(4);
  near(stopped, { position: [4.48, 1.32], velocity: [4, 0], crushed: false, hitCeiling: false }, 0.005);
  near(stopped.ground, { body: step, normal: [0, 1], firm: true });
  assert.ok(stopped.hits.some(({ body }) => body === wall));
  assert.equal(hero.drop(), false);

  walk(-4);
  assert.equal(hero.ground.body, ground);
  assert.equal(hero.drop(), true);
  assert.ok(walk(0).position.y < -4);
  near(world.characters, [hero]);
  assert.equal(wall.character, null);
});

test("a character has the options that it was given", () => {
  const { world } = onFloor();
  const options = { up: [0, -1], skin: 0.02, maxClimb: 0.5, minSlide: 0.75, stepHeight: 0.25, snap: 0.125, mass: 3 };
  const hero = world.addCharacter({ shape: CRATE }, options);
  near(hero.options, options);
  refused(() => hero.configure({ mass: 5, skin: -1 }), "invalid-value", /skin/);
  hero.configure({ snap: 1, stepHeight: null });
  near(hero.options, { ...options, snap: 1, stepHeight: null });
});

test("a sensor is solid only if its collision filter was given", () => {
  for (const filter of [{}, { collision: [1, 0xffff_ffff] }]) {
    const { world, ground } = onFloor({ sensor: true, filter });
    const [lid] = ground.shapes;
    lid.filter = { ...lid.filter, sensor: [1, 2] };
    assert.deepEqual(lid.filter.collision, [1, 0xffff_ffff]);
    const ball = world.addBody({ position: [0, 1], shape: { circle: 0.5 } });
    run(world, 60);
    assert.equal(ball.position.y > 0, "collision" in filter);
  }
});
