// Readable streams.

import { Buffer, Bytes } from "../buffer/buffer.ts";
import { StringDecoder } from "../buffer/decoder.ts";
import { callable } from "../internal/classes.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { addClosing, addViews, type Closing, closeIfFinished, type Done, fail, guarded } from "./base.ts";
import { setUp, State, Stream, type StreamOptions } from "./base.ts";
import { prematureClose } from "./finished.ts";

export class ReadableState extends State {
  buffer: any[] = [];
  /** It is `null` until anything asks for data. */
  flowing: boolean | null = null;
  reading = false;
  /** Whether `_read` is on the stack, or has never been called. */
  sync = true;
  needReadable = false;
  endEmitted = false;
  dataEmitted = false;
  decoder: InstanceType<typeof StringDecoder> | undefined;
  /** Each target, with the function that disconnects it. */
  pipes = new Map<object, () => void>();
  /** The targets that are full. */
  awaitDrain = new Set<object>();
  scheduled = new Set<(stream: Reader) => void>();
}

/** Runs a step at the next tick, once however often it is asked for. */
function schedule(stream: Reader, step: (stream: Reader) => void): void {
  const { scheduled } = stream._readableState;
  if (scheduled.has(step)) return;
  scheduled.add(step);
  process.nextTick(() => {
    scheduled.delete(step);
    step(stream);
  });
}

function flow(stream: Reader): void {
  while (stream._readableState.flowing && stream.read() !== null);
}

function announce(stream: Reader): void {
  const state = stream._readableState;
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) stream.emit("readable");
  state.needReadable = !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

function readAhead(stream: Reader): void {
  const state = stream._readableState;
  while (
    !state.ended &&
    !state.reading &&
    (state.length < state.highWaterMark || (state.flowing && state.length === 0))
  ) {
    const before = state.length;
    stream.read(0);
    if (before === state.length) break;
  }
}

function start(stream: Reader): void {
  const state = stream._readableState;
  if (!state.reading) stream.read(0);
  stream.emit("resume");
  flow(stream);
}

function finish(stream: Reader): void {
  const state = stream._readableState;
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit("end");
  if (Reflect.get(stream, "allowHalfOpen") === false) process.nextTick(() => Reflect.get(stream, "end").call(stream));
  closeIfFinished(stream);
}

function add(stream: Reader, chunk: any, isFirst: boolean): void {
  const state = stream._readableState;
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount("data") > 0) {
    state.dataEmitted = true;
    stream.emit("data", chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    state.buffer[isFirst ? "unshift" : "push"](chunk);
    if (state.needReadable) schedule(stream, announce);
  }
}

function take(state: ReadableState, size: number): unknown {
  state.length -= size;
  if (state.objectMode || state.buffer[0].length === size) return state.buffer.shift();
  const parts = [];
  for (let left = size; left > 0; left -= parts.at(-1).length) {
    const first = state.buffer.shift();
    if (first.length > left) state.buffer.unshift(first.slice(left));
    parts.push(first.slice(0, left));
  }
  return state.decoder ? parts.join("") : Buffer.concat(parts);
}

/** How much a read gets, if it asks for a size or for `NaN`. */
function available(state: ReadableState, size: number): number {
  if (size <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(size)) return state.flowing ? state.buffer[0].length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

export function asBuffer(chunk: unknown, encoding?: string): Bytes {
  if (typeof chunk === "string") return Buffer.from(chunk, encoding);
  if (chunk instanceof Bytes) return chunk;
  if (ArrayBuffer.isView(chunk)) return new Bytes(chunk.buffer as ArrayBuffer, chunk.byteOffset, chunk.byteLength);
  throw wrongType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);
}

export function initializeReadable(stream: Reader, options: StreamOptions): void {
  stream._readableState = new ReadableState(options, "readable");
  if (options.encoding) stream.setEncoding(options.encoding);
}

export const Readable = callable(
  class Readable extends Stream implements Closing {
    declare _readableState: ReadableState;
    declare destroyed: boolean;
    declare destroy: (error?: unknown) => this;

    _read(_size: number): void {
      throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _read() method is not implemented");
    }

    push(chunk: any, encoding?: string): boolean {
      const state = this._readableState;
      state.reading = false;
      if (chunk === null) {
        if (state.ended) return false;
        const rest = state.decoder?.end();
        if (rest) add(this, rest, false);
        state.ended = true;
        if (state.sync) schedule(this, announce);
        else announce(this);
        return false;
      }
      if (state.ended) fail(this, coded(Error, "ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF"));
      if (state.destroyed || state.errored) return false;
      if (!state.objectMode && chunk !== undefined) chunk = asBuffer(chunk, encoding);
      if (state.decoder && chunk !== undefined) chunk = state.decoder.write(chunk);
      if (state.objectMode || chunk?.length > 0) add(this, chunk, false);
      schedule(this, readAhead);
      return state.length < state.highWaterMark || state.length === 0;
    }

    unshift(chunk: any, encoding?: string): void {
      const { objectMode, decoder } = this._readableState;
      if (chunk === null) this.push(null);
      else if (objectMode) add(this, chunk, true);
      else if (chunk.length > 0) add(this, decoder ? String(chunk) : asBuffer(chunk, encoding), true);
    }

    read(wanted?: number): any {
      const state = this._readableState;
      const size = Math.trunc(Number(wanted));
      if (size > state.highWaterMark) state.highWaterMark = size;
      const isLow =
        state.needReadable || state.length - available(state, size) < state.highWaterMark || state.length === 0;
      if (state.waiting) state.waiting.push(() => schedule(this, readAhead));
      else if (isLow && !state.ended && !state.reading && !state.destroyed && !state.errored) {
        state.reading = state.sync = true;
        state.needReadable ||= state.length === 0;
        guarded(
          (error) => fail(this, error),
          () => this._read(state.highWaterMark),
        );
        state.sync = false;
      }
      const count = available(state, size);
      const chunk = count > 0 ? take(state, count) : null;
      if (!state.ended)
        state.needReadable ||= chunk === null ? state.length <= state.highWaterMark : state.length === 0;
      else if (state.length === 0) schedule(this, finish);
      if (chunk !== null && !state.errored && !state.closeEmitted) {
        state.dataEmitted = true;
        this.emit("data", chunk);
      }
      return chunk;
    }

    setEncoding(encoding: string): this {
      const state = this._readableState;
      const decoder = (state.decoder = new StringDecoder(encoding));
      const text = state.buffer
        .splice(0)
        .map((chunk) => decoder.write(chunk))
        .join("");
      if (text) state.buffer.push(text);
      state.length = text.length;
      return this;
    }

    override on(name: string | symbol, listener: Callback): this {
      super.on(name, listener);
      const state = this._readableState;
      if (name === "data" && state.flowing !== false) this.resume();
      if (name === "readable" && !state.endEmitted) {
        state.needReadable = true;
        state.flowing = false;
        schedule(this, state.length > 0 || state.ended ? announce : readAhead);
      }
      return this;
    }

    override addListener(name: string | symbol, listener: Callback): this {
      return this.on(name, listener);
    }

    override removeListener(name: string | symbol, listener: Callback): this {
      super.removeListener(name, listener);
      if (name === "readable" && this.listenerCount(name) === 0) {
        this._readableState.flowing = null;
        if (this.listenerCount("data") > 0) this.resume();
      }
      return this;
    }

    resume(): this {
      if (!this._readableState.flowing) {
        this._readableState.flowing = this.listenerCount("readable") === 0;
        schedule(this, start);
      }
      return this;
    }

    pause(): this {
      if (this._readableState.flowing !== false) {
        this._readableState.flowing = false;
        this.emit("pause");
      }
      return this;
    }

    isPaused(): boolean {
      return this._readableState.flowing === false;
    }

    override pipe(target: any, options?: { end?: boolean }): any {
      const { pipes, awaitDrain, endEmitted } = this._readableState;
      const unpipe = (): unknown => this.unpipe(target);
      const data = (chunk: unknown): void => {
        if (target.write(chunk) !== false || !pipes.has(target)) return;
        awaitDrain.add(target);
        this.pause();
      };
      const drain = (): unknown => awaitDrain.delete(target) && awaitDrain.size === 0 && this.resume();
      const end = options?.end === false || target._isStdio ? unpipe : () => target.end();
      const failed = (error: unknown): void => {
        unpipe();
        if (target.listenerCount("error") === 0) target.emit("error", error);
      };
      const onTarget = Object.entries({ drain, error: failed, close: unpipe, finish: unpipe });
      pipes.set(target, () => {
        this.off("data", data).off("end", end);
        for (const [name, listener] of onTarget) target.removeListener(name, listener);
        drain();
        target.emit("unpipe", this);
      });
      for (const [name, listener] of onTarget) target.prependListener(name, listener);
      if (endEmitted) process.nextTick(end);
      this.once("end", end).on("data", data);
      target.emit("pipe", this);
      this.resume();
      return target;
    }

    unpipe(target?: object): this {
      const { pipes } = this._readableState;
      for (const [each, disconnect] of pipes) {
        if (each !== (target ?? each)) continue;
        pipes.delete(each);
        disconnect();
        if (pipes.size === 0) this.pause();
      }
      return this;
    }

    async *iterator(options?: { destroyOnReturn?: boolean }): AsyncGenerator<any> {
      const state = this._readableState;
      let wake = (): void => {};
      const changed = (): void => wake();
      const events = ["readable", "end", "error", "close"];
      for (const name of events) this.on(name, changed);
      try {
        for (;;) {
          const chunk = state.destroyed ? null : this.read();
          if (chunk !== null) yield chunk;
          else if (state.errored) throw state.errored;
          else if (state.endEmitted) return;
          else if (state.closeEmitted) throw prematureClose();
          else await new Promise<void>((resolve) => (wake = resolve));
        }
      } finally {
        if (options?.destroyOnReturn === false) for (const name of events) this.off(name, changed);
        else if (!state.endEmitted) this.destroy();
      }
    }

    [Symbol.asyncIterator](): AsyncGenerator<any> {
      return this.iterator();
    }

    async toArray(): Promise<unknown[]> {
      const all = [];
      for await (const chunk of this) all.push(chunk);
      return all;
    }

    async forEach(visit: Callback): Promise<void> {
      for await (const chunk of this) await visit(chunk);
    }

    map(change: Callback): unknown {
      return derived(this, async (chunk) => [await change(chunk)]);
    }

    filter(keeps: Callback): unknown {
      return derived(this, async (chunk) => ((await keeps(chunk)) ? [chunk] : []));
    }

    static from(source: unknown, options?: StreamOptions): unknown {
      return readableFrom(source, options);
    }
  },
  (stream, options: StreamOptions = {}) => {
    initializeReadable(stream, options ?? {});
    setUp(stream, options ?? {}, ["read"]);
  },
);

export type Reader = InstanceType<typeof Readable>;

addClosing(Readable.prototype);
addViews<ReadableState>(Readable.prototype, "_readableState", {
  readable: (state) => !state.destroyed && !state.errored && !state.endEmitted,
  readableAborted: (state) => (state.destroyed || Boolean(state.errored)) && !state.endEmitted,
  readableDidRead: (state) => state.dataEmitted,
  readableEncoding: (state) => state.decoder?.encoding ?? null,
  readableEnded: (state) => state.endEmitted,
  readableFlowing: (state) => state.flowing,
  readableHighWaterMark: (state) => state.highWaterMark,
  readableLength: (state) => state.length,
  readableObjectMode: (state) => state.objectMode,
});

export function readableFrom(source: any, options?: StreamOptions): Reader {
  if (typeof source === "string" || source instanceof Bytes) source = [source];
  const iterate = source?.[Symbol.asyncIterator] ?? source?.[Symbol.iterator];
  if (!iterate) throw wrongType("iterable", "an instance of Iterable", source);
  const iterator = iterate.call(source);
  const stream: Reader = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  const advance = async (): Promise<void> => {
    const { value, done } = await iterator.next();
    stream.push(done ? null : await value);
  };
  stream._read = () => void advance().catch((error) => stream.destroy(error));
  stream._destroy = (error: unknown, done: Done) =>
    void Promise.try(() => iterator.return?.()).then(() => done(error), done);
  return stream;
}

function derived(source: AsyncIterable<unknown>, expand: (chunk: unknown) => Promise<unknown[]>): unknown {
  async function* chunks(): AsyncGenerator<unknown> {
    for await (const chunk of source) yield* await expand(chunk);
  }
  return readableFrom(chunks());
}
