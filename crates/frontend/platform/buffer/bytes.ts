// The instances of `Buffer`. Its methods also work on any `Uint8Array`.

import { checkInteger } from "../internal/checks.ts";
import { exposeMembers } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { checkBytes, encodingOf, namedEncoding, outOfBounds } from "./encodings.ts";
import { addNumberMethods } from "./numbers.ts";
import { includes, indexOf, lastIndexOf, type Needle } from "./search.ts";
import { copy, fill, writeText } from "./writing.ts";

/** How many bytes of a buffer an inspection shows. */
export const inspection = { maxBytes: 50 };

function swap<T extends Uint8Array>(bytes: T, size: number): T {
  if (bytes.length % size !== 0) {
    throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${8 * size}-bits`);
  }
  for (let group = 0; group < bytes.length; group += size) {
    for (let low = group, high = group + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

function checkText(text: unknown): string {
  if (typeof text !== "string") throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "argument must be a string");
  return text;
}

/** The properties that a program has added to a buffer, as an inspection lists them. */
function showExtras(bytes: Uint8Array, options: object): string[] {
  const keys = $Platform.namedKeys(bytes);
  if (keys.length === 0) return [];
  const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(bytes, key)]));
  return [
    $Platform.inspect(extras, { ...options, customInspect: true, breakLength: Infinity, compact: true }).slice(2, -2),
  ];
}

/** What `Buffer` makes. Its constructor is that of any typed array. */
export class Bytes extends Uint8Array {
  declare indexOf: typeof indexOf;
  declare lastIndexOf: typeof lastIndexOf;
  declare includes: typeof includes;

  get parent(): ArrayBuffer | undefined {
    return ArrayBuffer.isView(this) ? this.buffer : undefined;
  }

  get offset(): number | undefined {
    return ArrayBuffer.isView(this) ? this.byteOffset : undefined;
  }

  override toString(encoding?: unknown, start?: number, end?: number): string {
    const from = start! > 0 ? Math.trunc(start!) : 0;
    const to = end === undefined ? this.length : Math.min(Math.trunc(end) || 0, this.length);
    if (to <= from) return "";
    return $Bytes.decode(this, encoding === undefined ? "utf8" : namedEncoding(encoding), from, to);
  }

  toJSON(): { type: string; data: number[] } {
    return { type: "Buffer", data: Array.from(this) };
  }

  [inspectCustom](_depth?: number, options?: object): string {
    const left = this.length - inspection.maxBytes;
    const digits = $Bytes.decode(this, "hex", 0, inspection.maxBytes).replace(/..(?!$)/g, "$& ");
    const shown = left > 0 ? `${digits} ... ${left} more byte${left > 1 ? "s" : ""}` : digits;
    const parts = [shown, ...(options ? showExtras(this, options) : [])];
    return `<${this.constructor.name} ${parts.filter(Boolean).join(", ")}>`;
  }

  equals(other: Uint8Array): boolean {
    return $Bytes.compare(this, checkBytes(other, "otherBuffer")) === 0;
  }

  compare(target: Uint8Array, targetStart?: number, targetEnd?: number, start?: number, end?: number): number {
    const part = (bytes: Uint8Array, name: string, from = 0, to: number = bytes.length): Uint8Array =>
      bytes.subarray(checkInteger(from, `${name}Start`), checkInteger(to, `${name}End`, 0, bytes.length));
    const other = part(checkBytes(target, "target"), "target", targetStart, targetEnd);
    return $Bytes.compare(part(this, "source", start, end), other);
  }

  copy(target: ArrayBufferView, targetStart?: number, start?: number, end?: number): number {
    return copy(this, target, targetStart, start, end);
  }

  override subarray(start?: number, end?: number): Bytes {
    const { length } = this;
    const from = clamp(start, length);
    const to = end === undefined ? length : clamp(end, length);
    return new Bytes(this.buffer, this.byteOffset + from, Math.max(to - from, 0));
  }

  override slice(start?: number, end?: number): Bytes {
    return this.subarray(start, end);
  }

  override fill(value: Needle, start?: number | string, end?: number | string, encoding?: string): this {
    fill(this, value, start, end, encoding);
    return this;
  }

  write(text: string, offset?: number | string, length?: number | string, encoding?: string): number {
    if (offset === undefined) return writeText(this, checkText(text), 0, this.length, "utf8");
    if (typeof offset === "string" && length === undefined) {
      return writeText(this, checkText(text), 0, this.length, encodingOf(offset));
    }
    const start = checkInteger(offset, "offset", 0, this.length);
    const hasLength = length !== undefined && typeof length !== "string";
    const room = Math.min(this.length - start, hasLength ? checkInteger(length, "length", 0, this.length) : Infinity);
    const name = encodingOf((typeof length === "string" ? length : encoding) || undefined);
    return writeText(this, checkText(text), start, room, name);
  }

  swap16(): this {
    return swap(this, 2);
  }

  swap32(): this {
    return swap(this, 4);
  }

  swap64(): this {
    return swap(this, 8);
  }
}

/** An index that counts from the end if it is negative, brought within a length. */
function clamp(index: number | undefined, length: number): number {
  const whole = Math.trunc(index!) || 0;
  return whole < 0 ? Math.max(length + whole, 0) : Math.min(whole, length);
}

const indexOutOfRange = (): Error => coded(RangeError, "ERR_OUT_OF_RANGE", "Index out of range");

function wholeIndex(value: number | undefined): number {
  const index = Math.trunc(value!) || 0;
  if (index < 0) throw indexOutOfRange();
  return index;
}

/** Adds methods such as `utf8Slice` and `utf8Write`, which packages call since they are the quickest in Node. */
function addEncodingMethods(prototype: object, name: string): void {
  const encoding = encodingOf(name);
  const isStrict = encoding === "ascii" || encoding === "latin1" || encoding === "utf8";
  Object.assign(prototype, {
    [`${name}Slice`](this: Uint8Array, start?: number, end: number = this.length): string {
      const from = wholeIndex(start);
      const to = wholeIndex(end);
      if (from >= this.length) return "";
      if (to > this.length) throw indexOutOfRange();
      return $Bytes.decode(this, encoding, from, to);
    },
    [`${name}Write`](this: Uint8Array, text: string, offset = 0, length: number = this.length - offset): number {
      if (offset > this.length || (isStrict && offset < 0)) throw outOfBounds("offset");
      if (isStrict && (length < 0 || length > this.length - offset)) throw outOfBounds("length");
      const start = wholeIndex(offset);
      return writeText(this, checkText(text), start, Math.min(wholeIndex(length), this.length - start), encoding);
    },
  });
}

Object.assign(Bytes.prototype, { inspect: Bytes.prototype[inspectCustom], toLocaleString: Bytes.prototype.toString });
Object.assign(Bytes.prototype, { indexOf, lastIndexOf, includes });
exposeMembers(Bytes.prototype);
addNumberMethods(Bytes.prototype);
for (const name of ["ascii", "base64", "base64url", "latin1", "hex", "ucs2", "utf8"]) {
  addEncodingMethods(Bytes.prototype, name);
}
