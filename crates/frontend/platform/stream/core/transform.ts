// `Transform` and `PassThrough`: duplex streams whose output is made from their input.

import { callable } from "../../internal/classes.ts";
import type { Done, StreamLike, StreamOptions } from "../base.ts";
import { notImplemented } from "../errors.ts";
import { Duplex, initializeDuplex } from "./duplex.ts";

/** The callback of the write that waits for the output to be read. */
const HELD: unique symbol = Symbol("held");

/** A stream that buffers no output must not buffer input in its place, unless it is told to. */
function withMarks(options: StreamOptions): StreamOptions {
  if ((options.highWaterMark ?? options.readableHighWaterMark) !== 0) return options;
  const writableHighWaterMark = options.writableHighWaterMark || 0;
  return { ...options, highWaterMark: undefined, readableHighWaterMark: 0, writableHighWaterMark };
}

function initializeTransform(stream: StreamLike, given?: StreamOptions | null): void {
  const options = given ?? {};
  initializeDuplex(stream, withMarks(options));
  stream._readableState.sync = false;
  stream[HELD] = undefined;
  if (typeof options.transform === "function") stream._transform = options.transform;
  if (typeof options.flush === "function") stream._flush = options.flush;
  stream.on("prefinish", flushUnlessFlushed);
}

/** A stream with a `_final` of its own is flushed after that. */
function flushUnlessFlushed(this: StreamLike): void {
  if (this._final !== Transform.prototype._final) flush(this);
}

function flush(stream: StreamLike, done?: Done): void {
  const flushed: Done = (error, output) => {
    if (error) return void (done ? done(error) : stream.destroy(error));
    if (output !== undefined && output !== null) stream.push(output);
    stream.push(null);
    done?.();
  };
  if (typeof stream._flush === "function" && !stream.destroyed) stream._flush(flushed);
  else flushed();
}

export const Transform = callable(
  class Transform extends Duplex {
    declare [HELD]: Done | undefined;

    _flush?(done: Done): void;

    _transform(_chunk: any, _encoding: string, _done: Done): void {
      throw notImplemented("_transform");
    }

    override _write(chunk: unknown, encoding: string, done: Done): void {
      const reading = this._readableState;
      const before = reading.length;
      this._transform(chunk, encoding, (error, output) => {
        if (error) return void done(error);
        if (output !== undefined && output !== null) this.push(output);
        // If the output has been ended, its consumer gets the chance to stop the input first.
        if (reading.ended) process.nextTick(done);
        else if (this._writableState.ended || reading.length === before || reading.length < reading.highWaterMark)
          done();
        else this[HELD] = done;
      });
    }

    override _read(): void {
      const done = this[HELD];
      this[HELD] = undefined;
      done?.();
    }

    override _final(done: Done): void {
      flush(this, done);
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
