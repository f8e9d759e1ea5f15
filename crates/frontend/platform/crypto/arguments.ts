// What the functions of `crypto` take, and how they answer.

import { bytesOf, bytesOfView, isArrayBuffer } from "../buffer/encodings.ts";
import { checkFunction } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { materialOf, wrongKeyType } from "./keys/material.ts";

/** The bytes of an `ArrayBuffer` or any view, if the value is one. */
export function findBytes(value: unknown): Uint8Array | undefined {
  if (isArrayBuffer(value)) return new Uint8Array(value);
  return ArrayBuffer.isView(value) ? bytesOfView(value) : undefined;
}

/** The bytes of a key, password or salt. `kinds` is what the error says that it may be besides text. */
export function secretOf(
  value: unknown,
  name: string,
  kinds = "ArrayBuffer, Buffer, TypedArray, or DataView",
  encoding?: string,
): Uint8Array {
  const key = materialOf(value);
  if (key && key.type !== "secret") throw wrongKeyType(key, "secret");
  if (key) return key.bytes;
  const bytes = typeof value === "string" ? bytesOf(value, encoding, name) : findBytes(value);
  if (!bytes) throw wrongType(name, `of type string or an instance of ${kinds}`, value);
  return bytes;
}

/** Hands a result that is there already to a callback, in a later task. */
export function answer(result: unknown, callback: unknown): void {
  const checked = checkFunction(callback, "callback");
  $Platform.later(() => checked(null, result));
}
