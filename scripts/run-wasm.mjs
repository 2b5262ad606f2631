// Runs the `goldens` program, built for wasm32. It cannot print: its status is the place of the scene that differs.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const status = instance.exports.main(0, 0);
console.log(status === 0 ? "every scene is equal" : `scene ${status} of tests/goldens.txt differs`);
process.exit(status);
