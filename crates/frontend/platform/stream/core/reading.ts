// The reading side of a stream: a buffer that `_read` is asked to fill, and that is emptied by `read` or by flowing.

import { Buffer } from "../../buffer/buffer.ts";
import { StringDecoder } from "../../buffer/decoder.ts";
import { coded, outOfRange } from "../../internal/errors.ts";
import { Queue } from "../../internal/queue.ts";
import { hasListeners, type StreamLike, type StreamOptions } from "../base.ts";
import { wrongChunk } from "../errors.ts";
import type { Reader } from "./readable.ts";
import { asBuffer, Side } from "./side.ts";

const LARGEST_MARK = 2 ** 30;

export class ReadableState extends Side {
  /** Naming its class would make the compiler predict that layout, which no stream has, since `callable` makes them. */
  readonly #stream: StreamLike;
  readonly #chunks = new Queue<any>();
  /** It is `false` for a stream that was made without this side, or that a program has declared unreadable. */
  declare readable?: boolean;
  decoder: InstanceType<typeof StringDecoder> | null = null;
  encoding: string | null = null;
  /** Whether chunks are emitted as they come. It is `null` until anything asks for data. */
  flowing: boolean | null = null;
  /** Whether `pause` was called since the last `resume`. */
  paused = false;
  /** Whether `_read` has been called and has not pushed since. */
  reading = false;
  /** Whether the consumer has found too little, and so is owed a `readable` event. */
  needReadable = false;
  /** Whether a `readable` event is on its way, or has come and not been acted on. */
  emittedReadable = false;
  readableListening = false;
  /** Whether a tick is scheduled to read ahead. */
  readingMore = false;
  resumeScheduled = false;
  dataEmitted = false;
  endEmitted = false;
  /** The targets of `pipe`. */
  pipes: StreamLike[] = [];
  /** The targets that are full. It is made by the first `pipe`. */
  fullTargets: Set<StreamLike> | undefined;

  constructor(stream: Reader, options: StreamOptions, prefix?: "readable") {
    super(stream, options, prefix);
    this.#stream = stream;
    if (options.encoding) this.decodeAs(options.encoding);
  }

  /** The buffered chunks are those from `bufferIndex` on. */
  get buffer(): unknown[] {
    return this.#chunks.items;
  }

  get bufferIndex(): number {
    return this.#chunks.start;
  }

  /** As Node has it: a set if there are several targets, and else the one target if that is full. */
  get awaitDrainWriters(): unknown {
    return this.pipes.length > 1 ? this.fullTargets : (this.fullTargets?.values().next().value ?? null);
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  decodeAs(encoding: string): void {
    const decoder = new StringDecoder(encoding);
    this.decoder = decoder;
    this.encoding = decoder.encoding;
    const text = this.#chunks.takeAll().reduce((text, chunk) => text + decoder.write(chunk), "");
    if (text !== "") this.#chunks.push(text);
    this.length = text.length;
  }

  // Filling the buffer.

  /** Takes a chunk from the source, and says whether more would be welcome. */
  append(chunk: any, encoding?: string): boolean {
    if (chunk === null) return this.#endInput();
    let isDecoded = Boolean(encoding);
    if (!this.objectMode && chunk !== undefined) {
      isDecoded = typeof chunk === "string" && (encoding || this.defaultEncoding) === this.encoding;
      if (!isDecoded) chunk = this.#bytesOf(chunk, encoding);
      if (chunk === null) return false;
    }
    if (!this.#isEmpty(chunk)) {
      if (this.ended) return this.#refuse("ERR_STREAM_PUSH_AFTER_EOF", "stream.push() after EOF");
      if (this.lifecycle.isBroken) return false;
      if (this.decoder && !isDecoded) chunk = this.decoder.write(chunk);
    }
    this.reading = false;
    if (!this.#isEmpty(chunk)) this.#accept(chunk, false);
    this.#readAheadSoon();
    return !this.ended && this.hasRoom();
  }

  /**
   * Hands bytes straight to the listeners if that is all that `append` would do, and says whether it has. It is for a source
   * that goes on without being asked again, which saves a tick for each chunk.
   */
  passOn(bytes: Uint8Array): boolean {
    if (!this.flowing || !this.reading || this.length > 0 || this.sync || this.decoder) return false;
    if (!hasListeners(this.#stream, "data")) return false;
    this.#deliver(bytes);
    return true;
  }

  /** Takes a chunk back from the consumer. */
  prepend(chunk: any, encoding?: string): boolean {
    if (chunk === null) return this.#endInput();
    if (!this.objectMode && chunk !== undefined) {
      const isDecoded = typeof chunk === "string" && (encoding || this.defaultEncoding) === this.encoding;
      if (!isDecoded) chunk = this.#bytesOf(chunk, encoding);
      if (chunk === null) return false;
      if (!isDecoded && this.encoding) chunk = chunk.toString(this.encoding);
    }
    if (!this.#isEmpty(chunk)) {
      if (this.endEmitted)
        return this.#refuse("ERR_STREAM_UNSHIFT_AFTER_END_EVENT", "stream.unshift() after end event");
      if (this.lifecycle.isBroken) return false;
      this.#accept(chunk, true);
      this.#readAheadSoon();
    }
    return !this.ended && this.hasRoom();
  }

  #isEmpty(chunk: any): boolean {
    return !this.objectMode && !(chunk?.length > 0);
  }

  /** What is neither text nor bytes fails the stream, and gives `null`. */
  #bytesOf(chunk: unknown, encoding?: string): Uint8Array | null {
    if (typeof chunk === "string") return Buffer.from(chunk, encoding || this.defaultEncoding);
    if (ArrayBuffer.isView(chunk)) return asBuffer(chunk);
    this.lifecycle.fail(wrongChunk(chunk));
    return null;
  }

  #refuse(code: string, message: string): false {
    this.lifecycle.fail(coded(Error, code, message));
    return false;
  }

  #accept(chunk: unknown, isFirst: boolean): void {
    if (this.flowing && this.length === 0 && !this.sync && hasListeners(this.#stream, "data")) {
      this.#deliver(chunk);
      return;
    }
    this.length += this.sizeOf(chunk);
    if (isFirst) this.#chunks.unshift(chunk);
    else this.#chunks.push(chunk);
    if (this.needReadable) this.#announceSoon();
  }

  #endInput(): false {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) {
      this.#chunks.push(rest);
      this.length += this.sizeOf(rest);
    }
    this.ended = true;
    if (this.sync) {
      this.#announceSoon();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      this.#announce();
    }
    return false;
  }

  #askSource(): void {
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.#stream._read(this.highWaterMark);
    } catch (error) {
      this.lifecycle.fail(error);
    }
    this.sync = false;
  }

  #canAskSource(): boolean {
    return !this.ended && !this.reading && this.lifecycle.constructed && !this.lifecycle.isBroken;
  }

  #readAheadSoon(): void {
    if (this.readingMore || this.reading || !this.lifecycle.constructed) return;
    this.readingMore = true;
    process.nextTick(() => this.#readAhead());
  }

  /** Fills the buffer up to its mark, for as long as the source answers at once and with something. */
  #readAhead(): void {
    while (!this.ended && !this.reading && (this.length < this.highWaterMark || (this.flowing && this.length === 0))) {
      const before = this.length;
      this.#stream.read(0);
      if (this.length === before) break;
    }
    this.readingMore = false;
  }

  /** Starts what had to wait for `_construct`. */
  proceed(): void {
    if (!this.needReadable) return;
    if (this.highWaterMark > 0) this.#readAheadSoon();
    else process.nextTick(() => this.#stream.read(0));
  }

  // Emptying it.

  /** A size of `NaN` asks for whatever comes next, and one of 0 only sets things going. */
  read(size: number): unknown {
    if (size > this.highWaterMark) this.#raiseMark(size);
    if (size !== 0) this.emittedReadable = false;
    const isDrained = this.ended && this.length === 0;
    if (size === 0 && this.needReadable && !isDrained && (this.ended || !this.hasRoom())) {
      this.#announceSoon();
      return null;
    }
    let count = this.#available(size);
    if (this.ended && count === 0) {
      if (isDrained) this.#endSoon();
      return null;
    }
    const isLow = this.needReadable || this.length === 0 || this.length - count < this.highWaterMark;
    if (isLow && this.#canAskSource()) {
      this.#askSource();
      if (!this.reading) count = this.#available(size);
    }
    const chunk = count > 0 && this.length > 0 ? this.#take(count) : null;
    if (chunk === null && this.length <= this.highWaterMark) this.needReadable = true;
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (size !== count) this.#endSoon();
    }
    if (chunk !== null && !this.lifecycle.errorEmitted && !this.lifecycle.closeEmitted) this.#deliver(chunk);
    return chunk;
  }

  /** Makes room for a large read. Powers of two keep the mark from creeping up with each such read. */
  #raiseMark(size: number): void {
    if (size > LARGEST_MARK) throw outOfRange("size", "<= 1GiB", size);
    this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }

  /** How much a read of some size would get now. */
  #available(size: number): number {
    if (size <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(size))
      return this.length > 0 && (this.flowing || !this.decoder) ? this.#chunks.first.length : this.length;
    if (size <= this.length) return size;
    return this.ended ? this.length : 0;
  }

  #take(count: number): unknown {
    const chunks = this.#chunks;
    this.length -= count;
    if (this.objectMode || chunks.first.length === count) return chunks.shift();
    const parts = [];
    let left = count;
    while (left > 0 && chunks.first.length <= left) {
      left -= chunks.first.length;
      parts.push(chunks.shift());
    }
    if (left > 0) {
      parts.push(chunks.first.slice(0, left));
      chunks.first = chunks.first.slice(left);
    }
    if (parts.length === 1) return parts[0];
    return this.decoder ? parts.join("") : Buffer.concat(parts);
  }

  #deliver(chunk: unknown): void {
    // Each target says anew whether it is full.
    if (this.fullTargets?.size) this.fullTargets.clear();
    this.dataEmitted = true;
    this.#stream.emit("data", chunk);
  }

  #flow(): void {
    while (this.flowing && this.#stream.read() !== null);
  }

  #announceSoon(): void {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    process.nextTick(() => this.#announce());
  }

  #announce(): void {
    if (!this.lifecycle.isBroken && (this.length > 0 || this.ended)) {
      this.#stream.emit("readable");
      this.emittedReadable = false;
    }
    if (!this.flowing && !this.ended && this.length <= this.highWaterMark) this.needReadable = true;
    this.#flow();
  }

  #endSoon(): void {
    if (!this.endEmitted) process.nextTick(() => this.#end());
  }

  #end(): void {
    const { lifecycle } = this;
    // The consumer may have put something back in the meantime.
    if (this.endEmitted || this.length > 0 || lifecycle.errored || lifecycle.closeEmitted) return;
    const stream: StreamLike = this.#stream;
    this.endEmitted = true;
    stream.emit("end");
    if (stream.allowHalfOpen === false && stream.writable) {
      process.nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
    } else if (lifecycle.autoDestroy && (stream._writableState?.isDone() ?? true)) {
      stream.destroy();
    }
  }

  /** Whether the stream need not stay open for this side. */
  isDone(): boolean {
    return this.endEmitted || this.readable === false;
  }

  revive(): void {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  // Choosing between the two ways of emptying it.

  resume(): void {
    if (this.lifecycle.destroyed) return;
    if (!this.flowing) {
      this.flowing = !this.readableListening;
      if (!this.resumeScheduled) process.nextTick(() => this.#startFlowing());
      this.resumeScheduled = true;
    }
    this.paused = false;
  }

  #startFlowing(): void {
    if (!this.reading) this.#stream.read(0);
    this.resumeScheduled = false;
    this.#stream.emit("resume");
    this.#flow();
    if (this.flowing && !this.reading) this.#stream.read(0);
  }

  pause(): void {
    if (this.lifecycle.destroyed) return;
    if (this.flowing !== false) {
      this.flowing = false;
      this.#stream.emit("pause");
    }
    this.paused = true;
  }

  /** A listener for `data` starts the flow, unless the stream has been paused. */
  gainedDataListener(): void {
    this.readableListening ||= hasListeners(this.#stream, "readable");
    if (this.flowing !== false) this.#stream.resume();
  }

  /** A listener for `readable` stops the flow, since it is going to call `read`. */
  gainedReadableListener(): void {
    if (this.endEmitted || this.readableListening) return;
    this.readableListening = this.needReadable = true;
    this.flowing = this.emittedReadable = false;
    if (this.length > 0) this.#announceSoon();
    else if (!this.reading) process.nextTick(() => this.#stream.read(0));
  }

  /** It waits a tick, since `once` removes its listener just before that may add itself again. */
  lostReadableListener(): void {
    process.nextTick(() => {
      this.readableListening = hasListeners(this.#stream, "readable");
      if (this.resumeScheduled && !this.paused) this.flowing = true;
      else if (hasListeners(this.#stream, "data")) this.#stream.resume();
      else if (!this.readableListening) this.flowing = null;
    });
  }
}
