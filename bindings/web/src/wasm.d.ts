// The WebAssembly module, which `scripts/build.js` has esbuild load as text.
declare module "#module" {
  const base64: string;
  export default base64;
}
