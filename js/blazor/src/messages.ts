// What the page and its Worker send each other.

import type { LoadOptions, Progress } from "sysmlio";

export type Options = Pick<LoadOptions, "skipDerived" | "implied" | "limits">;

export type Source = { files: File[] } | { url: string; headers: Record<string, string> };

export type Request = { load: Source; options: Options } | { question: string; arguments: unknown[] };

/**
 * A reply goes to .NET as it is. Its first byte is 0 before an answer, and 1 before the JSON of an error. Bytes reach
 * .NET as a stream, to which Blazor Server's limit on the size of a message does not apply.
 */
export type Reply = Uint8Array<ArrayBuffer>;

/** The Worker replies to requests in their order. */
export type WorkerMessage = { reply: Reply } | { progress: Progress };
