// Builds the viewer as a static site.

import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses work at any sub-path.
  base: "./",
  build: {
    outDir: "../../target/dist/viewer",
    emptyOutDir: true,
    // The page's security policy admits files, and no data URLs.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
  },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
