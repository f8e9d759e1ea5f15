// Timers as promises.

import { abortError } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

function wait<T>(start: (done: () => void) => Timer, value: T, { signal, ref = true }: Options = {}): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(abortError(signal));
    const cancel = (): void => {
      clearTimeout(timer);
      reject(abortError(signal));
    };
    const timer = start(() => {
      signal?.removeEventListener("abort", cancel);
      resolve(value);
    });
    if (!ref) timer.unref();
    signal?.addEventListener("abort", cancel, { once: true });
  });
}

// A test may replace the globals, which does not affect these in Node.
const timers = { setTimeout, setImmediate };

function sleep<T>(delay?: number, value?: T, options?: Options): Promise<T | undefined> {
  return wait((done) => timers.setTimeout(done, delay), value, options);
}

function immediately<T>(value?: T, options?: Options): Promise<T | undefined> {
  return wait(timers.setImmediate, value, options);
}

async function* repeatedly<T>(delay = 1, value?: T, options?: Options): AsyncGenerator<T | undefined> {
  for (let due = performance.now() + delay; ; due += delay) yield await sleep(due - performance.now(), value, options);
}

export const scheduler = {
  wait: (delay: number, options?: Options): Promise<unknown> => sleep(delay, undefined, options),
  yield: (): Promise<unknown> => immediately(),
};

export { immediately as setImmediate, repeatedly as setInterval, sleep as setTimeout };
