// `main.js SKERRY [ROUNDS]` races the package against its peers under Node, each run in a process of its own.
// SKERRY is the native command, which gives the scenes and the hashes that the package must reach.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { ENGINES } from "./engines.js";

const [command, rounds = "5"] = process.argv.slice(2);
if (!command || !(Number(rounds) >= 1)) {
  console.error("usage: npm run benchmark -- PATH/TO/skerry [ROUNDS]");
  process.exit(2);
}

/** @type {(path: string) => string} */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
/** @type {(program: string, options: string[], input?: string) => string} */
const outputOf = (program, options, input) => execFileSync(program, options, { input, maxBuffer: 1e9 }).toString();
/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const names = Object.keys(ENGINES);
const { version, devDependencies } = JSON.parse(readFileSync(here("../package.json"), "utf8"));
console.log(
  `Node ${process.version}: ${names.map((name) => `${name} ${devDependencies[name] ?? version}`).join(", ")}`,
);
for (const file of ["skerry2d.wasm", "skerry2d.js"]) {
  console.log(
    `${file}: ${Math.round(gzipSync(readFileSync(here(`../dist/${file}`)), { level: 9 }).length / 1000)} KB gzipped`,
  );
}

/** @type {Record<string, { ns: number, bytes?: number }>[][]} One row for each round: Skerry, then the newest Rapier. */
const games = Array.from({ length: Number(rounds) }, () =>
  ["skerry2d", "rapier"].map((name) =>
    JSON.parse(outputOf(process.execPath, ["--min-semi-space-size=128", here("calls.js"), name])),
  ),
);
console.log("\n1,000 sprites, in Skerry and in the newest Rapier");
for (const call of Object.keys(games[0]?.[0] ?? {})) {
  /** @type {(key: "ns" | "bytes") => string} */
  const both = (key) =>
    [0, 1].map((engine) => median(games.map((row) => row[engine]?.[call]?.[key] ?? 0)).toFixed(0)).join(" and ");
  const share = median(games.map(([ours, theirs]) => (ours?.[call]?.ns ?? 0) / (theirs?.[call]?.ns ?? 0)));
  const garbage = games[0]?.[0]?.[call]?.bytes === undefined ? "" : `, with ${both("bytes")} bytes of garbage`;
  console.log(`  ${call.padEnd(18)}${both("ns")} ns, or ${share.toFixed(2)} of Rapier's time${garbage}`);
}

for (const scene of ["tumbler", "many_pyramids"]) {
  const text = outputOf(command, ["export", scene]);
  const native = JSON.parse(outputOf(command, ["run", scene, "--threads", "1", "--json"]));
  /** @type {{ ms: number, height: number, hash?: string }[][]} One row for each round, with Skerry first. */
  const table = Array.from({ length: Number(rounds) }, () =>
    names.map((name) => JSON.parse(outputOf(process.execPath, [here("once.js"), name], text))),
  );
  if (table.some(([ours]) => ours?.hash !== native.hash)) throw new Error(`${scene} did not reach the native hash`);

  console.log(
    `\n${scene}, with the native hash ${native.hash}, and ${native.ms_per_step.toFixed(2)} ms a step natively`,
  );
  for (const [column, name] of names.entries()) {
    const runs = table.flatMap((row) => row[column] ?? []);
    const time = median(runs.map(({ ms }) => ms)).toFixed(2);
    const height = median(runs.map((run) => run.height)).toFixed(2);
    console.log(
      `  ${name.padEnd(32)}${time.padStart(7)} ms a step, and the bodies end at a mean height of ${height} m`,
    );
  }
  const leads = table.map((row) => row.map(({ ms }) => ms)).map(([ours = 0, ...peers]) => Math.min(...peers) / ours);
  const range = `${Math.min(...leads).toFixed(2)} to ${Math.max(...leads).toFixed(2)}`;
  console.log(`  lead over the faster peer: ${median(leads).toFixed(2)} (${range})`);
}
