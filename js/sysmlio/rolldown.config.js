const KEPT_NAMES = { function: false, class: true };

// One shared file under the entry points, since a page with no bundler waits a round trip for each level of imports.
export default {
  input: ["src/index.ts", "src/node.ts", "src/slim.ts", "src/library.ts"],
  external: [/^node:/],
  // The rules of inference are embedded in library.js, so that bundlers have no second file to find.
  moduleTypes: { ".wasm": "base64" },
  output: {
    dir: "dist",
    comments: false,
    // Classes keep their names, for the console. Stack traces show those and the names of methods.
    minify: { mangle: { keepNames: KEPT_NAMES }, compress: { keepNames: KEPT_NAMES } },
    chunkFileNames: "core.js",
    codeSplitting: { groups: [{ name: "core", minShareCount: 2 }] },
  },
};
