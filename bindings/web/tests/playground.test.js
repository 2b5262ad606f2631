// The playground, driven as a user would, with a mouse on a desktop and with fingers on a phone.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { World } from "skerry2d";
import { build } from "vite";
import { open, scratch, serve, serveSource } from "./browser.js";
import { colouredPatch, picture, until } from "./pixels.js";
import { native, near, PACKAGE, ROOT, run } from "./support.js";

const SOURCE = join(PACKAGE, "playground");
const PICTURES = join(ROOT, "target/web/screenshots");
const DEVICES = {
  desktop: { viewport: { width: 1100, height: 680 } },
  phone: { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 },
};
/** One ball that floats, in a field that is marked by two fixed dots. */
const FLOATING = JSON.stringify({
  gravity: [0, 0],
  bodies: [
    { linear_damping: 5, shapes: [{ circle: 1 }] },
    ...[-6, 6].map((at) => ({ type: "static", position: [at, at], shapes: [{ circle: 0.1 }] })),
  ],
});

const outDir = scratch();
await build({ root: SOURCE, build: { outDir }, logLevel: "error" });
const address = await serve(outDir);
mkdirSync(PICTURES, { recursive: true });

async function start(context, device, at = address) {
  const page = await open(context, at, DEVICES[device]);
  const steps = async () => Number((await page.getAttribute("#clock", "title"))?.replace("step ", ""));
  const bodies = async () => Number.parseInt((await page.textContent("#bodies")).replace(",", ""), 10);
  const protocol = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => protocol.send("Input.dispatchTouchEvent", { type, touchPoints });
  const mouse = {
    down: ({ x, y }) => page.mouse.move(x, y).then(() => page.mouse.down()),
    move: ({ x, y }) => page.mouse.move(x, y),
    up: () => page.mouse.up(),
    press: (selector) => page.click(selector),
  };
  const finger = {
    down: ({ x, y }) => touch("touchStart", { x, y }),
    move: ({ x, y }) => touch("touchMove", { x, y }),
    up: () => touch("touchEnd"),
    press: (selector) => page.tap(selector),
  };
  const openFile = (name, buffer) => page.setInputFiles("#file", { name, mimeType: "application/json", buffer });
  await until(steps, (count) => count > 0);
  return { page, steps, bodies, touch, openFile, hand: device === "phone" ? finger : mouse };
}

async function startFloating(context, device) {
  const playground = await start(context, device);
  await playground.openFile("mine.json", Buffer.from(FLOATING));
  await until(playground.bodies, (count) => count === 3);
  return { ...playground, ball: await colouredPatch(playground.page) };
}

for (const device of Object.keys(DEVICES)) {
  test(`${device}: every scene runs, shows its readings and fits the screen`, async (context) => {
    const { page, steps, bodies } = await start(context, device);
    for (const [index, least] of [80, 5000, 10, 5, 1600, 30].entries()) {
      await page.selectOption("#scene", { index });
      await until(steps, (count) => count > 60);
      assert.ok((await bodies()) >= least);
      assert.match(await page.innerText("#readings"), /step time\s+\d+\.\d\d ms[\s\S]*hash\s+[0-9a-f]{16}/);
      assert.ok((await colouredPatch(page)).share > 0.001);
      await page.screenshot({ path: join(PICTURES, `${device}-${index}.png`) });
      const { width, height } = DEVICES[device].viewport;
      for (const control of await page.locator("button:visible, select, #rewind").all()) {
        const box = await control.boundingBox();
        assert.ok(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height);
        assert.ok(device === "desktop" || box.height >= 44);
      }
      assert.ok((await page.locator("#rewind").boundingBox()).width > 300);
      assert.match(await page.innerText("#hint"), /pan.*zoom/);
    }
  });

  test(`${device}: it pauses, rewinds and goes on with the hashes of an unbroken run`, async (context) => {
    const { page, steps, hand } = await start(context, device);
    const checkedStep = async () => {
      const world = World.fromScene(native("skerry", ["export", "showcase"]));
      run(world, await steps());
      assert.equal(await page.textContent("#hash"), world.stateHash());
      return world.stepCount;
    };
    await until(steps, (count) => count > 90);
    await hand.press("#play");
    const paused = await checkedStep();
    await hand.press("#rewind");
    assert.ok((await checkedStep()) < paused);
    // The keys act on the world, whichever control was pressed last.
    await page.keyboard.press("Space");
    await until(steps, (count) => count > paused + 30);
    await hand.press("#play");
    await checkedStep();
  });

  test(`${device}: a body is dragged, a tap drops one, and the button drops fifty`, async (context) => {
    const { page, bodies, hand, ball } = await startFloating(context, device);
    const goal = { x: ball.x + 90, y: ball.y - 60 };
    await hand.down(ball);
    await hand.move(goal);
    const isThere = ({ x, y }) => Math.hypot(x - goal.x, y - goal.y) < 3;
    await until(() => colouredPatch(page), isThere);
    await hand.up();
    assert.equal(await bodies(), 3);

    await hand.down({ x: ball.x - 80, y: ball.y });
    await hand.move({ x: ball.x - 79, y: ball.y });
    await hand.up();
    await until(bodies, (count) => count === 4);
    await hand.press("#drop");
    await until(bodies, (count) => count === 54);
  });

  test(`${device}: the character runs`, async (context) => {
    const { page, hand, steps } = await start(context, device);
    await page.selectOption("#scene", "A character");
    await until(steps, (count) => count > 30);
    const crates = await colouredPatch(page);
    const button = await page.locator("[data-move=right]").boundingBox();
    await (device === "phone" ? hand.down({ x: button.x + 9, y: button.y + 9 }) : page.keyboard.down("ArrowRight"));
    // The camera follows the character, so the crates ahead come nearer.
    const hasNeared = ({ x }) => x < crates.x - 60;
    assert.ok(hasNeared(await until(() => colouredPatch(page), hasNeared)));
  });
}

test("two fingers zoom", async (context) => {
  const { page, touch, ball } = await startFloating(context, "phone");
  const apart = (gap) => [-gap, gap].map((by, id) => ({ x: ball.x + by, y: ball.y, id }));
  await touch("touchStart", ...apart(60));
  await touch("touchMove", ...apart(120));
  await touch("touchEnd");
  near((await colouredPatch(page)).share / ball.share, 4, 0.4);
});

test("a bad file gets a clear message as text, and the running scene goes on", async (context) => {
  const { page, steps, bodies, openFile } = await start(context, "desktop");
  await openFile("<b>bad.json", Buffer.from('{\n"<img src=x>": 1}'));
  await page.waitForSelector("#problem:visible");
  assert.match(await page.innerText("#problem"), /^Cannot open <b>bad.json: .*2.*unknown key `<img src=x>`/);
  const before = await steps();
  await until(steps, (count) => count > before);

  await openFile("notepad.json", Buffer.from(`\uFEFF// Saved as UTF-16\r\n${FLOATING}`, "utf16le"));
  await until(bodies, (count) => count === 3);
  assert.equal(await page.isVisible("#problem"), false);
});

test("a scene that is refused a step says why, until it goes on, and the message fits a phone on its side", async (context) => {
  const { page, bodies, openFile } = await start(context, "phone");
  await page.setViewportSize({ width: 568, height: 320 });
  await openFile("tight.json", Buffer.from(JSON.stringify({ ...JSON.parse(FLOATING), pair_budget: [20, 0] })));
  await until(bodies, (count) => count === 3);
  await page.tap("#play");
  for (const control of ["#drop", "#drop", "#play"]) await page.tap(control);
  await page.waitForSelector("#problem:visible");
  assert.match(await page.innerText("#problem"), /The scene has stopped: .*overlap/);
  const close = await page.locator("#dismiss").boundingBox();
  assert.ok(close.y + close.height <= 320);
  await page.locator("#rewind").fill("0");
  await page.tap("#play");
  await page.waitForSelector("#problem", { state: "hidden" });
});

test("it runs from its source, as `npm run playground` serves it", async (context) => {
  const { bodies } = await start(context, "desktop", await serveSource(SOURCE));
  assert.ok((await bodies()) > 80);
});

const asFile = (scene) => Buffer.from(JSON.stringify(scene));

test("a rewind shows the very picture that there was", async (context) => {
  const { page, steps } = await start(context, "desktop");
  await page.selectOption("#scene", "A pile of 5,000");
  await until(steps, (count) => count > 150);
  await page.click("#play");
  const [paused, before, position] = [await steps(), await picture(page), await page.inputValue("#rewind")];
  await page.click("#play");
  await until(steps, (count) => count > paused + 40);
  await page.click("#play");
  await page.locator("#rewind").fill(position);
  assert.equal(await steps(), paused);
  assert.ok((await picture(page)) === before);
});

test("while rewound, only Play gives up the later frames", async (context) => {
  const { page, steps, bodies, touch, hand, ball } = await startFloating(context, "phone");
  await until(steps, (count) => count > 30);
  await page.locator("#rewind").fill("2");
  const state = async () => [await page.getAttribute("#rewind", "max"), await page.innerText("#play"), await bodies()];
  const before = await state();
  const first = { x: ball.x, y: ball.y, id: 0 };
  await touch("touchStart", first);
  await touch("touchStart", first, { x: ball.x + 60, y: ball.y, id: 1 });
  await touch("touchMove", first, { x: ball.x + 90, y: ball.y, id: 1 });
  await touch("touchEnd");
  assert.ok((await colouredPatch(page)).share > 2 * ball.share);
  await hand.down({ x: 30, y: ball.y + 100 });
  await hand.up();
  await hand.press("#drop");
  assert.match(await page.innerText("#remark"), /Press Play/);
  assert.deepEqual(await state(), before);
  await page.keyboard.press("Escape");
  assert.equal(await page.isVisible("#remark"), false);
});

const MOVERS = {
  pendulum: {
    bodies: [{ type: "static" }, { position: [4, 0], shapes: [{ circle: 0.25 }] }],
    joints: [{ type: "revolute", a: 0, b: 1, at: [0, 0] }],
  },
  throw: {
    bodies: [
      { type: "static", position: [0, -0.5], shapes: [{ box: [200, 1] }] },
      { position: [0, 0.5], velocity: [8, 14], shapes: [{ circle: 0.5 }] },
    ],
  },
};
for (const [name, scene] of Object.entries(MOVERS)) {
  test(`a ${name} stays in view`, async (context) => {
    const { page, steps, bodies, openFile } = await start(context, "desktop");
    await openFile("mine.json", asFile(scene));
    await until(bodies, (count) => count === 2);
    await until(steps, (count) => count > 170);
    await page.click("#play");
    for (let frame = 0; frame < 56; frame += 5) {
      await page.locator("#rewind").fill(String(frame));
      assert.ok((await colouredPatch(page)).share > 0, `frame ${frame}`);
    }
  });
}

test("Restart keeps the user's view, and Fit gives the scene's own", async (context) => {
  const { page, ball } = await startFloating(context, "desktop");
  await page.mouse.move(ball.x, ball.y);
  await page.mouse.wheel(0, -400);
  const zoom = async () => (await colouredPatch(page)).share / ball.share;
  await until(zoom, (ratio) => ratio > 3);
  await page.click("#restart");
  near(await zoom(), 4, 0.4);
  await page.click("#fit");
  near(await zoom(), 1, 0.02);
});

test("the character's scene can be panned", async (context) => {
  const { page, hand, steps } = await start(context, "desktop");
  await page.selectOption("#scene", "A character");
  await until(steps, (count) => count > 60);
  const before = await colouredPatch(page);
  await hand.down({ x: 300, y: 150 });
  await hand.move({ x: 300, y: 90 });
  await hand.up();
  const panned = await steps();
  await until(steps, (count) => count > panned + 60);
  near((await colouredPatch(page)).y, before.y - 60, 8);
});

test("on a phone the showcase is a close-up", async (context) => {
  const { page, steps } = await start(context, "phone");
  await until(steps, (count) => count > 100);
  assert.ok((await colouredPatch(page)).share > 0.01);
});

/** Starts the crane, and gives what tells which way its ball goes while the next 40 steps are taken. */
async function startCrane(context, device) {
  const playground = await start(context, device);
  const { page, steps } = playground;
  await page.selectOption("#scene", "A crane");
  await until(playground.bodies, (count) => count < 50);
  const drift = async () => {
    const [from, step] = [await colouredPatch(page), await steps()];
    await until(steps, (count) => count > step + 40);
    return (await colouredPatch(page)).x - from.x;
  };
  return { ...playground, drift };
}

test("an arrow drives the scene whatever has the focus, until its last key is released", async (context) => {
  const { page, drift } = await startCrane(context, "desktop");
  await page.focus("#scene");
  for (const key of ["ArrowLeft", "a"]) await page.keyboard.down(key);
  await page.keyboard.up("a");
  assert.ok((await drift()) < -3);
  await page.keyboard.up("ArrowLeft");
  assert.equal(await page.inputValue("#scene"), "A crane");
  for (const key of ["Space", "Enter"]) {
    await page.click("#restart");
    await page.focus("[data-move=left]");
    await page.keyboard.down(key);
    assert.ok((await drift()) < -3, key);
    await page.keyboard.up(key);
  }
});

test("a thumb that slides to another button holds that one", async (context) => {
  const { page, hand, drift } = await startCrane(context, "phone");
  const [left, right] = await Promise.all(
    ["left", "right"].map((move) => page.locator(`[data-move=${move}]`).boundingBox()),
  );
  await hand.down({ x: right.x + 30, y: right.y + 30 });
  await hand.move({ x: left.x + 30, y: left.y + 30 });
  assert.ok((await drift()) < -1);
});

test("a click inside the ground drops nothing", async (context) => {
  const { page, bodies, openFile } = await start(context, "desktop");
  await openFile("rock.json", asFile({ bodies: [{ type: "static", shapes: [{ box: [9, 9] }] }] }));
  await until(bodies, (count) => count === 1);
  await page.click("#canvas");
  assert.match(await page.innerText("#remark"), /no room/);
  assert.equal(await bodies(), 1);
});

test("a picture is refused as the command refuses it, and Escape closes the message", async (context) => {
  const { page, openFile } = await start(context, "desktop");
  const path = join(ROOT, "docs/showcase.png");
  await openFile("showcase.png", readFileSync(path));
  const cause = (await page.innerText("#problem-text:visible")).split(": ").at(-1);
  assert.throws(
    () => native("skerry", ["run", path]),
    ({ message }) => message.includes(cause),
  );
  await page.keyboard.press("Escape");
  assert.equal(await page.isVisible("#problem"), false);
});

test("it says that it is loading, until it has", async (context) => {
  const page = await open(context, "about:blank");
  const arrives = new Promise((arrived) => page.route("**/*.wasm", arrived));
  await page.goto(address, { waitUntil: "commit" });
  const download = await arrives;
  assert.match(await page.innerText("#remark:visible"), /Loading/);
  await download.continue();
  await page.waitForSelector("#remark", { state: "hidden" });
});
