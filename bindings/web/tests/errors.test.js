// A refused call throws an error that names its cause, and the world and the module go on.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { World } from "skerry2d";
import { DT, near, onFloor, PACKAGE, refused, run } from "./support.js";

function crateOnHookedFloor() {
  const { world, ground } = onFloor({ preSolve: true });
  return { world, ground, crate: world.addBody({ position: [0, 0.5], shape: { box: [1, 1] } }) };
}

test("bad input is named, and changes nothing", () => {
  const { world, ground, crate } = crateOnHookedFloor();
  const before = world.snapshot();
  const cases = [
    [() => world.step(), /dt must be a number, but is undefined/],
    [() => world.step(Number.NaN), /time step/],
    [() => world.step(DT, 5), /preSolve must be a function/],
    [() => world.addBody({ postion: [0, 0] }), /no option "postion"/],
    [() => world.addBody({ position: [1, 2, 3] }), /position must be \[x, y\]/],
    [() => world.addBody({ type: "fixed" }), /"static", "kinematic", "dynamic"/],
    [() => world.addBody({ linearDamping: -1 }), /linearDamping/],
    [() => world.addBody({ shapes: [{ circle: 1 }, { circle: -1 }] }), /radius/],
    [() => world.addBody({ shape: {} }), /exactly one of circle/],
    [() => world.addJoint({ type: "weld", a: crate, b: 0 }), /joint\.b must be a body/],
    [() => world.addJoint({ type: "weld", a: crate, b: crate }), /itself/],
    [() => world.setVelocities([crate, crate], [1, 2, 3]), /3 numbers for each of 2/],
    [() => world.setPoses([crate, ground], [1, 2, 3, 4, Number.NaN, 6]), /pose must be finite/],
    [() => world.castRays(new Float32Array(2 ** 26)), /at most 33554432 numbers/],
    [() => world.overlapPoint([0, -1], { predicate: async () => false }), /predicate may not be async/],
    [() => Object.assign(world, { gravity: undefined }), /gravity must be given/],
    [() => world.load(3), /nothing is saved in slot 3/],
    [() => world.body("crate"), /name/],
    [() => Object.assign(crate, { velocity: [Number.POSITIVE_INFINITY, 0] }), /velocity/],
  ];
  for (const [call, cause] of cases) refused(call, "invalid-value", cause);
  refused(() => world.restore(before.slice(0, -1)), "bad-snapshot");
  refused(() => world.restore(Object.defineProperty(before.slice(1), "length", { value: 3 })), "bad-snapshot");
  refused(() => crate.setTargetPose([0, 0], 0, DT), "not-applicable", /kinematic/);
  refused(() => World.fromScene('{\n"slep": true}'), "bad-scene", /2.*slep/);
  assert.deepEqual(world.snapshot(), before);
});

test("a crowd is refused, and the world steps once it is thinned", () => {
  const world = new World({ pairBudget: [100, 0] });
  const bodies = Array.from({ length: 30 }, () => world.addBody({ shape: { circle: 1 } }));
  refused(() => world.step(DT), "crowded");
  for (const body of bodies.slice(2)) body.remove();
  world.step(DT);
  assert.equal(world.arbiters.length, 1);
});

test("a handle is stale after its removal, even if its index is used again, and in another world", () => {
  const { world, ground, crate } = crateOnHookedFloor();
  const [shape] = crate.shapes;
  const joint = world.addJoint({ type: "weld", a: ground, b: crate });
  crate.remove();
  const heir = world.addBody({ shape: { circle: 1 } });
  assert.equal(heir.index, crate.index);
  refused(() => crate.position, "stale", new RegExp(String(crate)));
  for (const handle of [crate, shape, joint]) {
    assert.equal(handle.exists, false);
    refused(() => handle.remove(), "stale");
  }
  const copy = world.copy();
  refused(() => copy.poses([heir]), "stale", /another world/);
  refused(() => copy.find("body", crate.id), "stale");
  near(copy.find("body", ground.id).position, [0, -1]);
});

test("a freed world says so, through its handles too", () => {
  const { world, crate } = crateOnHookedFloor();
  const copy = world.copy();
  world.free();
  world.free();
  for (const call of [() => world.step(DT), () => world.copy(), () => crate.position]) refused(call, "freed", /freed/);
  run(copy, 1);
  assert.equal(copy.stepCount, 1);
});

test("a hook may call other worlds but not its own, and a predicate may not change its own", () => {
  const { world, crate } = crateOnHookedFloor();
  const [plain, other] = [world.copy(), world.copy()];
  refused(() => world.step(DT, () => crate.position), "busy", /inside its own hook/);
  for (const call of [() => crate.remove(), () => crate.applyTorque(1), () => world.step(DT), () => world.free()]) {
    refused(() => world.step(DT, call), "busy", /inside its own hook/);
    refused(() => world.overlapPoint([0, -1], { predicate: call }), "busy");
  }
  world.step(DT, () => other.step(DT, () => {}));
  run(plain, 6);
  assert.equal(world.stateHash(), plain.stateHash());
  assert.equal(other.stepCount, 1);
});

test("hooks nest only so deep that the stack holds", () => {
  const nest = () => crateOnHookedFloor().world.step(DT, nest);
  refused(nest, "busy", /nest only 8 deep/);
});

test("what a hook throws reaches the caller, after a step without the hook", () => {
  const { world } = crateOnHookedFloor();
  const plain = world.copy();
  const mine = new RangeError("mine");
  const fail = (contact) => {
    contact.ignore();
    throw mine;
  };
  assert.throws(() => world.step(DT, fail), mine);
  refused(() => world.step(DT, (contact) => Object.assign(contact, { friction: -1 })), "invalid-value", /friction/);
  refused(() => world.step(DT, (contact) => Object.assign(contact, { friction: "0" })), "invalid-value", /friction/);
  refused(() => world.step(DT, async () => world.addBody()), "invalid-value", /preSolve may not be async/);
  run(plain, 4);
  assert.equal(world.stateHash(), plain.stateHash());
});

test("a call before init says what to do, and a failed init can be tried again", () => {
  const program = `
    import { init, World } from "skerry2d";
    try { new World(); } catch (error) { console.log(error.code, error.message); }
    await init(new Uint8Array(3)).catch((error) => console.log(error.message));
    await Promise.all([init("dist/skerry2d.wasm"), init(null)]);
    console.log(new World().bodyCount);`;
  const output = execFileSync(process.execPath, ["--input-type=module"], { input: program, cwd: PACKAGE });
  assert.match(String(output), /^not-initialized .*await init\(\).*\ncannot load skerry2d.wasm: .*\n0\n$/);
});
