// Starts the Blazor sample on loopback. `cargo xtask` builds it, and names it and the SDK in the environment.

import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { createInterface } from "node:readline";

export interface Sample {
  url: string;
  /** What it has logged as a warning or worse. */
  faults: string[];
  close(): void;
}

export function startSample(): Promise<Sample> {
  const { SYSMLIO_DOTNET: dotnet, SYSMLIO_SAMPLE: program } = process.env;
  if (!dotnet || !program) throw new Error("run this through `cargo xtask test dotnet` or `bench-dotnet`");
  const flags = ["--urls=http://127.0.0.1:0", "--Logging:Console:FormatterName=json"];
  const server = spawn(dotnet, [program, ...flags], { cwd: dirname(program), stdio: ["ignore", "pipe", "inherit"] });
  const faults: string[] = [];
  return new Promise((resolve, reject) => {
    server
      .on("error", reject)
      .on("exit", (code) => reject(new Error(`the sample ended with ${code}: ${faults.join()}`)));
    createInterface(server.stdout).on("line", (line) => {
      const entry = JSON.parse(line) as { LogLevel: string; Category: string; State: { address?: string } };
      // On a new machine it warns that it stores its keys without encryption.
      if (entry.LogLevel !== "Information" && !entry.Category.includes("DataProtection")) faults.push(line);
      if (entry.State.address) resolve({ url: entry.State.address, faults, close: () => server.kill() });
    });
  });
}
