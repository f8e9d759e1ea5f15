// What the reading and the writing side of a stream have in common. Packages read and assign the fields of
// `_readableState` and `_writableState`, so those that Node has go by Node's names.

import { Buffer, Bytes } from "../../buffer/buffer.ts";
import { unknownEncoding } from "../../buffer/encodings.ts";
import { checkInteger } from "../../internal/checks.ts";
import { wrongValue } from "../../internal/errors.ts";
import type { AnyStream, StreamOptions } from "../base.ts";
import { Lifecycle } from "./lifecycle.ts";

const defaultMarks = { bytes: 65536, objects: 16 };

export function getDefaultHighWaterMark(ofObjects: boolean): number {
  return ofObjects ? defaultMarks.objects : defaultMarks.bytes;
}

export function setDefaultHighWaterMark(ofObjects: boolean, value: number): void {
  defaultMarks[ofObjects ? "objects" : "bytes"] = checkInteger(value, "value");
}

export function checkEncoding(name: unknown): string {
  if (!Buffer.isEncoding(name)) throw unknownEncoding(name);
  return name as string;
}

/** A `Buffer` over the same memory as a view. */
export function asBuffer(view: ArrayBufferView): Bytes {
  return view instanceof Bytes ? view : new Bytes(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
}

export class Side {
  readonly lifecycle: Lifecycle;
  objectMode: boolean;
  highWaterMark: number;
  defaultEncoding: string;
  /** How much is buffered: a count of objects, bytes or characters. */
  length = 0;
  /** Whether the last chunk has come in. */
  ended = false;
  /** Whether `_read` or `_write` is on the stack, or has yet to be called. No event may be emitted from inside those. */
  sync = true;

  /** A duplex stream has options for each side as well, whose names start with `prefix`. */
  constructor(stream: AnyStream, options: StreamOptions, prefix?: "readable" | "writable") {
    const shared = (stream._readableState ?? stream._writableState)?.lifecycle;
    this.lifecycle = shared?.isOf(stream) ? shared : new Lifecycle(stream, options);
    this.objectMode = Boolean(options.objectMode || (prefix && options[`${prefix}ObjectMode`]));
    const name = prefix && (options.highWaterMark ?? null) === null ? `${prefix}HighWaterMark` : "highWaterMark";
    this.highWaterMark = options[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
      throw wrongValue(`options.${name}`, this.highWaterMark);
    }
    this.defaultEncoding = checkEncoding(options.defaultEncoding ?? "utf8");
  }

  /** Whether the buffer would take more. */
  hasRoom(): boolean {
    return this.length < this.highWaterMark || this.length === 0;
  }

  sizeOf(chunk: any): number {
    return this.objectMode ? 1 : chunk.length;
  }
}

for (const name of "autoDestroy emitClose constructed destroyed closed closeEmitted errored errorEmitted".split(" ")) {
  Object.defineProperty(Side.prototype, name, {
    get() {
      return this.lifecycle?.[name];
    },
    set(value) {
      this.lifecycle[name] = value;
    },
    configurable: true,
  });
}
