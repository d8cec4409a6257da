// Keeps long work from holding up the event loop.
//
// Invariant: it never waits for a timer or a frame, which a browser slows in a background tab.

/** Work yields once it has run this long, which leaves room for one more step within 8 ms. */
const SLICE_MS = 4;

let channel: MessageChannel | undefined;
/** One callback for each message that is on its way through the channel, in order. */
const waiting: (() => void)[] = [];

/** Resolves in a new task, so that other tasks can run first. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    // In Node an open port would keep the process alive.
    if (typeof process === "object" && typeof setImmediate === "function") {
      setImmediate(resolve);
      return;
    }
    if (!channel) {
      channel = new MessageChannel();
      channel.port1.onmessage = () => waiting.shift()?.();
    }
    waiting.push(resolve);
    channel.port2.postMessage(null);
  });
}

/** Tells one piece of long work when it is time to yield. */
export class Pacer {
  #sliceStart = performance.now();

  get isDue(): boolean {
    return performance.now() - this.#sliceStart >= SLICE_MS;
  }

  async pause(): Promise<void> {
    await nextTask();
    this.#sliceStart = performance.now();
  }
}
