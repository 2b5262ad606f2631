// The quick calls, the arrays that are filled, and what a predicate or a hook may read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "skerry2d";
import { DT, dice, near, onFloor, refused } from "./support.js";

function hinged() {
  const { world, ground } = onFloor();
  const body = world.addBody({ position: [0, 3], shape: { box: [1, 1] }, userData: 7 });
  return { world, ground, body, joint: world.addJoint({ type: "revolute", a: ground, b: body, at: [0, 4] }) };
}

test("a quick call has the bits of the ordinary one", () => {
  const roll = dice(1);
  const [quick, ordinary] = [hinged(), hinged()];
  for (let step = 0; step < 200; step++) {
    const [x, y, number] = [0, 0, 0].map(() => Math.fround(Math.floor(5 * roll()) * (roll() - 0.5)));
    // A typed array is a vector too, and only the ordinary call takes one.
    for (const [{ world, body, joint }, vector] of [
      [quick, step % 2 ? [x, y] : { x, y }],
      [ordinary, Float64Array.of(x, y)],
    ]) {
      if (step % 7 === 0) body.velocity = vector;
      body.applyForce(vector, step % 3 ? vector : undefined);
      body.applyImpulse(vector, step % 5 ? vector : undefined);
      const motor = { speed: number, maxForce: Math.abs(x) };
      if (world === ordinary.world) joint.configure({ motor });
      else if (step % 2) joint.motor = motor;
      else joint.setMotor(motor.speed, motor.maxForce);
      world.step(DT);
    }
    const { world, body } = quick;
    assert.equal(world.stateHash(), ordinary.world.stateHash());
    assert.deepEqual([body.position.x, body.position.y, body.angle], [...world.poses([body])]);
    assert.deepEqual([body.velocity.x, body.velocity.y, body.angularVelocity], [...world.velocities([body])]);
  }
});

test("a quick call that is refused names its cause", () => {
  const { world, body, joint } = hinged();
  joint.motor = { speed: 1, maxForce: 1 };
  const before = world.snapshot();
  refused(() => body.applyForce([1, 2, 3]), "invalid-value", /force must be \[x, y\]/);
  refused(() => body.applyImpulse([1, 2], [Number.NaN, 0]), "invalid-value", /point/);
  refused(() => body.applyTorque("1"), "invalid-value", /torque must be a number/);
  refused(() => Object.assign(joint, { motor: { speed: 1, maxForce: -1 } }), "invalid-value", /maxForce/);
  refused(() => Object.assign(joint, { motor: { speed: 1, maxForce: 1, sped: 2 } }), "invalid-value", /"sped"/);
  assert.deepEqual(world.snapshot(), before);
});

test("quick calls go on after the module's memory has grown, and within a vector's getter", () => {
  const { body } = hinged();
  const crowd = new World();
  for (let count = 0; count < 30_000; count++) crowd.addBody({ shape: { circle: 1 } });
  const point = {
    x: 0,
    get y() {
      return body.position.y;
    },
  };
  body.applyImpulse([2, 0], point);
  near([body.velocity, body.angularVelocity], [[2, 0], 0]);
  crowd.free();
});

test("an array is filled from its start, or refused if it has no room", () => {
  const { world, body } = hinged();
  world.step(DT);
  const rays = [0, 9, 0, -20, 500, 9, 0, -20];
  const calls = [
    (into) => world.poses(null, 0.5, into),
    (into) => world.velocities([body], into),
    (into) => world.castRays(rays, { exclude: [] }, into),
  ];
  for (const call of calls) {
    const fresh = call();
    for (const Floats of [Float64Array, Float32Array]) {
      const into = new Floats(fresh.length + 1).fill(9);
      assert.equal(call(into), into);
      assert.deepEqual(into, Floats.of(...fresh, 9));
      refused(() => call(new Floats(fresh.length - 1)), "invalid-value", /into must have room for/);
    }
    refused(() => call([]), "invalid-value", /into must be a Float64Array/);
  }
});

test("the indices of a batch of rays give handles", () => {
  const { world, body } = hinged();
  const rows = world.castRays([0, 9, 0, -20, 500, 9, 0, -20]);
  assert.equal(world.byIndex("shape", rows[5]), body.shapes[0]);
  assert.equal(world.byIndex("body", rows[6]), body);
  assert.equal(world.byIndex("body", rows[13]), null);
  body.remove();
  for (const index of [rows[6], 1e9]) assert.equal(world.byIndex("body", index), null);
});

test("a query may exclude several bodies", () => {
  const { world, ground, body } = hinged();
  const first = (exclude) => world.castRay([0, 9], [0, -20], { exclude })?.body;
  assert.ok(first([]) === body && first([body]) === ground && first([ground, body]) === undefined);
  refused(() => first([body, 3]), "invalid-value", /exclude\[1\] must be a body/);
});

test("a predicate reads the world, even an explosion's, and a hook has its bodies' user data", () => {
  const { world, ground, body } = hinged();
  const other = world.addBody({ position: [3, 0.5], shape: { circle: 0.5, preSolve: true }, userData: 8 });
  const predicate = (shape, body) => body.userData !== 7 && shape.friction > 0 && body.position.y < 9;
  assert.equal(world.castRay([0, 9], [0, -20], { predicate }).body, ground);
  const seen = [];
  world.step(DT, (contact) => seen.push(contact.bodyUserData));
  assert.deepEqual(seen, [[0, 8]]);
  const thrown = world.explode({ center: [1, 2], radius: 5, impulse: 1 }, { predicate });
  assert.ok(thrown.length === 1 && thrown[0] === other);
  near(body.velocity, [0, 0]);
});

test("a character's trial changes nothing, a filter holds for one move, and a resize needs room", () => {
  const { world } = onFloor();
  world.addBody({ type: "static", position: [2, 0], shape: { box: [1, 20] }, userData: 7 });
  world.addBody({ type: "static", position: [0, 2], shape: { box: [2, 1] } });
  const hero = world.addCharacter({ position: [0, 0.51], shape: { box: [0.6, 1], friction: 0.25 } });
  const ghostly = { predicate: (_, body) => body.userData !== 7 };
  const before = world.snapshot();
  near(hero.tryMove([5, -0.1], DT).position.x, 1.19);
  near(hero.tryMove([5, -0.1], DT, ghostly).position.x, 5);
  assert.throws(() => hero.move([5, -0.1], DT, { predicate: () => BigInt(0.5) }), RangeError);
  assert.equal(hero.resize({ box: [0.6, 1.8] }), false);
  assert.deepEqual(world.snapshot(), before);
  near(hero.move([5, -0.1], DT, ghostly).position.x, 5);
  near(hero.move([-5, -0.1], DT).position.x, 2.81);
  const [shape] = hero.body.shapes;
  assert.equal(hero.resize({ box: [0.6, 1.8] }), true);
  near([shape.aabb.max.y, shape.friction], [1.81, 0.25]);
});
