// A character with steps, a slope, crates, one-way ledges, a rope bridge and a lift.

import { type Body, type ShapeDef, World } from "skerry2d";
import type { Demo, Move } from "../demo.js";

const DT = 1 / 60;
const GRAVITY = 25;
const RUN_SPEED = 6;
const JUMP_SPEED = 11;
/** The lift rises for this many steps, and sinks for as many. */
const LIFT_STEPS = 180;

const LEVEL: ShapeDef[] = [
  { box: [70, 2], offset: [23, -1] },
  { box: [1, 14], offset: [-11.5, 7] },
  { box: [1, 14], offset: [57.5, 7] },
  ...[1, 2, 3].map((step): ShapeDef => ({ box: [9 - 2 * step, 0.25], offset: [-6.5 - step, 0.25 * step - 0.125] })),
  ...[1, 2].map((floor): ShapeDef => ({ box: [4, 0.15], offset: [5 * floor - 2, 2 * floor], oneWay: [0, 1] })),
  {
    polygon: [
      [13, 0],
      [22, 0],
      [22, 3],
      [19, 3],
    ],
  },
  {
    polygon: [
      [32, 0],
      [40, 0],
      [35, 3],
      [32, 3],
    ],
  },
  { box: [10, 2.2], offset: [27, 1.1], fluid: { density: 2 } },
  { box: [8, 0.4], offset: [53, 6] },
];

function addBridge(world: World, ground: Body): void {
  let last = ground;
  for (let plank = 0; plank < 10; plank++) {
    const next = world.addBody({ position: [22.5 + plank, 2.9], shape: { box: [0.95, 0.2], density: 20 } });
    world.addJoint({ type: "revolute", a: last, b: next, at: [22 + plank, 2.9] });
    last = next;
  }
  world.addJoint({ type: "revolute", a: last, b: ground, at: [32, 2.9] });
}

export function platformer(): Demo {
  const world = new World({ gravity: [0, -GRAVITY] });
  addBridge(world, world.addBody({ type: "static", shapes: LEVEL }));
  for (let crate = 0; crate < 6; crate++) {
    world.addBody({ position: [6 + 1.5 * (crate % 2), 0.4 + 0.8 * (crate >> 1)], shape: { box: [0.8, 0.8] } });
  }
  world.addBody({ position: [53, 7], shape: { circle: 0.8, restitution: 0.6 } });
  const lift = world.addBody({ type: "kinematic", position: [47, 0], shape: { box: [3, 0.4] } });
  const hero = world.addCharacter(
    {
      position: [0, 0.1],
      shape: {
        capsule: [
          [0, 0.35],
          [0, 1.25],
        ],
        radius: 0.35,
      },
    },
    { stepHeight: 0.35, mass: 5 },
  );
  const memory = { verticalSpeed: 0 };

  function play(held: ReadonlySet<Move>): void {
    lift.velocity = [0, world.stepCount % (2 * LIFT_STEPS) < LIFT_STEPS ? 2 : -2];
    if (hero.ground && held.has("jump")) memory.verticalSpeed = JUMP_SPEED;
    if (held.has("drop")) hero.drop();
    const run = RUN_SPEED * (Number(held.has("right")) - Number(held.has("left")));
    const rise = memory.verticalSpeed - GRAVITY * DT;
    memory.verticalSpeed = hero.move([run * DT, rise * DT], DT).velocity.y;
  }

  return {
    world,
    dt: DT,
    dropSize: 0.6,
    hint: "Run and jump with the arrow keys or the buttons. Down drops through a ledge.",
    view: { min: [-8, -3], max: [8, 9] },
    game: { memory, play, focus: () => hero.body.position },
  };
}
