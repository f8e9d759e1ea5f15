// Events as promises and as async iterators.

import { checkInteger, checkObject, checkSignal } from "../internal/checks.ts";
import { abortError, wrongType } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import type { AbortSignal } from "../web/abort.ts";
import { addAbortListener } from "./abort.ts";

/** An emitter or an `EventTarget`. */
type Source = any;
type Name = string | symbol;

/** Listens for some events of a source, for its errors and for a signal. It gives the function that ceases to. */
function listen(source: Source, wanted: [Name, Callback][], fail: Callback, signal?: AbortSignal): () => void {
  if (checkSignal(signal, "options.signal")?.aborted) throw abortError(signal);
  const isEmitter = typeof source?.on === "function";
  if (!isEmitter && typeof source?.addEventListener !== "function") {
    throw wrongType("emitter", "an instance of EventEmitter", source);
  }
  const listeners: [Name, Callback][] = isEmitter && wanted[0][0] !== "error" ? [...wanted, ["error", fail]] : wanted;
  for (const [name, listener] of listeners) source[isEmitter ? "on" : "addEventListener"](name, listener);
  const abortListener = signal && addAbortListener(signal, () => fail(abortError(signal)));
  return () => {
    for (const [name, listener] of listeners)
      source[isEmitter ? "removeListener" : "removeEventListener"](name, listener);
    abortListener?.[Symbol.dispose]();
  };
}

export async function once(source: Source, name: Name, options: { signal?: AbortSignal } = {}): Promise<unknown[]> {
  const { signal } = checkObject(options, "options");
  const { promise, resolve, reject } = Promise.withResolvers<unknown[]>();
  const fail = (error: unknown): void => {
    stop();
    reject(error);
  };
  const succeed = (...values: unknown[]): void => {
    stop();
    resolve(values);
  };
  const stop = listen(source, [[name, succeed]], fail, signal);
  return promise;
}

interface IterationOptions {
  signal?: AbortSignal;
  /** The events that end it. */
  close?: Name[];
  /** The source is paused when more events than this are unread, and resumed when fewer than the low mark are. */
  highWaterMark?: number;
  lowWaterMark?: number;
}

const ASYNC_ITERATOR: object = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

/** The events of a source, which wait for readers, and the readers who wait for events. */
class Backlog<Item> {
  readonly #source: Source;
  readonly #unread = new Queue<Item>();
  readonly #readers = new Queue<PromiseWithResolvers<IteratorResult<Item>>>();
  readonly #stop: () => void;
  #failure: { error: unknown } | undefined;
  #isDone = false;
  readonly high: number;
  readonly low: number;
  isPaused = false;

  constructor(source: Source, name: Name, options: IterationOptions, select: (values: unknown[]) => Item) {
    this.#source = source;
    this.high = checkInteger(options.highWaterMark ?? Number.MAX_SAFE_INTEGER, "options.highWaterMark", 1);
    this.low = checkInteger(options.lowWaterMark ?? 1, "options.lowWaterMark", 1);
    const take = (...values: unknown[]): void => this.#take(select(values));
    const endings = (options.close ?? []).map((ending): [Name, Callback] => [ending, () => this.finish()]);
    this.#stop = listen(source, [[name, take], ...endings], (error) => this.fail(error), options.signal);
  }

  get size(): number {
    return this.#unread.size;
  }

  #take(value: Item): void {
    if (this.#readers.size > 0) return this.#readers.shift().resolve({ value, done: false });
    this.#unread.push(value);
    if (this.isPaused || this.size <= this.high) return;
    this.isPaused = true;
    this.#source.pause();
  }

  next(): Promise<IteratorResult<Item>> {
    if (this.size > 0) {
      const value = this.#unread.shift();
      if (this.isPaused && this.size < this.low && !this.#isDone) {
        this.isPaused = false;
        this.#source.resume();
      }
      return Promise.resolve({ value, done: false });
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) return Promise.reject(failure.error);
    if (this.#isDone) return this.finish();
    const reader = Promise.withResolvers<IteratorResult<Item>>();
    this.#readers.push(reader);
    return reader.promise;
  }

  fail(error: unknown): void {
    if (this.#readers.size > 0) this.#readers.shift().reject(error);
    else this.#failure = { error };
    this.finish();
  }

  finish(): Promise<IteratorResult<Item>> {
    this.#isDone = true;
    this.#stop();
    for (const reader of this.#readers.takeAll()) reader.resolve({ value: undefined, done: true });
    return Promise.resolve({ value: undefined, done: true });
  }
}

/** An iterator over what `select` makes of the values of each event. */
export function iterateEvents<Item>(
  source: Source,
  name: Name,
  options: IterationOptions,
  select: (values: unknown[]) => Item,
): AsyncIterableIterator<Item> {
  const backlog = new Backlog(source, name, options, select);
  return Object.assign(Object.create(ASYNC_ITERATOR), {
    next: () => backlog.next(),
    return: () => backlog.finish(),
    throw(error: unknown) {
      if (!(error instanceof Error)) throw wrongType("EventEmitter.AsyncIterator", "an instance of Error", error);
      backlog.fail(error);
    },
    [Symbol.for("nodejs.watermarkData")]: backlog,
  });
}

export function on(source: Source, name: Name, options: IterationOptions = {}): AsyncIterable<unknown[]> {
  // The marks have an older spelling too.
  const { highWatermark, lowWatermark } = checkObject(options, "options");
  const { signal, close, highWaterMark = highWatermark, lowWaterMark = lowWatermark } = options;
  return iterateEvents(source, name, { signal, close, highWaterMark, lowWaterMark }, (values) => values);
}
