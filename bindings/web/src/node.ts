// The package under Node, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";
import { init as initFrom, type ModuleSource } from "./index.js";

export * from "./index.js";

export async function init(given?: ModuleSource): Promise<void> {
  const source = given ?? new URL("./skerry2d.wasm", import.meta.url);
  const isFile =
    source instanceof URL ? source.protocol === "file:" : typeof source === "string" && !/^https?:/.test(source);
  return initFrom(isFile ? await readFile(source as string | URL) : source);
}
