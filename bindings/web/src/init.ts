import load, * as native from "../generated/native.js";
import { enter, noteReady } from "./host.js";
import { stackCheck } from "./stack.js";

/** The file `skerry2d.wasm`, or where it is. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly module. Await it once before any other call. Calling it again does no harm.
 *
 * @param source By default the file that lies beside the package's script.
 */
export function init(source?: ModuleSource): Promise<void> {
  loading ??= load({ module_or_path: source ?? new URL("./skerry2d.wasm", import.meta.url) })
    .then(async (exports) => {
      // The glue keeps even a module that is not ours, and then reports success to a second try.
      native.simulation_version();
      noteReady(exports, await stackCheck());
    })
    .catch((cause: unknown) => {
      loading = undefined;
      throw new Error(`cannot load skerry2d.wasm: ${cause instanceof Error ? cause.message : cause}`, { cause });
    });
  return loading;
}

/** Equal calls give equal bits in all releases that have the same number here, in any language. */
export function simulationVersion(): number {
  return enter(native.simulation_version);
}
