// Node's `Buffer`: the ways to make one.

import { checkArray, checkInteger, checkNumber, checkString } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { Bytes as Instance } from "./bytes.ts";
import {
  checkBinary,
  checkBytes,
  encodingOf,
  findEncoding,
  isArrayBuffer,
  joinBytes,
  outOfBounds,
} from "./encodings.ts";
import type { Needle } from "./search.ts";

// Importing a name runs only the file that defines it, and an instance is not complete without its constructor.
export const Bytes = Instance;
export type Bytes = Instance;

export const kMaxLength: number = Number.MAX_SAFE_INTEGER;

function fromString(text: string, encoding: unknown): Bytes {
  return new Bytes($Bytes.encode(text, typeof encoding === "string" ? encodingOf(encoding) : "utf8"));
}

function fromArrayBuffer(memory: ArrayBuffer, givenOffset: unknown, givenLength: unknown): Bytes {
  const offset = +(givenOffset as number) || 0;
  if (offset > memory.byteLength) throw outOfBounds("offset");
  if (givenLength === undefined) return new Bytes(memory, offset);
  const length = Math.max(+(givenLength as number) || 0, 0);
  if (length > memory.byteLength - offset) throw outOfBounds("length");
  return new Bytes(memory, offset, length);
}

function fromArrayLike(items: ArrayLike<number>): Bytes {
  const bytes = new Bytes(typeof items.length === "number" && items.length > 0 ? items.length : 0);
  if (bytes.length > 0) bytes.set(items);
  return bytes;
}

function from(source: any, encodingOrOffset?: any, length?: number): Bytes {
  if (typeof source === "string") return fromString(source, encodingOrOffset);
  if (typeof source === "object" && source !== null) {
    if (isArrayBuffer(source)) return fromArrayBuffer(source, encodingOrOffset, length);
    const inner = source.valueOf?.() ?? source;
    if (inner !== source && (typeof inner === "string" || typeof inner === "object")) {
      return from(inner, encodingOrOffset, length);
    }
    if (source.length !== undefined || isArrayBuffer(source.buffer)) return fromArrayLike(source);
    if (source.type === "Buffer" && Array.isArray(source.data)) return fromArrayLike(source.data);
    const primitive = typeof source[Symbol.toPrimitive] === "function" && source[Symbol.toPrimitive]("string");
    if (typeof primitive === "string") return fromString(primitive, encodingOrOffset);
  }
  const expected = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
  throw wrongType("first argument", expected, source);
}

function copyBytesFrom(view: Uint8Array, offset?: number, length?: number): Bytes {
  if (!ArrayBuffer.isView(view) || view instanceof DataView) throw wrongType("view", "an instance of TypedArray", view);
  const start = offset === undefined ? 0 : checkInteger(offset, "offset");
  const part = view.subarray(start, length === undefined ? undefined : start + checkInteger(length, "length"));
  return new Bytes(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
}

function alloc(size: number, fill?: Needle, encoding?: string): Bytes {
  const bytes = new Bytes(checkNumber(size, "size", 0, kMaxLength));
  return fill === undefined || bytes.length === 0 ? bytes : bytes.fill(fill, 0, bytes.length, encoding);
}

/** Each buffer starts a block of memory of its own, whose address no program can see. So any alignment is met. */
function allocUnsafe(size: number, alignment?: number): Bytes {
  const bytes = alloc(size);
  if (alignment !== undefined && !Number.isInteger(Math.log2(checkInteger(alignment, "alignment", 1, 2 ** 30)))) {
    throw wrongValue("alignment", alignment, "must be a power of two");
  }
  return bytes;
}

function concat(list: Uint8Array[], length?: number): Bytes {
  if (checkArray(list, "list").length === 0) return new Bytes();
  if (length !== undefined) checkInteger(length, "length");
  const stranger = list.findIndex((part) => !(part instanceof Uint8Array));
  if (stranger >= 0) checkBytes(list[stranger], `list[${stranger}]`);
  return new Bytes(joinBytes(list, length));
}

function byteLength(data: unknown, encoding?: string): number {
  if (typeof data === "string" && encoding === undefined) return $Bytes.utf8Length(data);
  if (ArrayBuffer.isView(data) || isArrayBuffer(data)) return data.byteLength;
  if (typeof data !== "string")
    throw wrongType("string", "of type string or an instance of Buffer or ArrayBuffer", data);
  // For digits it is the room that they may need, whether or not they are valid.
  switch (findEncoding(encoding)) {
    case "ascii":
    case "latin1":
      return data.length;
    case "utf16le":
      return 2 * data.length;
    case "hex":
      return data.length >>> 1;
    case "base64":
    case "base64url":
      return ((data.length - (data.length > 1 && data.endsWith("==") ? 2 : Number(data.endsWith("=")))) * 3) >>> 2;
    default:
      return $Bytes.utf8Length(data);
  }
}

const statics = {
  poolSize: 65536,
  from,
  copyBytesFrom,
  of: (...bytes: number[]): Bytes => new Bytes(bytes),
  alloc,
  allocUnsafe,
  allocUnsafeSlow: (size: number, alignment?: number): Bytes => allocUnsafe(size, alignment),
  isBuffer: (value: unknown): value is Bytes => value instanceof Bytes,
  compare: (left: unknown, right: unknown): number =>
    $Bytes.compare(checkBytes(left, "buf1"), checkBytes(right, "buf2")),
  isEncoding: (name: unknown): boolean => typeof name === "string" && name !== "" && findEncoding(name) !== undefined,
  concat,
  byteLength,
  stringLength: (input: unknown, encoding: string = "utf8"): number =>
    $Bytes.decode(checkBinary(input, "input"), encodingOf(encoding)).length,
};

export const Buffer = Object.assign(function Buffer(source: unknown, encodingOrOffset?: unknown, length?: number) {
  if (typeof source !== "number") return from(source, encodingOrOffset, length);
  if (typeof encodingOrOffset === "string") checkString(source, "string");
  return alloc(source);
}, statics);

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });
Buffer.prototype = Object.assign(Bytes.prototype, { constructor: Buffer });

/** Bytes as text if an encoding is asked for, and else as a `Buffer`. */
export function present(bytes: ArrayBuffer, encoding: unknown): string | Bytes {
  return encoding && encoding !== "buffer" ? new Bytes(bytes).toString(encoding) : new Bytes(bytes);
}
