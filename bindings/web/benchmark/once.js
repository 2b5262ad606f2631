// `once.js ENGINE` runs the scene on its standard input, and prints what it measured as JSON.

import { readFileSync } from "node:fs";
import { ENGINES } from "./engines.js";

const text = readFileSync(0, "utf8");
const { steps } = JSON.parse(text);
const run = await ENGINES[process.argv[2] ?? ""]?.(text);
if (!run) throw new Error(`the engines are ${Object.keys(ENGINES).join(", ")}`);

const start = performance.now();
for (let step = 0; step < steps; step++) run.step();
const ms = (performance.now() - start) / steps;

const heights = run.heights();
const height = heights.reduce((sum, each) => sum + each, 0) / heights.length;
// Box2D's pool of workers would keep the process alive.
process.stdout.write(JSON.stringify({ ms, height, hash: run.hash?.() }), () => process.exit());
