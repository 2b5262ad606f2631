// Builds the package into dist/. With --if-missing it leaves an earlier build alone.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const TRIPLE = "wasm32-unknown-unknown";
// A folder of its own, since this workspace has other profiles than the engine's.
const TARGET = resolve("../..", process.env.CARGO_TARGET_DIR ?? "target", "web");
const REPLAY_PAGE = "../../benches/src/pictures/replay/page";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`cannot build skerry2d: ${message}`);
  process.exit(1);
}

/**
 * @param {string} command
 * @param {string[]} options
 * @param {Record<string, string>} [variables]
 */
function run(command, options, variables) {
  const { status } = spawnSync(command, options, { stdio: "inherit", env: { ...process.env, ...variables } });
  if (status !== 0) fail(`\`${command} ${options.join(" ")}\` failed`);
}

/** Makes sure of a Rust that builds for WebAssembly, by rustup or else as `scripts/install.sh` can. */
function needRust() {
  const sysroot = spawnSync("rustc", ["--print", "sysroot"], { encoding: "utf8" });
  if (sysroot.status !== 0) fail("Rust is missing: install 1.94 or later from https://rustup.rs");
  if (existsSync(join(sysroot.stdout.trim(), "lib/rustlib", TRIPLE))) return;
  if (spawnSync("rustup", ["target", "add", TRIPLE], { stdio: "inherit", timeout: 120_000 }).status === 0) return;
  const script = `source ../../scripts/install.sh && need_conda_rust >&2 && printf %s "$PATH"`;
  const conda = spawnSync("bash", ["-c", script], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  if (conda.status !== 0) fail(`Rust's target ${TRIPLE} is missing, and neither rustup nor micromamba could get it`);
  process.env.PATH = conda.stdout;
}

function buildModule() {
  const cargo = ["--locked", "--target-dir", TARGET];
  const flags = [
    // Every current browser has simd128, and Node 20 too.
    "-Ctarget-feature=+simd128",
    "--cfg=skerry_vectors_only",
    // `src/host.ts` puts it back after a trap.
    "-Clink-arg=--export=__stack_pointer",
    // A panic names its source file, and a site's visitors should not learn the builder's folders from that.
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
    `--remap-path-prefix=${resolve("../..")}=skerry`,
  ];
  // In this form a path may have spaces, and the user's RUSTFLAGS cannot take the flags' place.
  run("cargo", ["build", ...cargo, "--release", "--target", TRIPLE], { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") });
  const compiled = join(TARGET, TRIPLE, "release/skerry2d_web.wasm");
  run("cargo", ["run", ...cargo, "--package", "bindgen", "--", compiled, "generated"]);
}

async function buildScripts() {
  const common = /** @type {const} */ ({ bundle: true, format: "esm", target: "es2022" });
  const alias = { "#replay": REPLAY_PAGE };
  await build({ ...common, entryPoints: ["src/index.ts"], outfile: "dist/skerry2d.js", alias });
  /** @type {import("esbuild").Plugin} */
  const sibling = {
    name: "sibling",
    setup: (bundler) => bundler.onResolve({ filter: /index\.js$/ }, () => ({ path: "./skerry2d.js", external: true })),
  };
  await build({
    ...common,
    entryPoints: ["src/node.ts", "src/inline.ts"],
    outdir: "dist",
    alias: { "#module": "./generated/native_bg.wasm" },
    loader: { ".wasm": "base64" },
    platform: "node",
    plugins: [sibling],
  });
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "tsconfig.package.json"]);
}

if (!(process.argv.includes("--if-missing") && existsSync("dist/skerry2d.wasm"))) {
  needRust();
  buildModule();
  rmSync("dist", { recursive: true, force: true });
  await buildScripts();
  copyFileSync("generated/native_bg.wasm", "dist/skerry2d.wasm");
  console.log(
    `dist/skerry2d.wasm is ${Math.round(gzipSync(readFileSync("dist/skerry2d.wasm")).length / 1000)} KB gzipped`,
  );
}
