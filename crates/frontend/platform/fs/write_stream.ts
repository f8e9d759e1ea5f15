// A file as a writable stream.

import { coded } from "../internal/errors.ts";
import { Writable } from "../stream/writable.ts";
import { flushOf } from "./contents.ts";
import { failedWith } from "./failures.ts";
import { type Done, deriveStream, FILE, type FileStream, StreamFile, streamOptionsOf } from "./stream_file.ts";

/** How many writes in a row may take no bytes before the stream gives up. */
const MOST_STALLS = 5;

export function WriteStream(this: FileStream, path: unknown, given?: unknown): unknown {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = streamOptionsOf(given);
  const { start, encoding } = options;
  const flush = flushOf(options);
  const file = new StreamFile(this, path, options, "w");
  const { write, writev }: Record<string, unknown> = file.calls;
  if (write || !writev) file.require("write");
  if (writev) file.require("writev");
  if (flush) file.require("fsync");
  if (!write) this._write = null;
  if (!writev) this._writev = null;
  Object.assign(this, { flush, start, pos: start, bytesWritten: 0, [FILE]: file });
  Reflect.apply(Writable, this, [{ ...options, decodeStrings: true }]);
  if (encoding) this.setDefaultEncoding(encoding);
  return undefined;
}

function withoutFirstBytes(buffers: Uint8Array[], count: number): Uint8Array[] {
  let left = count;
  let first = 0;
  while (first < buffers.length && buffers[first].length <= left) left -= buffers[first++].length;
  return buffers.slice(first).map((buffer, index) => (index === 0 ? buffer.subarray(left) : buffer));
}

/** Has `send` write what is left of the buffers, again and again until nothing is. */
function writeAll(
  stream: FileStream,
  buffers: Uint8Array[],
  done: Done,
  send: (left: Uint8Array[], sent: (error: unknown, count?: number) => void) => void,
): void {
  let left = buffers;
  let stalls = 0;
  const finish = (error?: unknown): void => {
    done(error);
    stream[FILE].end(error);
  };
  const sent = (failure: unknown, written = 0): void => {
    if (failure && !failedWith(failure, "EAGAIN")) return finish(failure);
    if (stream.destroyed) {
      return finish(coded(Error, "ERR_STREAM_DESTROYED", "Cannot call write after a stream was destroyed"));
    }
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    left = withoutFirstBytes(left, count);
    stalls = count > 0 ? 0 : stalls + 1;
    if (left.length === 0) finish();
    else if (stalls > MOST_STALLS) finish(coded(Error, "ERR_SYSTEM_ERROR", "A system error occurred: write failed"));
    else send(left, sent);
  };
  stream[FILE].begin();
  send(left, sent);
}

function close(this: FileStream, callback?: Callback): void {
  if (callback && this.closed) return process.nextTick(callback);
  if (callback) this.on("close", callback);
  if (!this.autoClose) this.on("finish", () => this.destroy());
  this.end();
}

deriveStream(WriteStream, Writable, "_writableState", {
  _construct(done: Done): void {
    this[FILE].open(done);
  },

  _write(chunk: Uint8Array, _encoding: string, done: Done): void {
    writeAll(this, [chunk], done, ([left], sent) =>
      this[FILE].calls.write(this.fd, left, 0, left.length, this.pos, sent),
    );
  },

  _writev(writes: { chunk: Uint8Array }[], done: Done): void {
    const chunks = writes.map(({ chunk }) => chunk);
    writeAll(this, chunks, done, (left, sent) => this[FILE].calls.writev(this.fd, left, this.pos, sent));
  },

  _destroy(error: unknown, done: Done): void {
    this[FILE].close(error, this.flush, done);
  },

  close,
  destroySoon: (Writable.prototype as { end: Callback }).end,
});
