// The package under Node, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";
import { init as initFrom, type ModuleSource } from "./index.js";

export * from "./index.js";

export async function init(source: ModuleSource = new URL("./skerry2d.wasm", import.meta.url)): Promise<void> {
  const isFile = source instanceof URL && source.protocol === "file:";
  return initFrom(isFile ? await readFile(source) : source);
}
