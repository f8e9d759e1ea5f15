// What readable and writable streams share: being set up, and being destroyed.

import { EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { callable, hide } from "../internal/classes.ts";
import { abortError } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { ReadableState } from "./readable.ts";
import type { WritableState } from "./writable.ts";

export type Done = (error?: unknown, value?: unknown) => void;

export interface StreamOptions {
  objectMode?: boolean;
  highWaterMark?: number;
  autoDestroy?: boolean;
  emitClose?: boolean;
  signal?: AbortSignal;
  [other: string]: any;
}

export const defaultMarks = { bytes: 65536, objects: 16 };

/** The state of one direction of a stream. */
export class State {
  objectMode: boolean;
  highWaterMark: number;
  length = 0;
  ended = false;
  destroyed = false;
  closed = false;
  closeEmitted = false;
  errored: unknown = null;
  autoDestroy: boolean;
  emitClose: boolean;
  /** What waits for `_construct`, until that has finished. */
  waiting: (() => void)[] | undefined;

  constructor(options: StreamOptions, direction: string) {
    this.objectMode = Boolean(options.objectMode || options[`${direction}ObjectMode`]);
    const mark = options.highWaterMark ?? options[`${direction}HighWaterMark`];
    this.highWaterMark = mark ?? (this.objectMode ? defaultMarks.objects : defaultMarks.bytes);
    this.autoDestroy = options.autoDestroy !== false;
    this.emitClose = options.emitClose !== false;
  }
}

export const Stream = callable(
  class Stream extends EventEmitter {
    declare _readableState?: ReadableState;
    declare _writableState?: WritableState;
    declare _construct?: (done: Done) => void;
    declare _destroy?: (error: unknown, done: Done) => void;

    /** The piping of streams that only emit events. */
    pipe(target: any, options?: { end?: boolean }): any {
      const source = this as { pause?(): void; resume?(): void };
      this.on("data", (chunk) => target.write(chunk) === false && source.pause?.());
      target.on("drain", () => source.resume?.());
      if (!target._isStdio && options?.end !== false) this.once("end", () => target.end());
      target.emit("pipe", this);
      return target;
    }
  },
  initializeEmitter,
);

export type AnyStream = InstanceType<typeof Stream>;

const statesOf = (stream: AnyStream): State[] =>
  [stream._readableState, stream._writableState].filter((state) => !!state);

function update(stream: AnyStream, change: Partial<State>): void {
  for (const state of statesOf(stream)) Object.assign(state, change);
}

/** Takes methods from the options, and starts `_construct`. */
export function setUp(stream: AnyStream, options: StreamOptions, methods: string[]): void {
  initializeEmitter(stream, options as object);
  for (const name of [...methods, "destroy", "construct"]) {
    if (typeof options[name] === "function") Reflect.set(stream, `_${name}`, options[name]);
  }
  if (options.signal) addAbortSignal(options.signal, stream);
  if (!stream._construct) return;
  const waiting: (() => void)[] = [];
  update(stream, { waiting });
  process.nextTick(() =>
    stream._construct!((error) =>
      process.nextTick(() => {
        update(stream, { waiting: undefined });
        if (error) destroy(stream, error);
        for (const resume of waiting) resume();
      }),
    ),
  );
}

export function addAbortSignal(signal: AbortSignal, stream: AnyStream): AnyStream {
  const abort = (): unknown => destroy(stream, abortError(signal));
  if (signal.aborted) abort();
  else signal.addEventListener("abort", abort, { once: true });
  return stream;
}

function destroy(stream: AnyStream, reason?: unknown, callback?: Done): AnyStream {
  const [state] = statesOf(stream);
  if (state.destroyed) {
    callback?.();
    return stream;
  }
  update(stream, { destroyed: true, errored: state.errored ?? reason ?? null });
  const closed = (error?: unknown): void => {
    if (state.closed) return;
    update(stream, { closed: true, errored: state.errored ?? error ?? null });
    callback?.(error);
    process.nextTick(() => {
      stream._writableState?.abandon();
      if (error) stream.emit("error", error);
      update(stream, { closeEmitted: true });
      if (state.emitClose) stream.emit("close");
    });
  };
  const close = (): void =>
    guarded(closed, () => (stream._destroy ? stream._destroy(reason ?? null, closed) : closed(reason)));
  if (state.waiting) state.waiting.push(close);
  else close();
  return stream;
}

export function guarded(failed: Done, work: () => void): void {
  try {
    work();
  } catch (error) {
    failed(error);
  }
}

export function fail(stream: AnyStream & Closing, error: unknown): void {
  const [state] = statesOf(stream);
  if (state.autoDestroy) return void stream.destroy(error);
  if (state.errored || state.destroyed) return;
  update(stream, { errored: error });
  process.nextTick(() => stream.emit("error", error));
}

/** Destroys a stream once each of its directions has finished. */
export function closeIfFinished(stream: AnyStream & Closing): void {
  const isFinished = (stream._readableState?.endEmitted ?? true) && (stream._writableState?.finished ?? true);
  if (isFinished && statesOf(stream)[0].autoDestroy) stream.destroy();
}

export interface Closing {
  destroyed: boolean;
  destroy(error?: unknown): this;
}

/** The members that streams of both directions have. */
export function addClosing(prototype: object): void {
  for (const name of ["destroyed", "closed", "errored"] as const) {
    Object.defineProperty(prototype, name, {
      get(this: AnyStream) {
        return statesOf(this)[0]?.[name] ?? (name === "errored" ? null : false);
      },
      set(this: AnyStream, value: boolean) {
        update(this, { [name]: value });
      },
      configurable: true,
    });
  }
  Object.assign(prototype, {
    destroy(this: AnyStream, error?: unknown, callback?: Done) {
      return destroy(this, error, callback);
    },
  });
  hide(prototype, Symbol.asyncDispose, async function (this: AnyStream & Closing) {
    if (!this.destroyed) await new Promise((resolve) => this.once("close", resolve).destroy());
  });
}

/** Adds getters that each read a stream's state. */
export function addViews<S>(prototype: object, field: string, views: Record<string, (state: S) => unknown>): void {
  for (const [name, view] of Object.entries(views)) {
    Object.defineProperty(prototype, name, {
      get() {
        return this[field] && view(this[field]);
      },
      // Old streams assign `readable` and `writable`.
      set() {},
      configurable: true,
    });
  }
}
