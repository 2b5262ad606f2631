import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { openPackage } from "./browser.js";
import { colouredPatch } from "./pixels.js";
import { near, PACKAGE } from "./support.js";

/** Runs in the page. It draws a ball, or a crowd of the same area and middle, at 10 pixels to the unit. */
function draw({ yDown, side }) {
  const { Painter, World } = globalThis.skerry;
  const canvas = document.createElement("canvas");
  canvas.style = "position: fixed; left: 20px; top: 30px; width: 600px; height: 400px";
  document.body.replaceChildren(canvas);
  const world = new World();
  for (let cell = 0; cell < side * side; cell++) {
    const [x, y] = [cell % side, Math.floor(cell / side)].map((place) => 0.5 * (place - (side - 1) / 2));
    // The body is turned by a quarter, so the shape's offset comes to lie along y.
    world.addBody({ position: [10 + x, 3 + y], angle: Math.PI / 2, shape: { circle: 6 / side, offset: [2, 0] } });
  }
  const painter = new Painter(canvas, { yDown });
  painter.view = { min: [-30, -20], max: [30, 20] };
  painter.draw(world, { coloring: "bodyType" });
  return painter.toWorld({ clientX: 420, clientY: 180 });
}

test("a painter draws shapes where they are, few or many, either way up and at any density", async (context) => {
  for (const deviceScaleFactor of [1, 2]) {
    const page = await openPackage(context, join(PACKAGE, "dist"), { deviceScaleFactor });
    for (const [yDown, up] of [false, true].map((yDown) => [yDown, yDown ? -1 : 1])) {
      for (const side of [1, 30]) {
        near(await page.evaluate(draw, { yDown, side }), [10, 5 * up]);
        const patch = await colouredPatch(page);
        near(patch, { x: 420, y: 230 - 50 * up }, 1);
        if (side === 1) near(patch.share, (Math.PI * 60 ** 2) / (600 * 400), 0.002);
      }
    }
  }
});

/** Runs in the page. A ball is 30 diameters above a vast floor, along an axis and at a scale. */
function firstView({ size, down: [x, y] }) {
  const { Painter, World } = globalThis.skerry;
  const world = new World({ gravity: [10 * x, 10 * y], unitsPerMeter: 1 });
  world.addBody({ type: "static", angle: Math.atan2(x, -y), shape: { box: [1e4 * size, size] } });
  world.addBody({ position: [-30 * size * x, -30 * size * y], shape: { circle: size / 2 } });
  const painter = new Painter(document.createElement("canvas"));
  painter.draw(world);
  return painter.view;
}

test("the first view holds a falling body and where it will land, at any scale", async (context) => {
  const page = await openPackage(context, join(PACKAGE, "dist"));
  for (const size of [0.01, 1, 1000]) {
    for (const down of [0, 1, 2, 3].map((turn) =>
      [Math.cos, Math.sin].map((of) => Math.round(of((turn * Math.PI) / 2))),
    )) {
      const { min, max } = await page.evaluate(firstView, { size, down });
      for (const [x, y] of [[0, 0], down.map((part) => -30 * size * part)]) {
        assert.ok(min.x < x && x < max.x && min.y < y && y < max.y, `${size}, ${down}`);
      }
      assert.ok(Math.max(max.x - min.x, max.y - min.y) < 100 * size);
    }
  }
});
