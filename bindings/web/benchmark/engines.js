// A scene file in each engine. The peers are given what `tumbler` and `many_pyramids` use: boxes, segments and motors,
// with the same friction, substeps and sleep.

/**
 * @typedef {[number, number]} Point
 * @typedef {{ box?: Point, segment?: [Point, Point], offset?: Point, density?: number }} ShapeRecord
 * @typedef {{ type?: string, position: Point, shapes: ShapeRecord[] }} BodyRecord
 * @typedef {{ a: number, b: number, anchor_a: Point, anchor_b: Point, motor: { speed: number, max_force: number } }} Hinge
 * @typedef {{ steps: number, sleep?: boolean, bodies: BodyRecord[], joints?: Hinge[] }} Scene
 * @typedef {{ step: () => void, heights: () => number[], hash?: () => string }} Run
 */

const DT = 1 / 60;
const SUBSTEPS = 4;
const FRICTION = 0.6;
/** Rapier's motor is a damper. One this stiff holds its speed as the other engines' motors do. */
const MOTOR_DAMPING = 1e4;

/** @type {(text: string) => Promise<Run>} */
async function skerry(text) {
  const { init, World } = await import("skerry2d");
  await init();
  const world = World.fromScene(text);
  return {
    step: () => world.step(DT),
    heights: () => world.bodies.map((body) => body.position.y),
    hash: () => world.stateHash(),
  };
}

/** @type {(text: string) => Promise<Run>} */
async function box2d(text) {
  /** @type {Scene} */
  const scene = JSON.parse(text);
  // Under Node this is its build with SIMD.
  const b2 = await (await import("box2d3-wasm")).default();
  const vector = (/** @type {Point} */ [x, y]) => new b2.b2Vec2(x, y);
  const settings = b2.b2DefaultWorldDef();
  settings.gravity = vector([0, -10]);
  settings.enableSleep = scene.sleep ?? true;
  const world = b2.b2CreateWorld(settings);
  const bodies = scene.bodies.map(({ type, position, shapes }) => {
    const definition = b2.b2DefaultBodyDef();
    definition.type = type === "static" ? b2.b2BodyType.b2_staticBody : b2.b2BodyType.b2_dynamicBody;
    definition.position = vector(position);
    const body = b2.b2CreateBody(world, definition);
    for (const { box, segment, offset, density } of shapes) {
      const options = b2.b2DefaultShapeDef();
      options.density = density ?? 1;
      if (box) {
        const polygon = b2.b2MakeOffsetBox(box[0] / 2, box[1] / 2, vector(offset ?? [0, 0]), b2.b2Rot_identity);
        b2.b2CreatePolygonShape(body, options, polygon);
      } else if (segment) {
        const line = new b2.b2Segment();
        line.point1 = vector(segment[0]);
        line.point2 = vector(segment[1]);
        b2.b2CreateSegmentShape(body, options, line);
      }
    }
    return body;
  });
  for (const hinge of scene.joints ?? []) {
    const definition = b2.b2DefaultRevoluteJointDef();
    Object.assign(definition.base, { bodyIdA: bodies[hinge.a], bodyIdB: bodies[hinge.b] });
    definition.base.localFrameA.p = vector(hinge.anchor_a);
    definition.base.localFrameB.p = vector(hinge.anchor_b);
    definition.enableMotor = true;
    definition.motorSpeed = hinge.motor.speed;
    definition.maxMotorTorque = hinge.motor.max_force;
    b2.b2CreateRevoluteJoint(world, definition);
  }
  return {
    step: () => b2.b2World_Step(world, DT, SUBSTEPS),
    heights: () => bodies.map((body) => b2.b2Body_GetPosition(body).y),
  };
}

/** @type {(name: string, text: string) => Promise<Run>} */
async function rapier(name, text) {
  /** @type {Scene} */
  const scene = JSON.parse(text);
  /** @type {typeof import("@dimforge/rapier2d-compat").default} */
  const R = (await import(name)).default;
  await R.init();
  const vector = (/** @type {Point} */ [x, y]) => ({ x, y });
  const world = new R.World(vector([0, -10]));
  world.timestep = DT;
  world.numSolverIterations = SUBSTEPS;
  const bodies = scene.bodies.map(({ type, position, shapes }) => {
    const definition = type === "static" ? R.RigidBodyDesc.fixed() : R.RigidBodyDesc.dynamic();
    const body = world.createRigidBody(definition.setTranslation(...position).setCanSleep(scene.sleep ?? true));
    for (const { box, segment = [], offset, density } of shapes) {
      const [start = { x: 0, y: 0 }, end = start] = segment.map(vector);
      const collider = box ? R.ColliderDesc.cuboid(box[0] / 2, box[1] / 2) : R.ColliderDesc.segment(start, end);
      collider.setTranslation(...(offset ?? [0, 0]));
      world.createCollider(collider.setDensity(density ?? 1).setFriction(FRICTION), body);
    }
    return body;
  });
  for (const hinge of scene.joints ?? []) {
    const definition = R.JointData.revolute(vector(hinge.anchor_a), vector(hinge.anchor_b));
    const [a, b] = [bodies[hinge.a], bodies[hinge.b]];
    const joint = a && b && world.createImpulseJoint(definition, a, b, true);
    if (joint instanceof R.RevoluteImpulseJoint) joint.configureMotorVelocity(hinge.motor.speed, MOTOR_DAMPING);
  }
  return { step: () => world.step(), heights: () => bodies.map((body) => body.translation().y) };
}

/** The newest Rapier, and the newest that is built with SIMD. */
const RAPIERS = ["@dimforge/rapier2d-compat", "@dimforge/rapier2d-simd-compat"];

/** @type {Record<string, (text: string) => Promise<Run>>} By the names of their packages. */
export const ENGINES = {
  skerry2d: skerry,
  "box2d3-wasm": box2d,
  ...Object.fromEntries(RAPIERS.map((name) => [name, rapier.bind(null, name)])),
};
