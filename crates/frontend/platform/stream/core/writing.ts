// The writing side of a stream: a queue of chunks that go to `_write` one at a time, and then the end.

import { Buffer } from "../../buffer/buffer.ts";
import { coded } from "../../internal/errors.ts";
import { Queue } from "../../internal/queue.ts";
import type { Done, StreamLike, StreamOptions } from "../base.ts";
import { afterDestruction, calledTwice, nullValue, wrongChunk } from "../errors.ts";
import { asBuffer, checkEncoding, Side } from "./side.ts";
import type { Writer } from "../writable.ts";

export interface Write {
  chunk: any;
  encoding: string;
  callback: Done;
}

/** The callback of a write that was given none. */
function unheeded(): void {}

/** Writes that `_write` has completed at once, and that share a callback. They are answered together at the next tick. */
interface Answers {
  callback: Done;
  count: number;
}

export class WritableState extends Side {
  /** Naming its class would make the compiler predict that layout, which no stream has, since `callable` makes them. */
  readonly #stream: StreamLike;
  readonly #queued = new Queue<Write>();
  /** The callback and the size of what `_write` is busy with. */
  #current: Done | undefined;
  #currentSize = 0;
  #answers: Answers | undefined;
  /** The callbacks of `end`. */
  #onFinish: Done[] = [];
  /** It is `false` for a stream that was made without this side, or that a program has declared unwritable. */
  declare writable?: boolean;
  decodeStrings: boolean;
  corked = 0;
  writing = false;
  /** Whether queued writes are being started, further up the stack. */
  bufferProcessing = false;
  /** How many writes and later steps are still to be answered. The stream cannot finish before they are. */
  pendingcb = 0;
  needDrain = false;
  ending = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  /** What `_write` calls when it is done. */
  readonly onwrite: Done = (error) => this.#written(error);

  constructor(stream: Writer, options: StreamOptions, prefix?: "writable") {
    super(stream, options, prefix);
    this.#stream = stream;
    this.decodeStrings = options.decodeStrings !== false;
  }

  get buffered(): Write[] {
    return this.getBuffer();
  }

  get bufferedRequestCount(): number {
    return this.#queued.size;
  }

  getBuffer(): Write[] {
    return this.#queued.toArray();
  }

  // Writing.

  /** Says whether more would be welcome, or gives the error that the chunk was refused with. */
  write(chunk: any, encoding?: string | null, callback: Done = unheeded): boolean | Error {
    if (chunk === null) throw nullValue();
    if (!this.objectMode) {
      if (encoding && encoding !== "buffer") checkEncoding(encoding);
      encoding ||= this.defaultEncoding;
      if (typeof chunk !== "string" && !ArrayBuffer.isView(chunk)) throw wrongChunk(chunk);
      if (typeof chunk !== "string" || this.decodeStrings) {
        chunk = typeof chunk === "string" ? Buffer.from(chunk, encoding) : asBuffer(chunk);
        encoding = "buffer";
      }
    }
    const { lifecycle } = this;
    if (this.ending || lifecycle.destroyed) return this.#refuse(callback);
    const size = this.sizeOf(chunk);
    this.length += size;
    this.pendingcb++;
    if (this.writing || this.corked || lifecycle.errored || !lifecycle.constructed) {
      this.#queued.push({ chunk, encoding: encoding!, callback });
    } else {
      this.#begin(size, callback);
      this.#stream._write(chunk, encoding!, this.onwrite);
      this.sync = false;
    }
    if (!this.hasRoom()) this.needDrain = true;
    return this.hasRoom() && !lifecycle.isBroken;
  }

  #refuse(callback: Done): Error {
    const error = this.ending
      ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
      : afterDestruction("write");
    process.nextTick(callback, error);
    this.lifecycle.failSoon(error);
    return error;
  }

  #begin(size: number, callback: Done): void {
    this.#current = callback;
    this.#currentSize = size;
    this.writing = this.sync = true;
  }

  /** Starts what is queued, for as long as the sink completes writes at once. */
  #writeQueued(): void {
    const { lifecycle } = this;
    if (this.#queued.size === 0 || this.corked || this.bufferProcessing) return;
    if (lifecycle.destroyed || !lifecycle.constructed) return;
    this.bufferProcessing = true;
    if (this.#queued.size > 1 && this.#stream._writev) this.#writeTogether(this.#queued.takeAll());
    else while (this.#queued.size > 0 && !this.writing) this.#writeNext();
    this.bufferProcessing = false;
  }

  #writeNext(): void {
    const { chunk, encoding, callback } = this.#queued.shift();
    this.#begin(this.sizeOf(chunk), callback);
    if (this.lifecycle.destroyed) this.#written(afterDestruction("write"));
    else this.#stream._write(chunk, encoding, this.onwrite);
    this.sync = false;
  }

  #writeTogether(writes: Write[]): void {
    const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== unheeded);
    const answerAll: Done = (error) => {
      for (const callback of callbacks) callback(error);
    };
    this.pendingcb -= writes.length - 1;
    this.#begin(this.length, callbacks.length > 0 ? answerAll : unheeded);
    const allBuffers = writes.every((write) => write.encoding === "buffer");
    this.#stream._writev!(Object.assign(writes, { allBuffers }), this.onwrite);
    this.sync = false;
  }

  #written(error: unknown): void {
    const callback = this.#current;
    if (!callback) return this.lifecycle.fail(calledTwice());
    const { sync } = this;
    this.#current = undefined;
    this.writing = false;
    this.length -= this.#currentSize;
    if (error) {
      this.lifecycle.record(error);
      if (sync) process.nextTick(() => this.#answerWithError(callback, error));
      else this.#answerWithError(callback, error);
      return;
    }
    this.#writeQueued();
    if (sync) this.#answerSoon(callback);
    else this.#answer({ callback, count: 1 });
  }

  #answerSoon(callback: Done): void {
    // With no callback to call and no `drain` to emit, the tick can be saved. Node does so only for bytes.
    const isNews = this.objectMode || (this.needDrain && this.length === 0) || this.lifecycle.destroyed;
    if (callback === unheeded && (this.#answers || !isNews)) {
      this.pendingcb--;
      // `_write` itself may have ended the stream.
      if (this.ending) this.#finishIfDue(true);
    } else if (this.#answers?.callback === callback) {
      this.#answers.count++;
    } else {
      const answers = { callback, count: 1 };
      this.#answers = answers;
      process.nextTick(() => {
        this.#answers = undefined;
        this.#answer(answers);
      });
    }
  }

  #answer({ callback, count }: Answers): void {
    if (this.needDrain && this.length === 0 && !this.ending && !this.lifecycle.destroyed) {
      this.needDrain = false;
      this.#stream.emit("drain");
    }
    for (let left = count; left > 0; left--) {
      this.pendingcb--;
      callback(null);
    }
    if (this.lifecycle.destroyed) this.#abandon();
    this.#finishIfDue(true);
  }

  #answerWithError(callback: Done, error: unknown): void {
    this.pendingcb--;
    callback(error);
    this.#abandon();
    this.lifecycle.fail(error);
  }

  /** Fails all that waits. A write that is under way is answered first, and that comes back here. */
  #abandon(): void {
    if (this.writing) return;
    for (const { chunk, callback } of this.#queued.takeAll()) {
      this.length -= this.sizeOf(chunk);
      if (callback !== unheeded) callback(this.lifecycle.errored ?? afterDestruction("write"));
    }
    if (this.#onFinish.length > 0) this.#answerEnd(this.lifecycle.errored ?? afterDestruction("end"));
  }

  /** Prepares for the stream's destruction. */
  abandonSoon(): void {
    if (this.lifecycle.destroyed) return;
    if (this.#queued.size > 0 || this.#onFinish.length > 0) process.nextTick(() => this.#abandon());
  }

  uncork(): void {
    if (this.corked === 0) return;
    this.corked--;
    if (!this.writing) this.#writeQueued();
    this.#finishIfDue(true);
  }

  /** Starts what had to wait for `_construct`. */
  proceed(): void {
    if (!this.writing) this.#writeQueued();
    this.#finishIfDue(false);
  }

  // Ending.

  /** `refusal` is the error that the last chunk was refused with, if it was. */
  end(refusal: Error | undefined, callback?: Done): void {
    const { lifecycle } = this;
    let error: unknown = refusal;
    if (!error && !this.ending && !lifecycle.errored) {
      this.ending = true;
      this.#finishIfDue(true);
      this.ended = true;
    } else if (callback && !error) {
      error = this.#whyNoEnd();
    }
    if (!callback) return;
    error ||= lifecycle.errored;
    if (error || this.finished) process.nextTick(callback, error);
    else this.#onFinish.push(callback);
  }

  #whyNoEnd(): unknown {
    if (this.finished) {
      return coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished");
    }
    return this.lifecycle.destroyed ? afterDestruction("end") : null;
  }

  #isDue(): boolean {
    if (!this.ending || this.finished || this.writing || this.length > 0 || this.#queued.size > 0) return false;
    const { constructed, isBroken, errorEmitted, closeEmitted } = this.lifecycle;
    return constructed && !isBroken && !errorEmitted && !closeEmitted;
  }

  #finishIfDue(waitsATick: boolean): void {
    if (!this.#isDue()) return;
    if (!this.prefinished && !this.finalCalled) {
      if (typeof this.#stream._final === "function") this.#callFinal();
      else this.#prefinish();
    }
    if (this.pendingcb > 0) return;
    if (waitsATick) {
      this.pendingcb++;
      process.nextTick(() => {
        this.pendingcb--;
        if (this.#isDue()) this.#finish();
      });
    } else if (this.#isDue()) {
      this.#finish();
    }
  }

  #callFinal(): void {
    const done: Done = (error) => {
      if (hasAnswered) return this.lifecycle.fail(error ?? calledTwice());
      hasAnswered = true;
      this.#finalized(error);
    };
    let hasAnswered = false;
    this.finalCalled = this.sync = true;
    this.pendingcb++;
    try {
      this.#stream._final!(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }

  #finalized(error: unknown): void {
    this.pendingcb--;
    if (error) {
      this.#answerEnd(error);
      if (this.sync) this.lifecycle.failSoon(error);
      else this.lifecycle.fail(error);
    } else if (this.#isDue()) {
      this.#prefinish();
      this.pendingcb++;
      process.nextTick(() => {
        this.pendingcb--;
        this.#finish();
      });
    }
  }

  #prefinish(): void {
    this.prefinished = true;
    this.#stream.emit("prefinish");
  }

  #finish(): void {
    const stream = this.#stream;
    this.finished = true;
    this.#answerEnd(null);
    stream.emit("finish");
    if (this.lifecycle.autoDestroy && (stream._readableState?.isDone() ?? true)) stream.destroy();
  }

  #answerEnd(error: unknown): void {
    for (const callback of this.#onFinish.splice(0)) callback(error);
  }

  /** Whether the stream need not stay open for this side. */
  isDone(): boolean {
    return this.finished || this.writable === false;
  }

  revive(): void {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }
}
