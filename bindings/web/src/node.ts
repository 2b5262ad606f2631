// The package under Node, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";
import { init as initFrom, type ModuleSource, moduleAddress } from "./index.js";

export * from "./index.js";

export async function init(given?: ModuleSource): Promise<void> {
  const named = given ?? moduleAddress();
  const source = typeof named === "string" && /^(file|https?|data):/.test(named) ? new URL(named) : named;
  const isFile = source instanceof URL ? source.protocol === "file:" : typeof source === "string";
  return initFrom(isFile ? await readFile(source as string | URL) : source);
}
