// Random bytes and numbers, from the system.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { bytesOfView } from "../buffer/encodings.ts";
import { checkInteger } from "../internal/checks.ts";
import { outOfRange } from "../internal/errors.ts";

/** Gives a result, or hands it to the last argument if that is a callback. */
function deliver<T>(values: unknown[], make: (...values: any[]) => T): T | undefined {
  const callback = typeof values.at(-1) === "function" && (values.pop() as Callback);
  const result = make(...values);
  return callback ? void $Library.later(() => callback(null, result)) : result;
}

export function randomFillSync<T extends ArrayBuffer | ArrayBufferView>(target: T, offset = 0, size?: number): T {
  const unit = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const bytes = target instanceof ArrayBuffer ? new Uint8Array(target) : bytesOfView(target);
  const start = checkInteger(offset * unit, "offset", 0, bytes.length);
  const count = checkInteger(size === undefined ? bytes.length - start : size * unit, "size", 0, bytes.length - start);
  $Hashes.fillRandomly(bytes.subarray(start, start + count));
  return target;
}

export const randomFill = (...values: unknown[]): unknown => deliver(values, randomFillSync);

export function randomBytes(...values: unknown[]): Bytes | undefined {
  return deliver(values, (size) => randomFillSync(Buffer.alloc(checkInteger(size, "size", 0, 2 ** 31 - 1))));
}

function between(least: number, beyond?: number): number {
  if (beyond === undefined) return between(0, least);
  const range =
    checkInteger(beyond, "max", Number.MIN_SAFE_INTEGER) - checkInteger(least, "min", Number.MIN_SAFE_INTEGER);
  if (range <= 0) throw outOfRange("max", `greater than the value of "min" (${least})`, beyond);
  if (range >= 2 ** 48) throw outOfRange("max - min", `<= ${2 ** 48 - 1}`, range);
  for (;;) {
    const drawn = randomFillSync(new Uint8Array(6)).reduce((number, byte) => number * 256 + byte);
    // The draws past the last whole multiple of the range would favour the small numbers.
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return least + (drawn % range);
  }
}

export const randomInt = (...values: unknown[]): number | undefined => deliver(values, between);
