// A light arm and a chain that swing a ball of a thousand times a link's mass. Nothing in it is tuned to keep them from stretching.

import { type Body, type Joint, World } from "skerry2d";
import type { Demo, Move } from "../demo.js";

const ARM = 6;
const LINKS = 12;
const LINK = 0.35;
const BALL = 0.7;
/** In radians a second, and in newton metres. */
const TURN_SPEED = 0.5;
const TORQUE = 1e6;

/** Returns the arm, and the hinge that turns it. */
function addArm(world: World, parent: Body, x: number, y: number, angle: number): { arm: Body; hinge: Joint } {
  const shape = { box: [ARM, 0.3], offset: [ARM / 2, 0] } as const;
  const arm = world.addBody({ position: [x, y], angle, mass: 40, shape });
  const hinge = world.addJoint({ type: "revolute", a: parent, b: arm, at: [x, y], limits: [-1, 1] });
  return { arm, hinge };
}

function hangBall(world: World, from: Body): void {
  const { x, y } = from.worldPoint([ARM, 0]);
  let last = from;
  for (let link = 0; link <= LINKS; link++) {
    const top = y - link * LINK;
    const next =
      link < LINKS
        ? world.addBody({ position: [x, top - LINK / 2], mass: 1, shape: { box: [0.12, LINK] } })
        : world.addBody({ position: [x, top - BALL], mass: 1000, shape: { circle: BALL } });
    world.addJoint({ type: "revolute", a: last, b: next, at: [x, top] });
    last = next;
  }
}

export function crane(): Demo {
  const world = new World();
  const base = world.addBody({
    type: "static",
    shapes: [
      { box: [80, 1], offset: [0, -0.5] },
      { box: [1.2, 3], offset: [-6, 1.5] },
    ],
  });
  const boom = addArm(world, base, -6, 3, 1.1);
  const elbow = boom.arm.worldPoint([ARM, 0]);
  const jib = addArm(world, boom.arm, elbow.x, elbow.y, -0.2);
  hangBall(world, jib.arm);
  for (let crate = 0; crate < 21; crate++) {
    world.addBody({
      position: [4.5 + 0.85 * (crate % 3), 0.4 + 0.8 * Math.floor(crate / 3)],
      mass: 30,
      shape: { box: [0.8, 0.8] },
    });
  }

  function play(held: ReadonlySet<Move>): void {
    const motor = (up: Move, down: Move): Joint["motor"] => ({
      speed: TURN_SPEED * (Number(held.has(up)) - Number(held.has(down))),
      maxForce: TORQUE,
    });
    boom.hinge.motor = motor("left", "right");
    jib.hinge.motor = motor("jump", "drop");
  }

  return {
    world,
    dt: 1 / 60,
    dropSize: 0.8,
    hint: "Left and Right turn the boom, and Up and Down the jib. The ball weighs a tonne, and each link a kilogram.",
    view: { min: [-9, -2], max: [10, 13] },
    game: { memory: { verticalSpeed: 0 }, play },
  };
}
