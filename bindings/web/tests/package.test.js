// The packed package in an empty project outside the checkout, with the programs of docs/web.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { build } from "vite";
import { createServer as createServer7 } from "vite-7";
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

test("Node takes the module's address as `import.meta.resolve` gives it", () => {
  const load = 'await init(import.meta.resolve("skerry2d/skerry2d.wasm"));';
  write("resolved.mjs", `import { init, World } from "skerry2d"; ${load} console.log(new World().bodyCount);`);
  assert.equal(inProject(process.execPath, "resolved.mjs"), "0\n");
});

test("a CommonJS bundle is told what to import, and then runs", () => {
  const outputOf = (entry) => {
    const program = "init().then(() => new World().bodyCount, String).then(console.log);";
    write("entry.js", `import { init, World } from "${entry}"; ${program}`);
    const files = { absWorkingDir: project, entryPoints: ["entry.js"], outfile: "bundle.cjs" };
    buildSync({ ...files, bundle: true, format: "cjs", platform: "node", logLevel: "silent" });
    return inProject(process.execPath, "bundle.cjs");
  };
  assert.match(outputOf("skerry2d"), /import from "skerry2d\/inline"/);
  assert.equal(outputOf("skerry2d/inline"), "0\n");
});

test("the module is smaller than Rapier's", () => {
  const size = (file) => gzipSync(readFileSync(join(PACKAGE, file))).length;
  assert.ok(size("dist/skerry2d.wasm") < size("node_modules/@dimforge/rapier2d-compat/dist/rapier_wasm2d_bg.wasm"));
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

test("the types take a level's plain arrays, in a worker's project", () => {
  const level = "declare const points: number[][]; declare const pair: number[];";
  const shapes = "[{ polygon: points }, { segment: points, filter: { collision: pair } }]";
  write(
    "worker.mts",
    `import { World } from "skerry2d"; ${level} new World().addBody({ position: pair, shapes: ${shapes} });`,
  );
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", lib: ["es2022", "webworker"], types: [] };
  write("worker.json", JSON.stringify({ compilerOptions, files: ["worker.mts"] }));
  const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
  assert.equal(inProject(process.execPath, tsc, "--project", "worker.json"), "");
});

test("the manual's picture moves in a Vite build", async (context) => {
  await build({ root: project, logLevel: "error" });
  await checkFalls(await open(context, await serve(join(project, "dist"))));
});

test("and under Vite's development server", async (context) => {
  await checkFalls(await open(context, await serveSource(project)));
});

test("and under Vite 7's, which moves the package's script away from its module", async (context) => {
  await checkFalls(await open(context, await serveSource(project, createServer7)));
});

test("and under the content security policy that the manual gives", async (context) => {
  const [policy] = manual.match(/script-src [^`]*/);
  write("strict.js", picture.replace('"skerry2d"', '"./node_modules/skerry2d/dist/skerry2d.js"'));
  const page = snippets("html")[0].replace("main.js", "strict.js");
  write("strict.html", `<meta http-equiv="Content-Security-Policy" content="${policy}">${page}`);
  await checkFalls(await open(context, `${await serve(project)}strict.html`));
});

test("and with no bundler", async (context) => {
  write("plain.html", snippets("html").toReversed().join(""));
  await checkFalls(await open(context, `${await serve(project)}plain.html`));
});
