// Putting text, patterns and other bytes into bytes.

import { checkInteger } from "../internal/checks.ts";
import { outOfRange, wrongType, wrongValue } from "../internal/errors.ts";
import { bytesOfView, encodingOf, unfinishedUtf8 } from "./encodings.ts";

/** Writes as many whole characters as there is room for, and gives the count of bytes. */
export function writeText(bytes: Uint8Array, text: string, offset: number, room: number, encoding: Encoding): number {
  // Only digits take fewer bytes than characters. Of other text, what cannot fit need not be encoded.
  const isDigits = encoding === "hex" || encoding.startsWith("base64");
  const all = new Uint8Array($Bytes.encode(isDigits || text.length <= room ? text : text.slice(0, room + 1), encoding));
  let count = Math.min(all.length, room);
  if (count < all.length && encoding === "utf8") count -= unfinishedUtf8(all.subarray(0, count));
  if (encoding === "utf16le") count -= count % 2;
  bytes.set(count < all.length ? all.subarray(0, count) : all, offset);
  return count;
}

export function fill(bytes: Uint8Array, value: unknown, start: unknown, end: unknown, encoding: unknown): void {
  if (typeof value !== "string")
    repeat(bytes, ArrayBuffer.isView(value) ? bytesOfView(value) : value, value, start, end);
  else if (start === undefined || typeof start === "string") fillText(bytes, value, 0, undefined, start);
  else if (typeof end === "string") fillText(bytes, value, start, undefined, end);
  else fillText(bytes, value, start, end, encoding);
}

function fillText(bytes: Uint8Array, text: string, start: unknown, end: unknown, encoding: unknown): void {
  if (encoding !== undefined && encoding !== null && typeof encoding !== "string") {
    throw wrongType("encoding", "of type string", encoding);
  }
  const name = encodingOf(encoding);
  repeat(bytes, text === "" ? 0 : new Uint8Array($Bytes.encode(text, name)), text, start, end);
}

/** `pattern` is the bytes of `value`, or else stands for one byte. */
function repeat(bytes: Uint8Array, pattern: unknown, value: unknown, start: unknown, end: unknown): void {
  const from = start === undefined ? 0 : checkInteger(start, "offset");
  const to = start === undefined || end === undefined ? bytes.length : checkInteger(end, "end", 0, bytes.length);
  if (from >= to) return;
  if (!(pattern instanceof Uint8Array)) return void Uint8Array.prototype.fill.call(bytes, pattern as number, from, to);
  if (pattern.length === 0) throw wrongValue("value", value);
  bytes.set(pattern.subarray(0, to - from), from);
  for (let done = pattern.length; from + done < to; done *= 2) {
    bytes.copyWithin(from + done, from, Math.min(from + done, to - done));
  }
}

/** An argument of `copy`, which may be anything that converts to a number. */
function position(value: unknown, name: string, most?: number): number {
  const number = Number.isInteger(value) ? (value as number) : Math.floor(+(value as number));
  const index = Number.isInteger(value) || Number.isSafeInteger(number) ? number : 0;
  if (index < 0 || index > (most ?? index))
    throw outOfRange(name, most === undefined ? ">= 0" : `>= 0 && <= ${most}`, index);
  return index;
}

export function copy(
  source: ArrayBufferView,
  target: ArrayBufferView,
  at: unknown,
  start: unknown,
  end: unknown,
): number {
  if (!ArrayBuffer.isView(source)) throw wrongType("source", "an instance of Buffer or Uint8Array", source);
  if (!ArrayBuffer.isView(target)) throw wrongType("target", "an instance of Buffer or Uint8Array", target);
  const targetStart = position(at, "targetStart");
  const from = position(start, "sourceStart", source.byteLength);
  const to = end === undefined ? source.byteLength : Math.min(position(end, "sourceEnd"), source.byteLength);
  const count = Math.min(to - from, target.byteLength - targetStart);
  if (count <= 0) return 0;
  bytesOfView(target).set(new Uint8Array(source.buffer, source.byteOffset + from, count), targetStart);
  return count;
}
