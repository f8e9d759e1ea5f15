// Cyclic redundancy checks.

import { bytesOf } from "../buffer/encodings.ts";
import { checkUint32 } from "../internal/checks.ts";

/** Castagnoli's polynomial, with its bits reversed. */
const CASTAGNOLI = 0x82f63b78;

let castagnoliTable: Int32Array | undefined;

export function crc32(data: unknown, value: number = 0): number {
  return $Deflate.crc32(bytesOf(data, "utf8", "data"), checkUint32(value, "value"));
}

function remainder(byte: number): number {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? CASTAGNOLI : 0);
  return rest;
}

export function crc32c(data: unknown, value: number = 0): number {
  const bytes = bytesOf(data, "utf8", "data");
  const table = (castagnoliTable ??= Int32Array.from({ length: 256 }, (_, byte) => remainder(byte)));
  let sum = ~checkUint32(value, "value");
  for (let at = 0; at < bytes.length; at++) sum = (sum >>> 8) ^ table[(sum ^ bytes[at]) & 0xff];
  return ~sum >>> 0;
}
