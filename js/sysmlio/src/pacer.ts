// Keeps long work from holding up the event loop.

/** Work yields once it has run this long, which leaves room for one more step within 8 ms. */
const SLICE_MS = 4;

/** Unlike timers, messages are neither clamped nor slowed in a background tab. */
let channel: MessageChannel | undefined;
const waiting: (() => void)[] = [];

export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    // In Node an open port would keep the process alive.
    if (typeof process === "object" && typeof setImmediate === "function") return void setImmediate(resolve);
    if (!channel) {
      channel = new MessageChannel();
      channel.port1.onmessage = () => waiting.shift()?.();
    }
    waiting.push(resolve);
    channel.port2.postMessage(null);
  });
}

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
