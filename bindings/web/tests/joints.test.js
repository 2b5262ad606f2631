import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "skerry2d";
import { near, refused, run } from "./support.js";

/** A fixed post at the origin, and a weight of 2 kg that is 3 m below it. */
function postAndWeight() {
  const world = new World();
  const a = world.addBody({ type: "static" });
  return { world, a, b: world.addBody({ position: [0, -3], shape: { box: [1, 1] }, mass: 2 }) };
}

test("every type of joint that can hold a weight bears it", () => {
  const wheels = [
    [0, 5],
    [0, 4],
  ];
  const types = ({ a, b }) => [
    { type: "revolute", a, b },
    { type: "prismatic", a, b, axis: [1, 0] },
    { type: "distance", a, b },
    { type: "weld", a, b },
    { type: "wheel", a, b, axis: [1, 0] },
    { type: "pulley", a, b, wheels, ratio: 2 },
    { type: "motor", a, b, velocity: [0, 0], maxForce: 100 },
    { type: "target", body: b, target: [0, -3] },
    { type: "axisLock", body: b, axis: [0, 1] },
  ];
  for (const place of types({}).keys()) {
    const { world, a, b } = postAndWeight();
    const definition = types({ a, b })[place];
    const joint = world.addJoint(definition);
    run(world, 120);
    const { a: _a, b: _b, body, ...rest } = definition;
    near(joint, { ...rest, force: [0, 20], bodies: [body ?? a, b] }, 0.1, definition.type);
    near(b.joints, [joint]);
  }
});

test("a gear turns its first body by the ratio", () => {
  const world = new World({ gravity: [0, 0] });
  const [a, b] = [0, 5].map((x) => world.addBody({ position: [x, 0], shape: { circle: 1 }, angularVelocity: x }));
  world.addJoint({ type: "gear", a, b, ratio: -3 });
  run(world, 30);
  near(a.angularVelocity, -3 * b.angularVelocity, 1e-3);
  assert.notEqual(b.angularVelocity, 0);
});

test("a joint has the options that it was given, or was configured with", () => {
  const { world, a, b } = postAndWeight();
  const options = {
    anchors: [
      [1, 2],
      [3, 4],
    ],
    limits: [-0.5, 0.75],
    motor: { speed: 5, maxForce: 6 },
    spring: { hertz: 7, dampingRatio: 0.25 },
    rest: 0.125,
    referenceAngle: 0.375,
    breakForce: 8,
    breakTorque: 9,
    breakError: 10,
    interact: true,
    enabled: false,
    compound: world.addCompound(),
    userData: 11,
  };
  near(world.addJoint({ type: "revolute", a, b, ...options }), options);
  const joint = world.addJoint({ type: "revolute", a, b });
  joint.configure(options);
  near(joint, options);
  refused(() => joint.configure({ rest: 0, limits: [1, -1] }), "invalid-value", /limit/);
  refused(() => joint.configure({ limits: null }), "invalid-value", /takes nothing away/);
  near(joint, options);

  const nothing = { limits: null, motor: null, spring: null, compound: null };
  Object.assign(joint, nothing).makeUnbreakable();
  near(joint, { ...nothing, breakForce: null, breakTorque: null, breakError: null, axis: null, target: null });
});

test("a motor turns a hinge to its limit", () => {
  const { world, a, b } = postAndWeight();
  const hinge = world.addJoint({ type: "revolute", a, b, at: [0, -3], limits: [0, 1] });
  hinge.motor = { speed: 1, maxForce: 50 };
  run(world, 30);
  near(hinge.coordinate, 0.5, 0.01);
  run(world, 60);
  near(hinge.coordinate, 1, 0.01);
  for (const anchor of hinge.worldAnchors) near(anchor, [0, -3], 0.01);
});

test("a joint that is overloaded breaks, and says whose it was", () => {
  const { world, a, b } = postAndWeight();
  const joint = world.addJoint({ type: "distance", a, b, breakForce: 19, userData: 42 });
  near(run(world, 30), [{ type: "jointBroke", joint, userData: 42, bodies: [a, b] }]);
  near(world, { jointCount: 0, joints: [] });
});

test("several steps in one call hold a force, gather their events, and leave a joint's speed to read", () => {
  const world = new World();
  const ground = world.addBody({ type: "static", position: [0, -0.5], shape: { box: [40, 1] } });
  const ball = world.addBody({ position: [0, 1], shape: { circle: 0.5 } });
  const wheel = world.addBody({ position: [9, 9], mass: 4, shape: { circle: 1 } });
  const axle = world.addJoint({ type: "revolute", a: ground, b: wheel, at: [9, 9] });
  wheel.applyTorque(3);
  world.stepMany(1 / 60, 60);
  assert.ok(Math.abs(axle.speed - 1.5) < 1e-4);
  assert.ok(world.events.some(({ type }) => type === "hit"));
  assert.deepEqual([ball.isTouching(), ball.isTouching(ground), ball.isTouching(wheel)], [true, true, false]);
  assert.throws(() => world.stepMany(1 / 60, -1), { code: "invalid-value" });
});
