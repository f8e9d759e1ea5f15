// Writable streams.

import { callable } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { addClosing, addViews, type Closing, closeIfFinished, type Done, fail, guarded } from "./base.ts";
import { setUp, State, Stream, type StreamOptions } from "./base.ts";
import { asBuffer } from "./readable.ts";

interface Write {
  chunk: any;
  encoding: string;
  callback: Done | undefined;
}

const destroyedError = (method: string): Error =>
  coded(Error, "ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`);

export class WritableState extends State {
  buffered: Write[] = [];
  writing = false;
  /** The writes that have ended but not been answered. */
  unanswered = 0;
  corked = 0;
  needDrain = false;
  finalCalled = false;
  finished = false;
  decodeStrings = true;
  defaultEncoding = "utf8";
  /** The callbacks of `end`. */
  onFinished: Done[] = [];

  /** Fails all that still waits. */
  abandon(): void {
    for (const { callback } of this.buffered.splice(0)) callback?.(this.errored ?? destroyedError("write"));
    for (const callback of this.onFinished.splice(0)) callback(this.errored ?? destroyedError("end"));
  }
}

const sizeOf = (state: WritableState, { chunk }: Write): number => (state.objectMode ? 1 : chunk.length);

function answer(stream: Writer, writes: Write[], error: unknown): void {
  const state = stream._writableState;
  state.unanswered--;
  if (!error && state.needDrain && state.length === 0 && !state.ended && !state.destroyed) {
    state.needDrain = false;
    stream.emit("drain");
  }
  for (const { callback } of writes) callback?.(error ?? null);
  if (error) fail(stream, error);
  else advance(stream);
}

/** Starts the next writes or, after the last, the end. */
function advance(stream: Writer): void {
  const state = stream._writableState;
  if (state.waiting) return void state.waiting.push(() => advance(stream));
  while (!state.writing && !state.corked && !state.destroyed && !state.errored && state.buffered.length > 0) {
    const together = stream._writev && (state.buffered.length > 1 || !stream._write);
    const writes = state.buffered.splice(0, together ? state.buffered.length : 1);
    let isSync = true;
    const done = (error?: unknown): void => {
      state.writing = false;
      state.unanswered++;
      for (const write of writes) state.length -= sizeOf(state, write);
      if (error && state.autoDestroy) state.errored ??= error;
      if (isSync) return process.nextTick(answer, stream, writes, error);
      advance(stream);
      answer(stream, writes, error);
    };
    state.writing = true;
    if (together) stream._writev!(writes, done);
    else if (stream._write) stream._write(writes[0].chunk, writes[0].encoding, done);
    else throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _write() method is not implemented");
    isSync = false;
  }
  const isIdle = !state.writing && state.buffered.length === 0 && state.unanswered === 0;
  if (state.ended && isIdle && !state.finalCalled && !state.destroyed && !state.errored) finish(stream);
}

function finish(stream: Writer): void {
  const state = stream._writableState;
  const done = (error?: unknown): void => {
    if (error) return fail(stream, error);
    stream.emit("prefinish");
    process.nextTick(() => {
      if (state.errored || state.closeEmitted) return;
      state.finished = true;
      for (const callback of state.onFinished.splice(0)) callback(null);
      stream.emit("finish");
      closeIfFinished(stream);
    });
  };
  state.finalCalled = true;
  guarded(done, () => (stream._final ? stream._final(done) : done()));
}

export const WRITING_METHODS = ["write", "writev", "final"];

export function initializeWritable(stream: Writer, options: StreamOptions): void {
  stream._writableState = new WritableState(options, "writable");
  stream._writableState.decodeStrings = options.decodeStrings !== false;
  stream._writableState.defaultEncoding = options.defaultEncoding ?? "utf8";
}

export const Writable = callable(
  class Writable extends Stream implements Closing {
    declare _writableState: WritableState;
    declare destroyed: boolean;
    declare destroy: (error?: unknown) => this;

    _write?(chunk: any, encoding: string, done: Done): void;
    _writev?(writes: Write[], done: Done): void;
    _final?(done: Done): void;

    write(chunk: any, encoding?: string | Done, callback?: Done): boolean {
      const state = this._writableState;
      if (typeof encoding === "function") [encoding, callback] = [undefined, encoding];
      if (chunk === null) throw coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");
      const write: Write = { chunk, encoding: encoding || state.defaultEncoding, callback };
      if (!state.objectMode && (typeof chunk !== "string" || state.decodeStrings)) {
        [write.chunk, write.encoding] = [asBuffer(chunk, write.encoding), "buffer"];
      }
      if (state.ended || state.destroyed) {
        const error = state.ended
          ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
          : destroyedError("write");
        if (callback) process.nextTick(callback, error);
        fail(this, error);
        return false;
      }
      state.length += sizeOf(state, write);
      state.buffered.push(write);
      advance(this);
      const hasRoom = state.length < state.highWaterMark || state.length === 0;
      state.needDrain ||= !hasRoom;
      return hasRoom && !state.errored;
    }

    cork(): void {
      this._writableState.corked++;
    }

    uncork(): void {
      if (this._writableState.corked > 0) this._writableState.corked--;
      advance(this);
    }

    setDefaultEncoding(encoding: string): this {
      this._writableState.defaultEncoding = encoding;
      return this;
    }

    end(...values: any[]): this {
      const state = this._writableState;
      const callback = typeof values.at(-1) === "function" && values.pop();
      if (values[0] !== undefined && values[0] !== null) this.write(values[0], values[1]);
      if (callback && (state.finished || state.destroyed)) {
        const finished = () =>
          coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished");
        process.nextTick(callback, state.finished ? finished() : destroyedError("end"));
      } else if (callback) {
        state.onFinished.push(callback);
      }
      state.corked = 0;
      state.ended = true;
      advance(this);
      return this;
    }
  },
  (stream, options: StreamOptions = {}) => {
    initializeWritable(stream, options ?? {});
    setUp(stream, options ?? {}, WRITING_METHODS);
  },
);

export type Writer = InstanceType<typeof Writable>;

addClosing(Writable.prototype);
addViews<WritableState>(Writable.prototype, "_writableState", {
  writable: (state) => !state.destroyed && !state.errored && !state.ended,
  writableCorked: (state) => state.corked,
  writableEnded: (state) => state.ended,
  writableFinished: (state) => state.finished,
  writableHighWaterMark: (state) => state.highWaterMark,
  writableLength: (state) => state.length,
  writableNeedDrain: (state) => state.needDrain,
  writableObjectMode: (state) => state.objectMode,
});

// A duplex stream inherits from `Readable` alone.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: Callback, value: Partial<Writer> | undefined): boolean {
    const isDuplex = (this as object) === Writable && value?._writableState instanceof WritableState;
    return isDuplex || Object.prototype.isPrototypeOf.call(this.prototype, value!);
  },
});
