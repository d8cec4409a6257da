// A plain static host on loopback, with no special headers.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** What to serve at each path. A path that ends in a slash maps to a folder, and any other to a file's content. */
export type Routes = Record<string, string | Uint8Array>;

export interface Site {
  url: string;
  close(): void;
}

export async function serve(routes: Routes): Promise<Site> {
  const server = createServer((request, response) => {
    // Parsing resolves `..`, so a path stays within its folder.
    const path = new URL(request.url ?? "/", "http://localhost").pathname.replace(/\/$/, "/index.html");
    content(routes, path).then(
      (body) => {
        response.setHeader("content-type", TYPES[extname(path)] ?? "application/octet-stream");
        response.end(body);
      },
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = (): void => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

async function content(routes: Routes, path: string): Promise<string | Uint8Array> {
  if (routes[path] !== undefined) return routes[path];
  for (const [prefix, folder] of Object.entries(routes)) {
    const isInFolder = prefix.endsWith("/") && path.startsWith(prefix);
    if (isInFolder) return readFile(join(String(folder), path.slice(prefix.length)));
  }
  throw new Error(`nothing is at ${path}`);
}
