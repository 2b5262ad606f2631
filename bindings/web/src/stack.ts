// Makes sure that the stack has room for a call into the module.
//
// An overflow in the middle of a call would leave its world, or even the allocator, half changed. A WebAssembly function
// checks on entry that its whole frame fits, so one with a large frame tests for that much room in a few nanoseconds.
// Neither Rust nor JavaScript can ask for such a frame, so the function is spelt out here in the binary format.

/** Values of 16 bytes that the function holds at once: 64 KB, which is more than any call and its glue take. */
const VALUES = 4000;
/** The most results or parameters that a function may have. */
const AT_ONCE = 1000;

const [FUNCTION, I32, V128, NO_RESULT] = [0x60, 0x7f, 0x7b, 0x40];
const [IF, END, CALL, LOCAL_GET] = [0x04, 0x0b, 0x10, 0x20];
const [TYPES, IMPORTS, FUNCTIONS, EXPORTS, CODE] = [1, 2, 3, 7, 10];

const leb128 = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...leb128(value >> 7)]);
const list = (items: (number | number[])[]): number[] => [...leb128(items.length), ...items.flat()];
const section = (id: number, items: (number | number[])[]): number[] => [id, ...list(list(items))];

/** `probe(flag)`: if the flag is set, takes the values from one import and gives them to another. It never is. */
function probeModule(): Uint8Array<ArrayBuffer> {
  const values = list(Array(AT_ONCE).fill(V128));
  const calls = (index: number): number[] => Array.from({ length: VALUES / AT_ONCE }, () => [CALL, index]).flat();
  const name = list([]);
  return new Uint8Array([
    ...[0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(TYPES, [
      [FUNCTION, ...list([]), ...values],
      [FUNCTION, ...values, ...list([])],
      [FUNCTION, ...list([I32]), ...list([])],
    ]),
    // Each has an empty module and name, the kind 0 for a function, and its type.
    ...section(IMPORTS, [
      [...name, ...name, 0, 0],
      [...name, ...name, 0, 1],
    ]),
    ...section(FUNCTIONS, [2]),
    ...section(EXPORTS, [[...name, 0, 2]]),
    ...section(CODE, [list([...list([]), LOCAL_GET, 0, IF, NO_RESULT, ...calls(0), ...calls(1), END, END])]),
  ]);
}

/** Gives a function that throws the engine's usual error for a stack overflow, unless there is room. */
export async function stackCheck(): Promise<() => void> {
  const { instance } = await WebAssembly.instantiate(probeModule(), { "": { "": () => {} } });
  const probe = instance.exports[""] as (flag: number) => void;
  return () => probe(0);
}
