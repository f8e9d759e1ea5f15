// A file as a readable stream.

import { Buffer } from "../buffer/buffer.ts";
import { checkInteger } from "../internal/checks.ts";
import { outOfRange } from "../internal/errors.ts";
import { finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { type Done, deriveStream, FILE, type FileStream, StreamFile, streamOptionsOf } from "./stream_file.ts";

const CHUNK_SIZE = 64 * 1024;

export function ReadStream(this: FileStream, path: unknown, given?: unknown): unknown {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = streamOptionsOf(given);
  const { start, end = Infinity, highWaterMark = CHUNK_SIZE } = options;
  if (end !== Infinity) checkInteger(end, "end");
  if (typeof start === "number" && start > end) throw outOfRange("start", `<= "end" (here: ${end})`, start);
  const file = new StreamFile(this, path, options, "r");
  file.require("read");
  Object.assign(this, { start, end, pos: start, bytesRead: 0, [FILE]: file });
  Reflect.apply(Readable, this, [{ ...options, highWaterMark }]);
  return undefined;
}

function receive(stream: FileStream, error: unknown, count: number, buffer: Uint8Array): void {
  if (error) {
    if (stream.autoClose) stream.destroy(error);
    else stream.emit("error", error);
  } else if (count > 0) {
    if (stream.pos !== undefined) stream.pos += count;
    stream.bytesRead += count;
    // A short chunk is copied, so that it does not keep the whole buffer alive.
    stream.push(count < buffer.length ? Buffer.from(buffer.subarray(0, count)) : buffer);
  } else {
    stream.push(null);
  }
}

deriveStream(ReadStream, Readable, "_readableState", {
  _construct(done: Done): void {
    this[FILE].open(done);
  },

  _read(wanted: number): void {
    const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return void this.push(null);
    const file = this[FILE];
    const buffer = Buffer.alloc(size);
    file.begin();
    file.calls.read(this.fd, buffer, 0, size, this.pos, (error: unknown, count: number, filled = buffer) => {
      file.end(error);
      if (!this.destroyed) receive(this, error, count, filled);
    });
  },

  _destroy(error: unknown, done: Done): void {
    this[FILE].close(error, false, done);
  },

  close(callback?: Callback): void {
    if (typeof callback === "function") finished(this as any, callback);
    this.destroy();
  },
});
