// The playground, driven as a user would, with a mouse on a desktop and with fingers on a phone.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { World } from "skerry2d";
import { build } from "vite";
import { open, scratch, serve, serveSource } from "./browser.js";
import { colouredPatch, until } from "./pixels.js";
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
    for (const [index, least] of [80, 5000, 10, 5, 1600].entries()) {
      await page.selectOption("#scene", { index });
      await until(steps, (count) => count > 60);
      assert.ok((await bodies()) >= least);
      assert.match(await page.innerText("#readings"), /step\s+\d+\.\d\d ms[\s\S]*hash\s+[0-9a-f]{16}/);
      assert.ok((await colouredPatch(page)).share > 0.001);
      await page.screenshot({ path: join(PICTURES, `${device}-${index}.png`) });
      const { width, height } = DEVICES[device].viewport;
      for (const control of await page.locator("button:visible, select, #rewind").all()) {
        const box = await control.boundingBox();
        assert.ok(box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height);
        assert.ok(device === "desktop" || box.height >= 44);
      }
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
