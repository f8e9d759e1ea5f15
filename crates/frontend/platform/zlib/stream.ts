// What all the compression streams share.

import { Bytes, kMaxLength } from "../buffer/buffer.ts";
import { checkView, joinBytes } from "../buffer/encodings.ts";
import { checkBoolean } from "../internal/checks.ts";
import { exposeMembers } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import type { Done } from "../stream/base.ts";
import { Transform } from "../stream/duplex.ts";
import { finished } from "../stream/finished.ts";
import { type Engine, NO_FLUSH, Pass } from "./engine.ts";
import { type Options, setting } from "./options.ts";

/** How many steps are taken on this thread before the event loop has a turn. */
const STEPS_IN_A_TURN = 16;

/** The most room that a synchronous step is given, unless the chunks' size is larger. */
const MOST_ROOM = 1 << 20;

/** Empty chunks that stand for each kind of flush, by its number, so that a flush keeps its place among the writes. */
const FLUSHES: Uint8Array[] = Array.from({ length: 6 }, () => new Bytes());

const EMPTY = new Bytes();

/** What goes on with a chunk once the output has been read. */
const RESUME: unique symbol = Symbol("resume");

export const tooLarge = (most: number): Error =>
  coded(RangeError, "ERR_BUFFER_TOO_LARGE", `Cannot create a Buffer larger than ${most} bytes`);

const trailingJunk = (): Error =>
  coded(TypeError, "ERR_TRAILING_JUNK_AFTER_STREAM_END", "Trailing junk found after the end of the compressed stream");

/** The members with underscores are Node's, on which packages such as `minizlib` rely. */
export class ZlibBase extends Transform {
  declare bytesWritten: number;
  declare _handle: Engine | null;
  /** Chunks of output are cut from this, from the offset on. */
  declare _outBuffer: Bytes;
  declare _outOffset: number;
  declare _chunkSize: number;
  declare _defaultFlushFlag: number;
  declare _finishFlushFlag: number;
  declare _defaultFullFlushFlag: number;
  declare _info: unknown;
  declare _maxOutputLength: number;
  declare _rejectGarbageAfterEnd: boolean;
  declare [RESUME]: (() => void) | undefined;

  get _closed(): boolean {
    return !this._handle;
  }

  reset(): void {
    engineOf(this).reset();
  }

  flush(kindOrCallback?: number | Done, lastCallback?: Done): void {
    const [kind, callback] =
      typeof kindOrCallback === "function" ? [undefined, kindOrCallback] : [kindOrCallback, lastCallback];
    const last = this._handle?.format.lastFlush ?? FLUSHES.length - 1;
    const flush = FLUSHES[Math.trunc(setting(kind, "kind", 0, last, this._defaultFullFlushFlag))];
    if (!this.writableEnded) this.write(flush, undefined, callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once("end", callback);
  }

  close(callback?: Done): void {
    if (callback) finished(this, callback);
    this.destroy();
  }

  override _transform(chunk: unknown, _encoding: string, done: Done): void {
    const input = checkView(chunk, "chunk");
    const isLast = this.writableEnded && this.writableLength === input.length;
    const marked = input.length === 0 ? FLUSHES.indexOf(input) : -1;
    transform(this, input, isLast ? this._finishFlushFlag : marked >= 0 ? marked : this._defaultFlushFlag, done);
  }

  /** Having this makes `finish` come when the input has been taken, without waiting for the output to be read. */
  override _final(done: Done): void {
    done();
  }

  override _flush(done: Done): void {
    this._transform(EMPTY, "buffer", done);
  }

  override _read(): void {
    const resume = this[RESUME];
    this[RESUME] = undefined;
    if (resume) $Platform.later(resume);
    else super._read();
  }

  override _destroy(error: Error | null, done: Done): void {
    closeEngine(this);
    if (this[RESUME]) this._read();
    done(error);
  }

  /** Without a callback, it gives all the output at once and closes the engine. */
  _processChunk(chunk: Uint8Array, flush: number, callback?: Done): Bytes | undefined {
    if (callback) return void transform(this, chunk, flush, callback);
    try {
      return transformAtOnce(this, chunk, flush);
    } finally {
      closeEngine(this);
    }
  }
}

exposeMembers(ZlibBase.prototype);

export function initializeStream(stream: ZlibBase, options: Options, engine: Engine): void {
  const { fullFlush, finish, lastFlush } = engine.format;
  const { rejectGarbageAfterEnd = false } = options;
  Reflect.apply(Transform, stream, [
    { autoDestroy: true, ...options, encoding: null, objectMode: false, writableObjectMode: false },
  ]);
  stream.bytesWritten = 0;
  stream._handle = engine;
  stream._outBuffer = EMPTY;
  stream._outOffset = 0;
  stream._chunkSize = setting(options.chunkSize, "options.chunkSize", 64, Infinity, 1 << 14);
  // A subclass that takes its own steps expects the room to be there.
  if (stream._processChunk !== ZlibBase.prototype._processChunk) stream._outBuffer = new Bytes(stream._chunkSize);
  stream._defaultFlushFlag = setting(options.flush, "options.flush", 0, lastFlush, NO_FLUSH);
  stream._finishFlushFlag = setting(options.finishFlush, "options.finishFlush", 0, lastFlush, finish);
  stream._defaultFullFlushFlag = fullFlush;
  stream._info = options.info;
  stream._maxOutputLength = setting(options.maxOutputLength, "options.maxOutputLength", 1, kMaxLength, kMaxLength);
  stream._rejectGarbageAfterEnd = checkBoolean(rejectGarbageAfterEnd, "options.rejectGarbageAfterEnd");
  stream[RESUME] = undefined;
}

export function engineOf(stream: ZlibBase): Engine {
  if (!stream._handle) throw coded(Error, "ERR_INTERNAL_ASSERTION", "zlib binding closed");
  return stream._handle;
}

function closeEngine(stream: ZlibBase): void {
  stream._handle?.close();
  stream._handle = null;
}

function roomOf(stream: ZlibBase): Uint8Array {
  if (stream._outOffset === stream._outBuffer.length) {
    stream._outBuffer = new Bytes(stream._chunkSize);
    stream._outOffset = 0;
  }
  return stream._outBuffer.subarray(stream._outOffset);
}

/** Quick steps are taken on this thread, a few in each turn of the event loop, and slow ones in the pool. */
function transform(stream: ZlibBase, input: Uint8Array, flush: number, done: Done): void {
  if (!stream._handle) return process.nextTick(done);
  const pass = new Pass(stream._handle, input, flush);
  const before = stream.bytesWritten;

  /** Hands on what a step has written, and says whether the next may follow. */
  function deliver(written: number): boolean {
    stream.bytesWritten = before + pass.read;
    if (pass.error) return fail(pass.error);
    const start = stream._outOffset;
    stream._outOffset += written;
    const hasRoom =
      written === 0 || stream.destroyed || stream.push(stream._outBuffer.subarray(start, start + written));
    if (stream.destroyed) done();
    else if (pass.isDone) finish();
    else if (hasRoom) return true;
    else stream[RESUME] = proceed;
    return false;
  }

  function fail(error: Error): false {
    stream.destroy(error);
    return false;
  }

  function finish(): void {
    if (pass.hasLeftover && stream._rejectGarbageAfterEnd) return void done(trailingJunk());
    if (pass.hasLeftover) stream.push(null);
    done();
  }

  function proceed(): void {
    if (!stream._handle) return done();
    for (let steps = 0; steps < STEPS_IN_A_TURN; steps++) {
      if (pass.isSlow) return pass.stepInPool(roomOf(stream), (written) => deliver(written) && proceed());
      if (!deliver(pass.step(roomOf(stream)))) return;
    }
    $Platform.later(proceed);
  }

  $Platform.later(proceed);
}

function transformAtOnce(stream: ZlibBase, input: Uint8Array, flush: number): Bytes {
  const pass = new Pass(engineOf(stream), input, flush);
  const most = stream._maxOutputLength;
  const parts: Uint8Array[] = [];
  let length = 0;
  let room: Uint8Array = EMPTY;
  while (!pass.isDone) {
    if (room.length === 0) room = new Uint8Array(Math.max(stream._chunkSize, Math.min(length, MOST_ROOM)));
    const written = pass.step(room);
    if (pass.error) throw pass.error;
    length += written;
    if (length > most) throw tooLarge(most);
    parts.push(room.subarray(0, written));
    room = room.subarray(written);
  }
  stream.bytesWritten = pass.read;
  if (pass.hasLeftover && stream._rejectGarbageAfterEnd) throw trailingJunk();
  return new Bytes(joinBytes(parts, length));
}
