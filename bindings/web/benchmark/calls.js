// `calls.js ENGINE` times the calls that a game makes for each of 1,000 sprites, and then a whole frame. It prints JSON.
// Run it with a young generation so large that no collection falls within a measurement.

import { performance } from "node:perf_hooks";

const SPRITES = 1000;
const JOINTS = 100;
const DT = 1 / 60;
const PASSES = 20;
const FRAMES = 600;

/** @typedef {{ x: number, y: number, angle: number }} Sprite */
/** @typedef {{ step: () => void, calls: Record<string, (index: number) => void> }} Game */

/** @type {Sprite[]} */
const sprites = Array.from({ length: SPRITES }, () => ({ x: 0.5, y: 0.5, angle: 0.5 }));
const push = { x: 0.25, y: 0.5 };
/** @type {(index: number) => { x: number, y: number }} */
const placeOf = (index) => ({ x: 1.1 * (index % 50) - 27 + 0.01 * (index % 7), y: 1 + 1.1 * Math.floor(index / 50) });
/** @type {(index: number) => { x: number, y: number }} */
const hubOf = (index) => ({ x: 3 * index, y: -50 });
/** @type {[number, number, number, number][]} The middle and the half extents of the floor and the walls. */
const WALLS = [
  [0, -1, 30, 1],
  [-30, 20, 1, 20],
  [30, 20, 1, 20],
];

/**
 * @template T
 * @param {T[]} items
 * @param {number} index
 */
function at(items, index) {
  return /** @type {T} */ (items[index]);
}

/** @type {(index: number, position: { x: number, y: number }, angle: number) => void} */
function place(index, { x, y }, angle) {
  const sprite = at(sprites, index);
  sprite.x = x;
  sprite.y = y;
  sprite.angle = angle;
}

/** @type {() => Promise<Game>} */
async function skerry() {
  const { init, World } = await import("skerry2d");
  await init();
  const world = new World({ sleep: false });
  const shapes = WALLS.map(([x, y, width, height]) => ({ box: [2 * width, 2 * height], offset: [x, y] }));
  const ground = world.addBody({ type: "static", shapes });
  const bodies = sprites.map((_, k) =>
    world.addBody({ position: placeOf(k), shape: k % 2 ? { circle: 0.5 } : { box: [1, 1] } }),
  );
  const joints = Array.from({ length: JOINTS }, (_, k) => {
    const b = world.addBody({ position: hubOf(k), shape: { circle: 0.5 } });
    return world.addJoint({ type: "revolute", a: ground, b, at: hubOf(k) });
  });
  return {
    step: () => world.step(DT),
    calls: {
      "read a pose": (k) => place(k, at(bodies, k).position, at(bodies, k).angle),
      "read a velocity": (k) => place(k, at(bodies, k).velocity, 0.5),
      "set a velocity": (k) => {
        at(bodies, k).velocity = push;
      },
      "apply a force": (k) => at(bodies, k).applyForce(push),
      "set a motor": (k) => at(joints, k % JOINTS).setMotor(1 + k, 100),
    },
  };
}

/** @type {() => Promise<Game>} */
async function rapier() {
  const R = (await import("@dimforge/rapier2d-compat")).default;
  await R.init();
  const world = new R.World({ x: 0, y: -10 });
  const ground = world.createRigidBody(R.RigidBodyDesc.fixed());
  for (const [x, y, width, height] of WALLS)
    world.createCollider(R.ColliderDesc.cuboid(width, height).setTranslation(x, y), ground);
  /** @type {(position: { x: number, y: number }, isRound: boolean) => import("@dimforge/rapier2d-compat").RigidBody} */
  const add = ({ x, y }, isRound) => {
    const body = world.createRigidBody(R.RigidBodyDesc.dynamic().setTranslation(x, y).setCanSleep(false));
    world.createCollider((isRound ? R.ColliderDesc.ball(0.5) : R.ColliderDesc.cuboid(0.5, 0.5)).setFriction(0.6), body);
    return body;
  };
  const bodies = sprites.map((_, k) => add(placeOf(k), k % 2 === 1));
  const joints = Array.from({ length: JOINTS }, (_, k) => {
    const joint = world.createImpulseJoint(
      R.JointData.revolute(hubOf(k), { x: 0, y: 0 }),
      ground,
      add(hubOf(k), true),
      true,
    );
    return /** @type {import("@dimforge/rapier2d-compat").RevoluteImpulseJoint} */ (joint);
  });
  return {
    step: () => world.step(),
    calls: {
      "read a pose": (k) => place(k, at(bodies, k).translation(), at(bodies, k).rotation()),
      "read a velocity": (k) => place(k, at(bodies, k).linvel(), 0.5),
      "set a velocity": (k) => at(bodies, k).setLinvel(push, true),
      "apply a force": (k) => at(bodies, k).addForce(push, true),
      "set a motor": (k) => at(joints, k % JOINTS).configureMotorVelocity(1 + k, 100),
    },
  };
}

/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** @type {(call: (index: number) => void) => { ns: number, bytes: number }} */
function measure(call) {
  const trials = Array.from({ length: 75 }, () => {
    const heap = process.memoryUsage().heapUsed;
    const start = performance.now();
    for (let pass = 0; pass < PASSES; pass++) for (let k = 0; k < SPRITES; k++) call(k);
    const ms = performance.now() - start;
    return { ns: (1e6 * ms) / (PASSES * SPRITES), bytes: (process.memoryUsage().heapUsed - heap) / (PASSES * SPRITES) };
  });
  return { ns: median(trials.map(({ ns }) => ns)), bytes: median(trials.map(({ bytes }) => bytes)) };
}

const { step, calls } = process.argv[2] === "skerry2d" ? await skerry() : await rapier();
const readPose = /** @type {Game["calls"][string]} */ (calls["read a pose"]);
const start = performance.now();
for (let frame = 0; frame < FRAMES; frame++) {
  step();
  for (let k = 0; k < SPRITES; k++) readPose(k);
}
const frame = { ns: (1e6 * (performance.now() - start)) / FRAMES };
const measured = Object.entries(calls).map(([name, call]) => [name, measure(call)]);
console.log(JSON.stringify({ ...Object.fromEntries(measured), "a whole frame": frame }));
