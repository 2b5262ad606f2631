// The packed package in an empty project outside the checkout, with the programs of docs/web.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { open, scratch, serve, serveSource } from "./browser.js";
import { colouredPatch, until } from "./pixels.js";
import { PACKAGE, ROOT } from "./support.js";

const project = scratch();
const inProject = (program, ...options) => execFileSync(program, options, { cwd: project, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(project, name), text);

const manual = readFileSync(join(ROOT, "docs/web.md"), "utf8");
const snippets = (language) =>
  [...manual.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map((m) => m[1]);
const [picture, ...tour] = snippets("js");

inProject("npm", "init", "--yes");
write("index.html", snippets("html")[0]);
write("main.js", picture);
write("tour.mjs", tour.join("\n"));
const [{ filename }] = JSON.parse(inProject("npm", "pack", "--json", PACKAGE));
inProject("npm", "install", "--offline", "--no-audit", "--no-fund", `./${filename}`);

async function checkFalls(page) {
  const first = await until(
    () => colouredPatch(page),
    ({ share }) => share > 0.005,
  );
  const hasMoved = ({ x, y }) => Math.hypot(x - first.x, y - first.y) > 10;
  assert.ok(hasMoved(await until(() => colouredPatch(page), hasMoved)));
}

test("the manual's tour runs under Node", () => {
  const output = inProject(process.execPath, "tour.mjs");
  assert.match(output, /the ball is at 0\.50/);
  assert.match(output, /the same bits: true/);
});

test("so does the program in the package's README", () => {
  const readme = readFileSync(join(project, "node_modules/skerry2d/README.md"), "utf8");
  write("readme.mjs", readme.match(/```js\n(.*?)```/s)[1]);
  assert.match(inProject(process.execPath, "readme.mjs"), /^\{ x: 0, y: .* \} [0-9a-f]{16}/);
});

test("the module names its source files without the builder's folders", () => {
  const text = readFileSync(join(project, "node_modules/skerry2d/dist/skerry2d.wasm"), "latin1");
  assert.ok(text.includes("skerry/engine/src/"));
  for (const folder of [join(ROOT, "engine"), process.env.CARGO_HOME ?? join(homedir(), ".cargo")]) {
    assert.ok(!text.includes(folder), folder);
  }
});

test("the manual's programs pass a strict type check against the package's own types, and a wrong call does not", () => {
  write("wrong.mts", 'import { World } from "skerry2d";\n// @ts-expect-error\nnew World().addBody({ type: "fixed" });');
  write("picture.mts", picture.replace('querySelector("canvas")', "$&!"));
  write("tour.mts", tour.join("\n"));
  for (const module of ["nodenext", "preserve"]) {
    const compilerOptions = { strict: true, noEmit: true, target: "es2022", module, types: [], skipLibCheck: false };
    write("tsconfig.json", JSON.stringify({ compilerOptions }));
    assert.equal(inProject(process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc")), "");
  }
});

test("the manual's picture moves in a Vite build", async (context) => {
  await build({ root: project, logLevel: "error" });
  await checkFalls(await open(context, await serve(join(project, "dist"))));
});

test("and under Vite's development server", async (context) => {
  await checkFalls(await open(context, await serveSource(project)));
});

test("and with no bundler", async (context) => {
  write("plain.html", snippets("html").toReversed().join(""));
  await checkFalls(await open(context, `${await serve(project)}plain.html`));
});
