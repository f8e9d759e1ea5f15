// Streams that are both read and written.

import { callable } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { type Done, setUp, type StreamOptions } from "./base.ts";
import { initializeReadable, Readable, type Reader } from "./readable.ts";
import { initializeWritable, Writable, type Writer, WRITING_METHODS } from "./writable.ts";

function initializeDuplex(stream: Reader, options: StreamOptions | undefined, methods: string[] = []): void {
  options ??= {};
  initializeReadable(stream, options);
  initializeWritable(stream as Reader & Writer, options);
  Object.assign(stream, { allowHalfOpen: options.allowHalfOpen !== false });
  if (options.readable === false) stream._readableState.ended = stream._readableState.endEmitted = true;
  if (options.writable === false) stream._writableState!.ended = stream._writableState!.finished = true;
  setUp(stream, options, ["read", ...WRITING_METHODS, ...methods]);
}

export const Duplex = callable(class Duplex extends Readable {}, initializeDuplex);

const { constructor: _, ...writing } = Object.getOwnPropertyDescriptors<object>(Writable.prototype);
Object.defineProperties(Duplex.prototype, writing);

/** The callback of the write that waits for the output to be read. */
const HELD: unique symbol = Symbol("held");

function initializeTransform(stream: Reader, options?: StreamOptions): void {
  initializeDuplex(stream, options, ["transform", "flush"]);
  stream._readableState.sync = false;
  // A subclass may have a `_final` of its own.
  stream.once("prefinish", () => stream._readableState.ended || Transform.prototype._final.call(stream as any));
}

export const Transform = callable(
  class Transform extends Duplex {
    declare [HELD]: Done | undefined;

    _flush?(done: Done): void;

    _transform(_chunk: unknown, _encoding: string, _done: Done): void {
      throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The _transform() method is not implemented");
    }

    _write(chunk: unknown, encoding: string, done: Done): void {
      const state = this._readableState;
      const before = state.length;
      this._transform(chunk, encoding, (error, output) => {
        if (error) return done(error);
        if (output !== undefined && output !== null) this.push(output);
        if (this._writableState!.ended || state.length === before || state.length < state.highWaterMark) done();
        else this[HELD] = done;
      });
    }

    override _read(): void {
      const done = this[HELD];
      this[HELD] = undefined;
      done?.();
    }

    _final(done?: Done): void {
      const flushed: Done = (error, output) => {
        if (error) return void (done ? done(error) : this.destroy(error));
        if (output !== undefined && output !== null) this.push(output);
        this.push(null);
        done?.();
      };
      if (this._flush) this._flush(flushed);
      else flushed();
    }
  },
  initializeTransform,
);

export const PassThrough = callable(
  class PassThrough extends Transform {
    override _transform(chunk: unknown, _encoding: string, done: Done): void {
      done(null, chunk);
    }
  },
  initializeTransform,
);
