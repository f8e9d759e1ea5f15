// What takes all of its input in one call, and so needs no stream.

import type { Bytes } from "../buffer/buffer.ts";
import { bytesOf, findEncoding } from "../buffer/encodings.ts";
import { checkObject, checkString, checkUint32 } from "../internal/checks.ts";
import { coded, wrongValue } from "../internal/errors.ts";
import { Digester } from "./algorithms.ts";
import { findBytes } from "./arguments.ts";

export function hash(algorithm: string, data: unknown, options: string | object = {}): string | Bytes {
  const digester = Digester.start(checkString(algorithm, "algorithm"));
  const input = bytesOf(data, undefined, "input");
  const settings = typeof options === "string" ? { outputEncoding: options } : checkObject(options, "options");
  const encoding = checkString(settings.outputEncoding ?? "hex", "outputEncoding");
  const isBinary = encoding.toLowerCase() === "buffer";
  if (!isBinary && !findEncoding(encoding)) throw wrongValue("outputEncoding", encoding);
  if (!digester) throw new Error(`Digest method ${algorithm} is not supported`);
  const { outputLength = digester.size } = settings as { outputLength?: number };
  if (!digester.resize(checkUint32(outputLength, "outputLength"))) {
    throw new Error(`Output length ${outputLength} is invalid for ${algorithm}, which does not support XOF`);
  }
  const digest = digester.update(input).digest();
  return isBinary ? digest : digest.toString(encoding || undefined);
}

function binaryOf(value: unknown, name: string): Uint8Array {
  const bytes = findBytes(value);
  if (bytes) return bytes;
  const message = `The "${name}" argument must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.`;
  throw coded(TypeError, "ERR_INVALID_ARG_TYPE", message);
}

export function timingSafeEqual(left: unknown, right: unknown): boolean {
  const first = binaryOf(left, "buf1");
  const second = binaryOf(right, "buf2");
  if (first.length !== second.length) {
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return first.reduce((differences, byte, at) => differences | (byte ^ second[at]), 0) === 0;
}
