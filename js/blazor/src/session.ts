// The page's side of Sysmlio.Blazor, which `BrowserModel.cs` calls. Each model lives in a Worker of its own, so nothing
// that it does holds up the page, and ending the Worker frees all of it at once, even in the middle of a load.

import type { Progress } from "sysmlio";

import type { Options, Reply, Request, WorkerMessage } from "./messages.js";

/** Blazor's reference to a .NET object. */
interface ProgressListener {
  invokeMethodAsync(method: "Report", progress: Progress): Promise<void>;
}

export function createSession(): Session {
  return new Session();
}

class Session {
  readonly #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  readonly #waiting: { resolve: (reply: Reply) => void; reject: (error: Error) => void }[] = [];
  #listener: ProgressListener | null = null;
  /** Why the Worker has ended, once it has. */
  #end: Error | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if ("reply" in data) {
        this.#waiting.shift()?.resolve(data.reply);
      } else {
        // The listener is gone if .NET has just given up on the load.
        this.#listener?.invokeMethodAsync("Report", data.progress).catch(() => {});
      }
    };
    // A script that could not be fetched gives an event without a message.
    this.#worker.onerror = (event) =>
      this.close(`sysmlio's Worker failed: ${event.message ?? "it could not be fetched"}`);
  }

  loadUrl(
    url: string,
    headers: Record<string, string>,
    options: Options,
    listener: ProgressListener | null,
  ): Promise<Reply> {
    this.#listener = listener;
    // The Worker would resolve it against the address of its own script.
    return this.#send({ load: { url: new URL(url, document.baseURI).href, headers }, options });
  }

  loadFiles(input: HTMLInputElement, options: Options, listener: ProgressListener | null): Promise<Reply> {
    this.#listener = listener;
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would not count as a change.
    input.value = "";
    return this.#send({ load: { files }, options });
  }

  ask(question: string, questionArguments: unknown[]): Promise<Reply> {
    return this.#send({ question, arguments: questionArguments });
  }

  close(reason = "the model was disposed of"): void {
    this.#end ??= new Error(reason);
    this.#worker.terminate();
    for (const request of this.#waiting.splice(0)) request.reject(this.#end);
  }

  #send(request: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#end) throw this.#end;
      this.#worker.postMessage(request);
      this.#waiting.push({ resolve, reject });
    });
  }
}
