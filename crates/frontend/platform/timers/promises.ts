// Timers as promises.

import { addAbortListener } from "../events/abort.ts";
import { checkBoolean, checkNumber, checkObject, checkSignal } from "../internal/checks.ts";
import { abortError, coded } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";

interface Options {
  signal?: AbortSignal;
  ref?: boolean;
}

function checkOptions(options: Options, delay?: number): Options {
  if (delay !== undefined) checkNumber(delay, "delay");
  const { signal, ref = true } = checkObject(options, "options");
  checkSignal(signal, "options.signal");
  checkBoolean(ref, "options.ref");
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

function wait<T>(start: (done: () => void) => Timer, value: T, options: Options, delay?: number): Promise<T> {
  return new Promise((resolve, reject) => {
    const { signal, ref } = checkOptions(options, delay);
    const cancel = (): void => {
      timer[Symbol.dispose]();
      reject(abortError(signal));
    };
    const timer = start(() => {
      listening?.[Symbol.dispose]();
      resolve(value);
    });
    if (!ref) timer.unref();
    const listening = signal && addAbortListener(signal, cancel);
  });
}

export function setTimeout<T>(delay?: number, value?: T, options: Options = {}): Promise<T | undefined> {
  return wait((done) => $setTimeout(done, delay), value, options, delay);
}

export function setImmediate<T>(value?: T, options: Options = {}): Promise<T | undefined> {
  return wait($setImmediate, value, options);
}

/** The ticks that come while the consumer is busy are counted, and it gets each, even after an abort. */
export async function* setInterval<T>(delay?: number, value?: T, options: Options = {}): AsyncGenerator<T | undefined> {
  const { signal, ref } = checkOptions(options, delay);
  let unseen = 0;
  let wake = (): void => {};
  const timer = $setInterval(() => {
    unseen++;
    wake();
  }, delay);
  const cancel = (): void => {
    $clearInterval(timer);
    wake();
  };
  if (!ref) timer.unref();
  const listening = signal && addAbortListener(signal, cancel);
  try {
    while (!signal?.aborted) {
      if (unseen === 0) await new Promise<void>((resolve) => (wake = resolve));
      for (; unseen > 0; unseen--) yield value;
    }
    throw abortError(signal);
  } finally {
    $clearInterval(timer);
    listening?.[Symbol.dispose]();
  }
}

class Scheduler {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  wait(delay: number, options?: Options): Promise<unknown> {
    return setTimeout(delay, undefined, options);
  }

  yield(): Promise<unknown> {
    return setImmediate();
  }
}

export const scheduler: Scheduler = Object.create(Scheduler.prototype);
