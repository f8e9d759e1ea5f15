// The checks of what the compression streams are given.

import { bytesOfView, isArrayBuffer } from "../buffer/encodings.ts";
import { checkNumber } from "../internal/checks.ts";
import { outOfRange, wrongType } from "../internal/errors.ts";

export type Options = Record<string, any>;

export const NO_BYTES: Uint8Array = new Uint8Array();

/** A number within bounds. Both `undefined` and NaN stand for the usual one. */
export function setting(value: unknown, name: string, least: number, most: number, usual: number): number {
  if (value === undefined || Number.isNaN(value)) return usual;
  const number = checkNumber(value, name);
  if (!Number.isFinite(number)) throw outOfRange(name, "a finite number", number);
  if (number >= least && number <= most) return number;
  throw outOfRange(name, most === Infinity ? `>= ${least}` : `>= ${least} and <= ${most}`, number);
}

/** A copy, since the codec is made anew at each reset. */
export function dictionaryOf({ dictionary }: Options): Uint8Array {
  if (dictionary === undefined) return NO_BYTES;
  if (isArrayBuffer(dictionary)) return new Uint8Array(dictionary.slice(0));
  if (ArrayBuffer.isView(dictionary)) return new Uint8Array(bytesOfView(dictionary));
  throw wrongType("options.dictionary", "an instance of Buffer, TypedArray, DataView, or ArrayBuffer", dictionary);
}

export function inputOf(data: unknown): Uint8Array {
  if (typeof data === "string") return new Uint8Array($Bytes.encode(data, "utf8"));
  if (isArrayBuffer(data)) return new Uint8Array(data);
  if (ArrayBuffer.isView(data)) return bytesOfView(data);
  throw wrongType("buffer", "of type string or an instance of Buffer, TypedArray, DataView, or ArrayBuffer", data);
}
