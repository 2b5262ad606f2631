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
  loading ??= Promise.resolve()
    .then(() => load({ module_or_path: source ?? moduleAddress() }))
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

/** Where `init` looks by default: beside the package's script. Bundlers know this form, and take the file along. */
export function moduleAddress(): URL {
  try {
    return new URL("./skerry2d.wasm", import.meta.url);
  } catch {
    const advice = 'give `init` its address or its bytes, or import from "skerry2d/inline"';
    throw new Error(`a bundle that is no ES module does not know where it is: ${advice}`);
  }
}

/** Equal calls give equal bits in all releases that have the same number here, in any language. */
export function simulationVersion(): number {
  return enter(native.simulation_version);
}
