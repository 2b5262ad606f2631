// Arguments for the package's calls: plausible ones, and those with one part spoiled.

import { Body, Compound, Group, Shape, World } from "skerry2d";
import { DT } from "./support.js";

const JUNK = [
  ...[undefined, null, true, "", "1", 1n, -1n, Symbol("junk"), () => {}, {}, Object.create(null), [], [1], [[]]],
  ...[0, -0, -1, 0.5, 1e-40, 1e-7, 1e6, 1e15, 1e30, -1e300, 2 ** 32, Number.NaN, Number.POSITIVE_INFINITY],
  ...[new Uint8Array(40), new BigInt64Array(2), new DataView(new ArrayBuffer(8)), new ArrayBuffer(3), Array(2)],
];

/** A copy of `value` with one part, at any depth, replaced by junk. */
export function spoiled(value, chance, isWhole = true) {
  const { roll, pick, some } = chance;
  const goesDeeper = isWhole || roll() < 0.8;
  if (goesDeeper && value instanceof Uint8Array) return value.with(roll() * value.length, 256 * roll());
  if (goesDeeper && typeof value === "string") return value.replace(pick([...value]), pick([...'9-e"[{\0\ud800']));
  if (!(goesDeeper && (Array.isArray(value) || value?.constructor === Object))) {
    return roll() < 0.1 ? some(pick([World, Body, Shape])) : pick(JUNK);
  }
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const key = pick(Object.keys(value)) ?? 0;
  copy[key] = spoiled(value[key], chance, false);
  return copy;
}

/** Arguments that a member would most often accept. */
export function argumentsFor({ owner, name }, { roll, pick, some }) {
  const world = some(World);
  const size = () => 0.1 + 2 * roll();
  const flag = () => roll() < 0.5;
  const point = () => [8 * roll() - 4, 6 * roll() - 1];
  const two = (make) => [make(), make()];
  const numbers = (length) => Array.from({ length }, size);
  const outline = () => [0, 1, 2, 3, 4].map((turn) => [size() * Math.cos(1.25 * turn), size() * Math.sin(1.25 * turn)]);
  const bits = () => two(() => pick([1, 2, 3, -1]));

  /** What suits an option, a setter or a setting of this name. Any other takes a positive number. */
  const values = {
    type: () => pick(["static", "kinematic", "dynamic", "dynamic"]),
    group: () => some(Group) ?? null,
    compound: () => some(Compound) ?? null,
    parent: () => some(owner === Group || name === "addGroup" ? Group : Compound) ?? null,
    exclude: () => pick([some(Body), [some(Body), some(Body)]]),
    massProperties: () => ({ mass: size(), center: point(), inertia: size() }),
    material: () => options("friction restitution rollingResistance surfaceSpeed frictionRule"),
    frictionRule: () => pick(["min", "max", null]),
    restitutionRule: () => values.frictionRule(),
    filter: () => ({ collision: bits(), sensor: bits() }),
    collision: bits,
    fluid: () => options("density viscosity gravity"),
    limits: () => pick([[0, size()], null]),
    motor: () => pick([{ speed: size(), maxForce: size() }, null]),
    spring: () => pick([{ hertz: size() }, null]),
    anchors: () => two(point),
    coloring: () => pick(["island", "sleep", "bodyType"]),
    view: () => ({ min: [-1, -1], max: numbers(2) }),
    predicate: () => pick([flag, () => world.bodyCount, () => world.addGroup()]),
  };
  const kinds = [
    [point, "position velocity gravity offset oneWay target up"],
    [flag, "enabled bullet fixedRotation fixedPosition canSleep asleep sensor preSolve ignore interact sleep"],
    [flag, "sensors fluids contacts convexParts rollback"],
    [() => 1 + Math.floor(4 * roll()), "boost userData substeps maxBoost"],
    [() => 0.3 * roll(), "restitution skin maxClimb fraction"],
  ];
  for (const [make, keys] of kinds) for (const key of keys.split(" ")) values[key] = make;
  const value = (key) => (values[key] ?? size)();
  function options(keys) {
    const chosen = keys.split(" ").filter(() => roll() < 0.2);
    return Object.fromEntries(chosen.map((key) => [key, value(key)]));
  }

  const convex = () => pick([{ circle: size() }, { box: numbers(2) }, { capsule: two(point), radius: size() }]);
  const shape = () => ({
    ...pick([convex(), convex(), { segment: two(point) }, { [pick(["polygon", "chain", "closedChain"])]: outline() }]),
    ...options("offset angle density friction restitution filter sensor fluid oneWay preSolve group userData"),
  });
  const placed = () => ({ shape: pick([convex, shape])(), position: point(), angle: size() });
  const filter = () => options("collision sensors fluids exclude predicate");
  const jointOptions = () => options("anchors limits motor spring breakForce breakError interact compound userData");
  const walking = () => options("up skin maxClimb stepHeight snap mass");
  const joint = () => {
    const [a, b] = two(() => some(Body));
    return pick([
      { type: pick(["revolute", "distance", "weld", "gear"]), a, b, ...jointOptions() },
      { type: pick(["prismatic", "wheel"]), a, b, axis: point(), ...jointOptions() },
      { type: "pulley", a, b, wheels: two(point) },
      { type: "motor", a, b, maxForce: size() },
      { type: "target", body: b, target: point() },
      { type: "axisLock", body: b, axis: point() },
    ]);
  };
  const hook = (contact) => {
    if (roll() < 0.02) world.addBody();
    if (roll() < 0.1) contact.ignore();
    contact.friction = roll() < 0.02 ? pick(JUNK) : size();
  };
  const tuning = () => options("gravity substeps maxBoost contactHertz jointHertz sleep sleepTime hitSpeed");
  const body = () => ({
    position: point(),
    shapes: flag() ? [shape()] : two(shape),
    ...options("type angle velocity angularVelocity mass bullet asleep boost group compound userData"),
  });

  const calls = {
    step: () => [DT, pick([hook, undefined])],
    stepMany: () => [DT, 2],
    "carve fill": () => [placed(), size()],
    isTouching: () => [pick([some(Body), undefined])],
    addBody: () => [body()],
    addCharacter: () => [{ position: point(), shape: convex() }, walking()],
    addJoint: () => [joint()],
    addGroup: () => [options("parent ignore")],
    addCompound: () => [options("parent group")],
    "addShape replace": () => [shape()],
    configure: () => [{ World: tuning, Joint: jointOptions, Character: walking }[owner.name]()],
    "save load forget": () => [pick([0, 1])],
    "restore diffSnapshots": () => two(() => world.snapshot()),
    fromScene: () => [world.toScene(), options("rollback")],
    toScene: () => [options("dt")],
    body: () => ["ball"],
    find: () => ["body", some(Body)?.id],
    figures: () => [options("coloring view contacts convexParts fraction")],
    byIndex: () => [pick(["body", "shape"]), pick([-1, 0, 3, 50])],
    poses: () => [pick([null, [some(Body)]]), roll(), pick([undefined, new Float32Array(30)])],
    velocities: () => [pick([null, [some(Body)]]), pick([undefined, new Float64Array(30)])],
    "setPoses setVelocities applyForces": () => [[some(Body)], numbers(3)],
    arbitersBetween: () => two(() => some(Body)),
    distanceTo: () => [some(Shape)],
    "castRay castRayAny castRayAll": () => [point(), point(), filter()],
    overlapBox: () => [[-1, -1], numbers(2), filter()],
    castRays: () => [numbers(8), filter()],
    "castShape castShapeAll": () => [placed(), point(), filter(), 0.1],
    overlapPoint: () => [point(), filter()],
    "overlapShape bounds": () => [placed(), filter()],
    shapeContacts: () => [placed(), size(), filter()],
    nearestPoint: () => [point(), size(), filter()],
    explode: () => [{ center: point(), radius: size(), impulse: size() }, filter()],
    "distance intersection penetration": () => two(placed),
    "convexHull cutPolygon": () => [outline(), point(), point()],
    "setPose setTargetPose": () => [point(), size(), DT],
    setMotor: () => numbers(2),
    "move tryMove": () => [point(), DT, owner === Compound ? point() : filter()],
    resize: () => [convex()],
    "applyTorque applyAngularImpulse": () => [size()],
  };
  if (name.startsWith("set ")) return [value(name.slice(4))];
  const key = Object.keys(calls).find((names) => names.split(" ").includes(name));
  return key ? calls[key]() : two(point);
}
