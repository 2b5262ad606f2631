// Ground that blasts carve, with falling pieces, a buggy and a dynamic character.

import { terrain, type Vec2, World } from "skerry2d";
import type { Demo, Move } from "../demo.js";

const DT = 1 / 60;
const GRAVITY = 15;
const RUN_SPEED = 5;
const JUMP_SPEED = 8;
const CRATER = 1.5;
/** In kilograms to a square metre. */
const ROCK = 200;
/** A piece of more square metres than this stays where it is when it is cut off. */
const LARGEST_LOOSE = 60;
const COLUMNS = 161;
const ROWS = 61;
const SPACING = 0.5;

/** Above zero in the rock: hills, less some caves, with a wall at each end. */
function depth(x: number, y: number): number {
  const hills = 16 + 2 * Math.sin(0.2 * x) + 0.6 * Math.sin(0.7 * x) - y;
  const caves = 3 * (0.6 - Math.sin(0.35 * x + 1) * Math.sin(0.6 * y));
  const walls = Math.abs(x - 40) - 37;
  return Math.max(Math.min(hills, Math.max(caves, y - 12, 1 - y)), walls);
}

function addGround(world: World): void {
  const at = (cell: number): number => depth((cell % COLUMNS) * SPACING, Math.floor(cell / COLUMNS) * SPACING);
  const values = Array.from({ length: COLUMNS * ROWS }, (_, cell) => at(cell));
  const outlines = terrain.outlinesOfField({ values, columns: COLUMNS, spacing: [SPACING, SPACING], tolerance: 0.03 });
  world.addBody({ type: "static", shape: { outlines } });
}

/** Returns what sets its speed, in metres a second. */
function addBuggy(world: World, x: number, y: number): (speed: number) => void {
  const chassis = world.addBody({ position: [x, y], shape: { box: [2.4, 0.5], density: 100 } });
  const axles = [-1, 1].map((side) => {
    const at = [x + side, y - 0.4] as const;
    const wheel = world.addBody({ position: at, shape: { circle: 0.5, density: 30, friction: 1.5 } });
    return world.addJoint({
      type: "wheel",
      a: chassis,
      b: wheel,
      axis: [0, 1],
      at,
      spring: { hertz: 4, dampingRatio: 0.7 },
    });
  });
  return (speed) => {
    for (const axle of axles) axle.motor = { speed: -2 * speed, maxForce: 800 };
  };
}

export function dig(): Demo {
  const world = new World({ gravity: [0, -GRAVITY] });
  addGround(world);
  const drive = addBuggy(world, 47, 19);
  const figure = {
    capsule: [
      [0, 0.35],
      [0, 1.25],
    ],
    radius: 0.35,
  } as const;
  const hero = world.addCharacter(
    { type: "dynamic", position: [40, 19], shape: figure },
    { mass: 70, stepHeight: 0.4 },
  );

  function blast(position: Vec2): void {
    const brush = { shape: { circle: CRATER }, position };
    for (const shape of world.overlapShape(brush)) {
      // Only the ground and its pieces are of rock.
      if (shape.body.type !== "static" && shape.density !== ROCK) continue;
      const { body } = shape;
      const { loose, removed } = shape.carve(brush, LARGEST_LOOSE);
      for (const outlines of loose) {
        world.addBody({ position: body.position, angle: body.angle, shape: { outlines, density: ROCK } });
      }
      if (removed) body.remove();
    }
    world.explode({ center: position, radius: CRATER, falloff: 2, impulse: 400 });
  }

  function play(held: ReadonlySet<Move>): void {
    drive(Math.floor(world.stepCount / 300) % 2 === 0 ? 3 : -3);
    if (held.has("drop") && world.stepCount % 15 === 0)
      blast({ x: hero.body.position.x, y: hero.body.position.y - 1.4 });
    const run = RUN_SPEED * (Number(held.has("right")) - Number(held.has("left")));
    hero.move([run * DT, hero.ground && held.has("jump") ? JUMP_SPEED * DT : 0], DT);
  }

  return {
    world,
    dt: DT,
    dropSize: 0.6,
    hint: "Tap anywhere to blast it. Run and jump with the arrow keys or the buttons. Down blasts the ground underfoot.",
    view: { min: [28, 9], max: [52, 27] },
    tap: blast,
    game: { memory: { verticalSpeed: 0 }, play, focus: () => hero.body.position },
  };
}
