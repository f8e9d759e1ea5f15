// Node's `Buffer`.

import { exposeMembers } from "../internal/classes.ts";
import { checkInteger, checkString } from "../internal/checks.ts";
import { coded, inspectCustom, outOfRange, wrongType, wrongValue } from "../internal/errors.ts";
import { encodingOf, findEncoding, joinBytes, unfinishedUtf8 } from "./encodings.ts";
import { addNumberMethods } from "./numbers.ts";

export const INSPECT_MAX_BYTES = 50;
export const kMaxLength: number = Number.MAX_SAFE_INTEGER;

type Needle = string | number | Uint8Array;

function checkBytes(value: unknown, name: string): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw wrongType(name, "an instance of Buffer or Uint8Array", value);
}

function find(bytes: Uint8Array, needle: Needle, from: unknown, encoding: unknown, backwards: boolean): number {
  if (typeof from === "string") [from, encoding] = [undefined, from];
  if (typeof needle === "number") needle = Uint8Array.of(needle);
  if (typeof needle === "string") needle = fromString(needle, encoding);
  if (!(needle instanceof Uint8Array)) {
    throw wrongType("value", "one of type number or string or an instance of Buffer or Uint8Array", needle);
  }
  let start = Math.trunc(Number(from));
  if (Number.isNaN(start)) start = backwards ? bytes.length : 0;
  if (start < 0) start += bytes.length;
  if (start < 0 && backwards && needle.length > 0) return -1;
  return $Bytes.find(bytes, needle, Math.min(Math.max(start, 0), bytes.length), backwards);
}

function swap<T extends Uint8Array>(bytes: T, size: number): T {
  if (bytes.length % size !== 0) {
    throw coded(RangeError, "ERR_INVALID_BUFFER_SIZE", `Buffer size must be a multiple of ${8 * size}-bits`);
  }
  for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
  return bytes;
}

/** What `Buffer` makes. Its constructor is that of any typed array. */
export class Bytes extends Uint8Array {
  override toString(encoding?: unknown, start = 0, end: number = this.length): string {
    return $Bytes.decode(this, encodingOf(encoding), start, end);
  }

  toJSON(): { type: string; data: number[] } {
    return { type: "Buffer", data: Array.from(this) };
  }

  [inspectCustom](): string {
    const left = this.length - INSPECT_MAX_BYTES;
    const shown = this.toString("hex", 0, INSPECT_MAX_BYTES).replace(/..(?!$)/g, "$& ");
    return `<Buffer ${shown}${left > 0 ? ` ... ${left} more byte${left > 1 ? "s" : ""}` : ""}>`;
  }

  equals(other: Uint8Array): boolean {
    return $Bytes.compare(this, checkBytes(other, "otherBuffer")) === 0;
  }

  compare(target: Uint8Array, targetStart = 0, targetEnd?: number, start = 0, end: number = this.length): number {
    checkBytes(target, "target");
    targetEnd = checkInteger(targetEnd ?? target.length, "targetEnd", 0, target.length);
    const own = this.subarray(checkInteger(start, "sourceStart"), checkInteger(end, "sourceEnd", 0, this.length));
    return $Bytes.compare(own, target.subarray(checkInteger(targetStart, "targetStart"), targetEnd));
  }

  copy(target: Uint8Array, targetStart = 0, start = 0, end: number = this.length): number {
    checkBytes(target, "target");
    if (targetStart < 0) throw outOfRange("targetStart", ">= 0", targetStart);
    if (start < 0 || start > this.length) throw outOfRange("sourceStart", `>= 0 && <= ${this.length}`, start);
    if (end < 0) throw outOfRange("sourceEnd", ">= 0", end);
    if (targetStart >= target.length) return 0;
    const copied = this.subarray(start, Math.min(end, start + target.length - targetStart));
    target.set(copied, targetStart);
    return copied.length;
  }

  override subarray(start?: number, end?: number): Bytes {
    const clamp = (index: number): number =>
      index < 0 ? Math.max(this.length + index, 0) : Math.min(index, this.length);
    const from = clamp(Math.trunc(start as number) || 0);
    const to = end === undefined ? this.length : clamp(Math.trunc(end) || 0);
    return new Bytes(this.buffer, this.byteOffset + from, Math.max(to - from, 0));
  }

  override slice(start?: number, end?: number): Bytes {
    return this.subarray(start, end);
  }

  override indexOf(needle: Needle, from?: number | string, encoding?: string): number {
    return find(this, needle, from, encoding, false);
  }

  override lastIndexOf(needle: Needle, from?: number | string, encoding?: string): number {
    return find(this, needle, from, encoding, true);
  }

  override includes(needle: Needle, from?: number | string, encoding?: string): boolean {
    return find(this, needle, from, encoding, false) >= 0;
  }

  override fill(
    value: Needle,
    start: number | string = 0,
    end: number | string = this.length,
    encoding?: string,
  ): this {
    if (typeof start === "string") [start, encoding] = [0, start];
    if (typeof end === "string") [end, encoding] = [this.length, end];
    const part = this.subarray(checkInteger(start, "offset"), checkInteger(end, "end", 0, this.length));
    const pattern = typeof value === "string" && value !== "" ? fromString(value, encoding) : value;
    if (!(pattern instanceof Uint8Array)) return super.fill(pattern as number, start, end);
    if (pattern.length === 0) throw wrongValue("value", value);
    part.set(pattern.subarray(0, part.length));
    for (let done = pattern.length; done < part.length; done *= 2) part.copyWithin(done, 0, done);
    return this;
  }

  write(text: string, offset: number | string = 0, length?: number | string, encoding?: string): number {
    if (typeof offset === "string") [offset, encoding] = [0, offset];
    if (typeof length === "string") [length, encoding] = [undefined, length];
    const room = this.length - checkInteger(offset, "offset", 0, this.length);
    const all = fromString(checkString(text, "string"), encoding);
    let count = Math.min(all.length, room, checkInteger(length ?? room, "length", 0, this.length));
    if (encodingOf(encoding) === "utf8") count -= unfinishedUtf8(all.subarray(0, count));
    if (encodingOf(encoding) === "utf16le") count -= count % 2;
    return all.copy(this, offset, 0, count);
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

function fromString(text: string, encoding: unknown): Bytes {
  return new Bytes($Bytes.encode(text, typeof encoding === "string" ? encodingOf(encoding) : "utf8"));
}

function from(source: any, encodingOrOffset?: any, length?: number): Bytes {
  if (typeof source === "string") return fromString(source, encodingOrOffset);
  if (source instanceof ArrayBuffer) {
    const offset = Number(encodingOrOffset) || 0;
    const isPast = offset > source.byteLength ? "offset" : offset + (length ?? 0) > source.byteLength && "length";
    if (isPast) throw coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", `"${isPast}" is outside of buffer bounds`);
    return new Bytes(source, offset, length);
  }
  if (typeof source === "object" && source !== null) {
    const inner = source.valueOf?.() ?? source;
    if (inner !== source && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if (source.length !== undefined || ArrayBuffer.isView(source)) return new Bytes(source as number[]);
    if (source.type === "Buffer" && Array.isArray(source.data)) return new Bytes(source.data);
    const primitive = source[Symbol.toPrimitive]?.("string");
    if (typeof primitive === "string") return fromString(primitive, encodingOrOffset);
  }
  const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw wrongType("first argument", expected, source);
}

function alloc(size: number, fill?: Needle, encoding?: string): Bytes {
  if (typeof size !== "number") throw wrongType("size", "of type number", size);
  if (!(size >= 0 && size <= kMaxLength)) throw outOfRange("size", `>= 0 && <= ${kMaxLength}`, size);
  const bytes = new Bytes(size);
  return fill === undefined || bytes.length === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
}

const statics = {
  poolSize: 8192,
  from,
  copyBytesFrom(view: Uint8Array, offset = 0, length = Infinity): Bytes {
    const { buffer, byteOffset, byteLength } = view.subarray(offset, offset + length);
    return new Bytes(new Uint8Array(buffer, byteOffset, byteLength));
  },
  of: (...bytes: number[]): Bytes => new Bytes(bytes),
  alloc,
  allocUnsafe: (size: number): Bytes => alloc(size),
  allocUnsafeSlow: (size: number): Bytes => alloc(size),
  isBuffer: (value: unknown): value is Bytes => value instanceof Bytes,
  compare: (left: unknown, right: unknown): number =>
    $Bytes.compare(checkBytes(left, "buf1"), checkBytes(right, "buf2")),
  isEncoding: (name: unknown): boolean => typeof name === "string" && name !== "" && findEncoding(name) !== undefined,
  concat(list: Uint8Array[], length?: number): Bytes {
    if (!Array.isArray(list)) throw wrongType("list", "an instance of Array", list);
    for (const [index, part] of list.entries()) checkBytes(part, `list[${index}]`);
    return new Bytes(joinBytes(list, length === undefined ? undefined : checkInteger(length, "length")));
  },
  byteLength(data: unknown, encoding?: string): number {
    if (typeof data === "string") return $Bytes.encode(data, findEncoding(encoding) ?? "utf8").byteLength;
    if (ArrayBuffer.isView(data) || data instanceof ArrayBuffer) return data.byteLength;
    throw wrongType("string", "of type string or an instance of Buffer or ArrayBuffer", data);
  },
};

export const Buffer = Object.assign(function Buffer(source: unknown, encodingOrOffset?: unknown, length?: number) {
  return typeof source === "number" ? alloc(source) : from(source, encodingOrOffset, length);
}, statics);

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Buffer.prototype = Object.assign(Bytes.prototype, { constructor: Buffer, toLocaleString: Bytes.prototype.toString });
exposeMembers(Bytes.prototype);
addNumberMethods(Bytes.prototype);

/** Bytes as text if an encoding is asked for, and else as a `Buffer`. */
export function present(bytes: ArrayBuffer, encoding: unknown): string | Bytes {
  return encoding && encoding !== "buffer" ? new Bytes(bytes).toString(encoding) : new Bytes(bytes);
}
