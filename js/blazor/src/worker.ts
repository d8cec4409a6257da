// The Worker that holds one model of Sysmlio.Blazor. Its first request loads that, and the others are questions.

import { load, type Progress, type SysmlError } from "sysmlio";

import type { Options, Reply, Request, Source, WorkerMessage } from "./messages.js";
import { questionsAbout, type Questions } from "./questions.js";

/** Each report is a message to .NET, which under Blazor Server crosses the network. */
const PROGRESS_INTERVAL_MS = 50;

let questions: Questions | undefined;

function send(message: WorkerMessage): void {
  postMessage(message, { transfer: "reply" in message ? [message.reply.buffer] : [] });
}

async function open(source: Source): Promise<File[] | Response> {
  if ("files" in source) return source.files;
  try {
    return await fetch(source.url, { headers: source.headers });
  } catch (cause) {
    // A browser does not say whether the network, the certificate or CORS was the cause.
    throw Object.assign(new Error(`${source.url}: it cannot be fetched (${String(cause)})`), {
      kind: "io",
      input: source.url,
    });
  }
}

async function importLibrary(): Promise<void> {
  try {
    await import("sysmlio/library");
  } catch (cause) {
    const message = `the outline of the standard library cannot be fetched (${String(cause)})`;
    throw Object.assign(new Error(message), { kind: "io" });
  }
}

async function loadModel(source: Source, options: Options): Promise<number> {
  let latest: Progress | undefined;
  let nextReportTime = 0;
  const onProgress = (progress: Progress): void => {
    latest = progress;
    if (performance.now() < nextReportTime) return;
    send({ progress });
    nextReportTime = performance.now() + PROGRESS_INTERVAL_MS;
  };
  // The library's outline is as large as the rest of the package, so it arrives while the model loads.
  const loading = open(source).then((opened) => load(opened, { ...options, onProgress }));
  const [model] = await Promise.all([loading, importLibrary()]);
  if (latest) send({ progress: latest });
  questions = questionsAbout(model);
  return model.size;
}

async function answer(request: Request): Promise<unknown> {
  if ("load" in request) return loadModel(request.load, request.options);
  const question = questions?.[request.question] as (...values: unknown[]) => unknown;
  return question(...request.arguments);
}

function toReply(status: 0 | 1, content: unknown): Reply {
  const bytes = content instanceof Uint8Array ? content : new TextEncoder().encode(JSON.stringify(content));
  const reply = new Uint8Array(1 + bytes.length);
  reply[0] = status;
  reply.set(bytes, 1);
  return reply;
}

/** The keys that `ErrorDetails.cs` reads. */
function describe(error: unknown): object {
  const { kind, message, input, offset, line, column, excerpt, element, property, status } = error as SysmlError;
  const otherKind = error instanceof TypeError ? "invalid-argument" : "internal";
  return { kind: kind ?? otherKind, message, input, offset, line, column, excerpt, element, property, status };
}

// Only a load takes more than one task, and .NET asks nothing before that has ended. So replies keep their order.
onmessage = ({ data }: MessageEvent<Request>) => {
  void answer(data)
    .then((content) => toReply(0, content))
    .catch((error: unknown) => toReply(1, describe(error)))
    .then((reply) => send({ reply }));
};
