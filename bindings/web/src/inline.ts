// The package with its module inside the script, for wherever the script does not know where it is: in a CommonJS bundle,
// and under a development server that has moved it.

import base64 from "#module";
import { init as initFrom, type ModuleSource } from "./index.js";

export * from "./index.js";

export function init(source?: ModuleSource): Promise<void> {
  return initFrom(source ?? Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}
