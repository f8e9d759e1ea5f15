// The names of Node's encodings, and bytes in any wrapping.

import { coded, wrongType } from "../internal/errors.ts";

export function findEncoding(name: unknown): Encoding | undefined {
  if (name === undefined || name === null || name === "" || name === "utf8") return "utf8";
  const lower = String(name).toLowerCase();
  switch (lower) {
    case "utf8":
    case "utf-8":
      return "utf8";
    case "utf16le":
    case "utf-16le":
    case "ucs2":
    case "ucs-2":
      return "utf16le";
    case "latin1":
    case "binary":
      return "latin1";
    case "ascii":
    case "hex":
    case "base64":
    case "base64url":
      return lower;
  }
  return undefined;
}

export function unknownEncoding(name: unknown): Error {
  const shown = typeof name === "object" || typeof name === "symbol" ? $Platform.inspect(name, {}) : name;
  return coded(TypeError, "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${shown}`);
}

export function encodingOf(name: unknown): Encoding {
  const encoding = findEncoding(name);
  if (!encoding) throw unknownEncoding(name);
  return encoding;
}

/** The same, where leaving the name out does not stand for UTF-8. */
export function namedEncoding(name: unknown): Encoding {
  if (name === null || name === "") throw unknownEncoding(name);
  return encodingOf(name);
}

export function outOfBounds(name?: string): Error {
  const message = name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds";
  return coded(RangeError, "ERR_BUFFER_OUT_OF_BOUNDS", message);
}

/** A shared one counts too. */
export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return $Platform.classOf(value)?.endsWith("ArrayBuffer") ?? false;
}

export function checkBytes(value: unknown, name: string): Uint8Array {
  if (value instanceof Uint8Array && ArrayBuffer.isView(value)) return value;
  throw wrongType(name, "an instance of Buffer or Uint8Array", value);
}

export function checkView(value: unknown, name: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return bytesOfView(value);
  throw wrongType(name, "an instance of Buffer, TypedArray, or DataView", value);
}

/** The bytes of an `ArrayBuffer` or a typed array. */
export function checkBinary(value: unknown, name: string): Uint8Array {
  if (isArrayBuffer(value)) return value.detached ? new Uint8Array() : new Uint8Array(value);
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) return bytesOfView(value);
  throw wrongType(name, "an instance of ArrayBuffer, Buffer, or TypedArray", value);
}

export function bytesOfView(view: ArrayBufferView): Uint8Array {
  if (view instanceof Uint8Array) return view;
  return view.buffer.byteLength === 0
    ? new Uint8Array()
    : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

/** The bytes of an argument that is text or a view. */
export function bytesOf(data: unknown, encoding: unknown, name: string): Uint8Array {
  if (typeof data === "string") return new Uint8Array($Bytes.encode(data, encodingOf(encoding)));
  if (ArrayBuffer.isView(data)) return bytesOfView(data);
  throw wrongType(name, "of type string or an instance of Buffer, TypedArray, or DataView", data);
}

export function joinBytes(
  parts: Uint8Array[],
  length = parts.reduce((sum, part) => sum + part.byteLength, 0),
): ArrayBuffer {
  const all = new Uint8Array(length);
  let at = 0;
  for (const part of parts) {
    if (at >= length) break;
    all.set(at + part.byteLength > length ? part.subarray(0, length - at) : part, at);
    at += part.byteLength;
  }
  return all.buffer;
}

/** How many bytes at the end start a character of UTF-8 that is not complete. */
export function unfinishedUtf8(bytes: Uint8Array): number {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const byte = bytes[bytes.length - count];
    if ((byte & 0xc0) !== 0x80) return byte < 0xf8 && Math.clz32(~(byte << 24)) > count ? count : 0;
  }
  return 0;
}

/** The same for UTF-16. */
export function unfinishedUtf16(bytes: Uint8Array): number {
  const odd = bytes.length % 2;
  return (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
}
