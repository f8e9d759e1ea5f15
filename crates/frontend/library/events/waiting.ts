// Events as promises and as async iterators.

import { abortError } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { EventTarget } from "../web/events.ts";
import type { Emitter } from "./emitter.ts";

type Source = Emitter | EventTarget;

/** Listens for some events of a source and for a signal, and gives the function that ceases to. */
function listen(
  source: Source,
  listeners: [string | symbol, Callback][],
  fail: Callback,
  signal?: AbortSignal,
): () => void {
  const aborted = (): unknown => fail(abortError(signal));
  const apply = (emitter: "on" | "removeListener", target: "addEventListener" | "removeEventListener"): void => {
    for (const [name, listener] of listeners) {
      if ("on" in source) source[emitter](name, listener);
      else source[target](name as string, listener);
    }
    if ("on" in source && listeners[0][0] !== "error") source[emitter]("error", fail);
    signal?.[target]("abort", aborted);
  };
  if (signal?.aborted) throw abortError(signal);
  apply("on", "addEventListener");
  return () => apply("removeListener", "removeEventListener");
}

export async function once(
  source: Source,
  name: string | symbol,
  options?: { signal?: AbortSignal },
): Promise<unknown[]> {
  return new Promise((resolve, reject) => {
    const fail = (error: unknown): void => {
      stop();
      reject(error);
    };
    const succeed = (...values: unknown[]): void => {
      stop();
      resolve(values);
    };
    const stop = listen(source, [[name, succeed]], fail, options?.signal);
  });
}

interface IterationOptions {
  signal?: AbortSignal;
  /** The events that end it. */
  close?: string[];
  highWaterMark?: number;
}

/** An iterator over what `select` makes of each event. A source with more than its mark of unread ones is paused. */
export function iterateEvents<T>(
  source: Source & { pause?(): unknown; resume?(): unknown },
  name: string | symbol,
  { signal, close = [], highWaterMark = Infinity }: IterationOptions,
  select: (values: unknown[]) => T,
): AsyncIterableIterator<T> {
  const unread: T[] = [];
  const readers: PromiseWithResolvers<IteratorResult<T>>[] = [];
  let failure: { error: unknown } | undefined;
  let isDone = false;
  let isPaused = false;
  const finish = (): Promise<IteratorResult<T>> => {
    isDone = true;
    stop();
    for (const reader of readers.splice(0)) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  };
  const fail = (error: unknown): void => {
    if (readers.length > 0) readers.shift()!.reject(error);
    else failure = { error };
    finish();
  };
  const take = (...values: unknown[]): void => {
    if (readers.length > 0) return readers.shift()!.resolve({ value: select(values), done: false });
    if (unread.push(select(values)) > highWaterMark && !isPaused) {
      isPaused = true;
      source.pause?.();
    }
  };
  const stop = listen(source, [[name, take], ...close.map((end): [string, Callback] => [end, finish])], fail, signal);
  return {
    next() {
      if (unread.length > 0) {
        const value = unread.shift()!;
        if (isPaused && unread.length === 0 && !isDone) {
          isPaused = false;
          source.resume?.();
        }
        return Promise.resolve({ value, done: false });
      }
      const failed = failure;
      failure = undefined;
      if (failed) return Promise.reject(failed.error);
      return isDone ? finish() : readers[readers.push(Promise.withResolvers()) - 1].promise;
    },
    return: finish,
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

export function on(source: Source, name: string | symbol, options: IterationOptions = {}): AsyncIterable<unknown[]> {
  return iterateEvents(source, name, options, (values) => values);
}

export function addAbortListener(signal: AbortSignal, listener: Callback): Disposable {
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}
