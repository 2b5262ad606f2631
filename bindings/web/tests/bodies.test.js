// Bodies, shapes and settings: every option reaches the engine, and comes back under its own name.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FixedStep, World } from "skerry2d";
import { DT, near, onFloor, refused, run } from "./support.js";

const BALL = { circle: 0.5 };
const TRIANGLE = [
  [0, 0],
  [2, 0],
  [0, 1],
];

/** Each option alone, all together, and set later. The values all differ, so two that were swapped would show. */
function checkOptions(options, add) {
  near(add(options), options);
  for (const [key, value] of Object.entries(options)) {
    near(add({ [key]: value })[key], value, 1e-5, key);
    near(Object.assign(add({}), { [key]: value })[key], value, 1e-5, key);
  }
}

test("a body has the options that it was given", () => {
  const world = new World();
  const add = (options) => world.addBody({ shape: BALL, ...options });
  const motion = { position: [1e9 + 0.25, 2], angle: 7, velocity: [3, 4], angularVelocity: 5 };
  const rates = { linearDamping: 0.25, angularDamping: 0.5, gravityScale: 6, mass: 8, boost: 9 };
  checkOptions({ ...motion, ...rates, group: world.addGroup(), compound: world.addCompound(), userData: 2 ** 52 }, add);
  const flags = { fixedRotation: true, fixedPosition: true, bullet: true, canSleep: false, enabled: false };
  for (const [key, value] of Object.entries(flags)) {
    checkOptions({ [key]: value }, add);
    for (const other of Object.keys(flags)) assert.equal(add({ [key]: value })[other] === flags[other], other === key);
  }
  for (const type of ["static", "kinematic", "dynamic"]) checkOptions({ type }, add);
  checkOptions({ massProperties: { mass: 2, center: [3, 4], inertia: 5 } }, add);
  assert.equal(add({ asleep: true }).asleep, true);
});

test("a shape has the options that it was given", () => {
  const world = new World();
  const add = (options) => world.addBody().addShape({ ...BALL, ...options });
  const filter = { collision: [2, 3], sensor: [4, 5], fluid: [6, 2 ** 32 - 1] };
  const others = { oneWay: [0, -1], preSolve: true, group: world.addGroup(), userData: 7 };
  checkOptions({ density: 3, friction: 0.25, restitution: 0.75, filter, ...others }, add);
  checkOptions({ sensor: true }, add);
  checkOptions({ fluid: { density: 2, viscosity: 3, gravity: [4, 5] } }, add);
  assert.deepEqual(add({ filter: { collision: [1 << 31, ~1] } }).filter.collision, [2 ** 31, 2 ** 32 - 2]);

  const material = { rollingResistance: 0.125, surfaceSpeed: 2, frictionRule: "min", restitutionRule: "average" };
  const shape = add(material);
  shape.material = { friction: 1, frictionRule: null };
  near(shape.material, { ...material, friction: 1, frictionRule: null });
});

test("every outline has its area, and its geometry makes the same shape again", () => {
  const body = new World().addBody({ type: "static" });
  const outlines = [
    [{ circle: 2, offset: [1, 3] }, 4 * Math.PI],
    [{ box: [2, 3], angle: 1 }, 6],
    [{ capsule: TRIANGLE.slice(0, 2), radius: 0.5 }, 2 + Math.PI / 4],
    [{ segment: TRIANGLE.slice(0, 2) }, 0],
    [{ polygon: TRIANGLE }, 1],
    [{ chain: TRIANGLE }, 0],
    [{ closedChain: TRIANGLE }, 0],
  ];
  for (const [outline, area] of outlines) {
    const shape = body.addShape(outline);
    const { geometry, aabb } = shape;
    near(shape.area, area);
    assert.ok(Object.keys(outline)[0].replace("box", "polygon") in geometry);
    const again = shape.replace(geometry);
    near(again, { geometry, aabb, body });
    assert.equal(shape.exists, false);
  }
  assert.equal(body.shapes.length, outlines.length);
});

test("a world has the settings that it was given", () => {
  const counts = { substeps: 6, maxBoost: 8, pairBudget: [1000, 9], sleep: false, gravity: [1, 2] };
  const speeds = { hitSpeed: 3, maxSpeed: 400, maxPushSpeed: 5, minBounceSpeed: 1.5, sleepSpeed: 0.25 };
  const springs = { contactHertz: 20, contactDamping: 7, jointHertz: 50, jointDamping: 0.75 };
  const tuning = { ...counts, ...speeds, ...springs, maxStrain: 0.125, sleepTime: 2.5 };
  const settings = { ...tuning, unitsPerMeter: 32, rollback: true };
  near(new World(settings).settings, settings);
  assert.equal(Object.keys(new World().settings).length, Object.keys(settings).length);

  const world = new World();
  refused(() => world.configure({ gravity: [5, 5], substeps: 0 }), "invalid-value", /substeps/);
  near(world.gravity, [0, -10]);
  world.configure(tuning);
  near(world.settings, tuning);
});

test("forces and impulses change a body's momentum as Newton says", () => {
  const world = new World({ gravity: [0, 0] });
  const cases = [
    [(body) => body.applyImpulse([4, 0]), [2, 0, 0]],
    [(body) => body.applyImpulse([0, 4], [1, 0]), [0, 2, 1]],
    [(body) => body.applyAngularImpulse(8), [0, 0, 2]],
    [(body) => body.applyForce([120, 0]), [1, 0, 0]],
    [(body) => body.applyForce([0, 120], [2, 0]), [0, 1, 1]],
    [(body) => body.applyForceWithoutWaking([0, 240]), [0, 2, 0]],
    [(body) => body.applyTorque(240), [0, 0, 1]],
    [(body) => world.applyForces([body], [120, 240, 720]), [1, 2, 3]],
    [(body) => world.setVelocities([body], new Float32Array([4, 5, 6])), [4, 5, 6]],
  ];
  for (const [push, velocities] of cases) {
    const body = world.addBody({ massProperties: { mass: 2, center: [0, 0], inertia: 4 } });
    push(body);
    world.step(DT);
    near(world.velocities([body]), velocities);
  }
});

test("a body's frame turns with it", () => {
  const body = new World().addBody({ shape: { circle: 1, offset: [2, 0] } });
  body.setPose([10, 0], Math.PI / 2);
  body.angularVelocity = 3;
  near(body, { centerOfMass: [10, 2], aabb: { min: [9, 1], max: [11, 3] } });
  near(body.worldPoint([1, 0]), [10, 1]);
  near(body.localPoint({ x: 10, y: 1 }), [1, 0]);
  near(body.velocityAt([11, 2]), [0, 3]);
});

test("a kinematic body reaches its target pose, and is drawn on the way there", () => {
  const world = new World();
  const lift = world.addBody({ type: "kinematic", shape: BALL });
  lift.setTargetPose([2, 4], 0.5, DT);
  world.step(DT);
  near(world.poses(), [2, 4, 0.5], 1e-3);
  near(world.poses([lift], 0.25), [0.5, 1, 0.125], 1e-3);
  near(world.movedBodies, [lift]);
  world.setPoses([lift], [7, 8, 9]);
  near(lift, { position: [7, 8], angle: 9 });
});

test("a group keeps its members apart, and a compound moves and goes as one", () => {
  const { world, ground } = onFloor();
  const family = world.addGroup({ ignore: true });
  const whole = world.addCompound();
  const part = world.addCompound({ parent: whole, group: world.addGroup({ parent: family }) });
  const ghost = world.addBody({ position: [1, 1], shape: BALL, compound: part });
  ground.group = family;
  whole.move([2, 0], Math.PI, [0, 1]);
  near(ghost.position, [1, 1]);
  run(world, 60);
  assert.ok(ghost.position.y < -3);
  near(whole, { bodies: [ghost], parent: null });
  near(part.group, { parent: family, ignore: false });
  whole.remove();
  near(world, { bodies: [ground], compounds: [] });
  assert.equal(world.groups.length, 2);
});

test("a fixed step carries the time that is left over, and drops what it cannot catch up", () => {
  const clock = new FixedStep(0.25, 3);
  near([clock.advance(0.625), clock.fraction], [2, 0.5]);
  near([clock.advance(0.125), clock.fraction], [1, 0]);
  assert.equal(clock.advance(100), 3);
  assert.equal(clock.advance(0), 0);
  // The first frame of a browser may be stamped before the moment at which it was asked for.
  near([clock.advance(0.125), clock.advance(-0.002), clock.fraction], [0, 0, 0.5]);
});
