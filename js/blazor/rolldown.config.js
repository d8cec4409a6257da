// The scripts of Sysmlio.Blazor. The npm package lies beside them, as its own files.
export default {
  input: ["src/session.ts", "src/worker.ts"],
  external: ["sysmlio", "sysmlio/library"],
  output: {
    paths: { sysmlio: "./sysmlio/index.js", "sysmlio/library": "./sysmlio/library.js" },
  },
};
