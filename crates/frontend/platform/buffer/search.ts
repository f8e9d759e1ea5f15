// `indexOf` and its kin, for bytes.

import { wrongType } from "../internal/errors.ts";
import { checkView, findEncoding, namedEncoding } from "./encodings.ts";

export type Needle = string | number | Uint8Array;

/** Finds a match that starts on a whole code unit of UTF-16. */
function findUnits(bytes: Uint8Array, needle: Uint8Array, from: number, backwards: boolean): number {
  if (needle.length < 2) return -1;
  const units = needle.subarray(0, needle.length - (needle.length % 2));
  let at = $Bytes.find(bytes, units, from - (from % 2), backwards);
  while (at % 2 === 1) at = $Bytes.find(bytes, units, backwards ? at - 1 : at + 1, backwards);
  return at;
}

/** `rest` is where to start, where the match must have ended, and the encoding. Those before the encoding are optional. */
function search(all: Uint8Array, value: Needle, rest: unknown[], backwards: boolean): number {
  checkView(all, "buffer");
  const numbers = typeof rest[0] === "string" ? 0 : typeof rest[1] === "string" ? 1 : 2;
  const [from, end] = rest.slice(0, numbers);
  const name = rest[numbers] === undefined ? "utf8" : rest[numbers];
  const encoding = typeof value === "string" ? namedEncoding(name) : findEncoding(name);
  let needle = value;
  if (typeof needle === "number") needle = Uint8Array.of(needle);
  else if (typeof needle === "string") needle = new Uint8Array($Bytes.encode(needle, encoding!));
  else if (!(needle instanceof Uint8Array)) {
    throw wrongType("value", "one of type number or string or an instance of Buffer or Uint8Array", value);
  }
  let start = Math.trunc(+(from as number));
  if (Number.isNaN(start)) start = backwards ? all.length : 0;
  if (start < 0) start += all.length;
  if (start < 0 && backwards && needle.length > 0) return -1;
  const bytes = typeof end === "number" ? all.subarray(0, Math.max(end, 0)) : all;
  start = Math.min(Math.max(start, 0), bytes.length);
  if (encoding === "utf16le" && needle.length > 0) return findUnits(bytes, needle, start, backwards);
  return $Bytes.find(bytes, needle, start, backwards);
}

type Position = number | string;

export function indexOf(this: Uint8Array, value: Needle, from?: Position, end?: Position, encoding?: string): number {
  return search(this, value, [from, end, encoding], false);
}

export function lastIndexOf(
  this: Uint8Array,
  value: Needle,
  from?: Position,
  end?: Position,
  encoding?: string,
): number {
  return search(this, value, [from, end, encoding], true);
}

export function includes(this: Uint8Array, value: Needle, from?: Position, end?: Position, encoding?: string): boolean {
  return search(this, value, [from, end, encoding], false) >= 0;
}
