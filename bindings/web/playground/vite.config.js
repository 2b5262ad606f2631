// Relative addresses, so that the built page can be served from any folder.
export default { base: "./", server: { host: "127.0.0.1" } };
