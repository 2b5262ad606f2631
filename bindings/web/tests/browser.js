// Headless Chromium, and Vite's servers on loopback.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { createServer, preview } from "vite";

const executablePath = execSync("command -v chromium || command -v chromium-browser || command -v google-chrome");
// No name resolves, so the browser can reach nothing but these tests' servers.
const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-quic"];
const browser = await chromium.launch({ executablePath: String(executablePath).trim(), args });

const cleanUps = [() => browser.close()];
after(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});

const LOOPBACK = { host: "127.0.0.1", port: 0 };

function addressOf(server) {
  cleanUps.push(() => server.close());
  return server.resolvedUrls.local[0];
}

/** Serves a folder as it is, with no special headers, and gives its address. */
export async function serve(folder) {
  const options = { configFile: false, appType: "mpa", build: { outDir: folder }, preview: LOOPBACK };
  return addressOf(await preview({ ...options, root: folder, logLevel: "error" }));
}

/** Serves a project as the command `vite` does. */
export async function serveSource(root, create = createServer) {
  // A build in this process has set it to "production".
  process.env.NODE_ENV = "development";
  return addressOf(await (await create({ root, server: LOOPBACK, logLevel: "error" })).listen());
}

/** An empty folder outside the checkout. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "skerry-"));
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Opens a page for one test, which fails if the page throws. */
export async function open(test, address, device = {}) {
  const page = await browser.newPage(device);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack));
  page.setDefaultTimeout(120_000);
  test.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return page;
}

/** A blank page on which the global `skerry` is the package, loaded with no bundler. */
export async function openPackage(test, folder, device) {
  const address = await serve(folder);
  const page = await open(test, `${address}skerry2d.js`, device);
  await page.evaluate(async () => {
    globalThis.skerry = await import("./skerry2d.js");
    await globalThis.skerry.init();
  });
  return page;
}
