// Random bytes and numbers, from the system.

import { Bytes } from "../buffer/buffer.ts";
import { checkBoolean, checkNumber, checkObject } from "../internal/checks.ts";
import { outOfRange, wrongType } from "../internal/errors.ts";
import { formatUuid } from "../web/crypto.ts";
import { answer, findBytes } from "./arguments.ts";

const LARGEST_SIZE = 2 ** 31 - 1;

export function randomFillSync<T>(target: T, offset = 0, size?: number): T {
  const bytes = findBytes(target);
  if (!bytes) throw wrongType("buf", "an instance of ArrayBuffer or ArrayBufferView", target);
  const unit = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  const inBytes = (count: number, name: string, most: number): number =>
    Math.floor(checkNumber(checkNumber(count, name) * unit, name, 0, most));
  const start = inBytes(offset, "offset", bytes.length);
  const end = size === undefined ? bytes.length : start + inBytes(size, "size", LARGEST_SIZE);
  if (end > bytes.length) throw outOfRange("size + offset", `<= ${bytes.length}`, end);
  $Hashes.fillRandomly(bytes.subarray(start, end));
  return target;
}

export function randomFill(target: unknown, offset: any, size?: any, callback?: unknown): void {
  if (typeof offset === "function") answer(randomFillSync(target), offset);
  else if (typeof size === "function") answer(randomFillSync(target, offset), size);
  else answer(randomFillSync(target, offset, size), callback);
}

/** Gives a result, or hands it to a callback if there is one. */
function deliver<T>(result: T, callback: unknown): T | undefined {
  return callback === undefined ? result : void answer(result, callback);
}

export function randomBytes(size: number, callback?: unknown): Bytes | undefined {
  return deliver(randomFillSync(new Bytes(checkNumber(size, "size", 0, LARGEST_SIZE))), callback);
}

function between(least: number, beyond: number): number {
  if (!Number.isSafeInteger(least)) throw wrongType("min", "a safe integer", least);
  if (!Number.isSafeInteger(beyond)) throw wrongType("max", "a safe integer", beyond);
  const range = beyond - least;
  if (range <= 0) throw outOfRange("max", `greater than the value of "min" (${least})`, beyond);
  if (range >= 2 ** 48) throw outOfRange("max - min", `<= ${2 ** 48 - 1}`, range);
  for (;;) {
    const drawn = randomFillSync(new Uint8Array(6)).reduce((number, byte) => number * 256 + byte);
    // The draws past the last whole multiple of the range would favour the small numbers.
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return least + (drawn % range);
  }
}

export function randomInt(least: number, beyond?: any, callback?: unknown): number | undefined {
  if (beyond === undefined || typeof beyond === "function") return deliver(between(0, least), beyond);
  return deliver(between(least, beyond), callback);
}

/** Nothing is drawn ahead of its use, so there is no cache for the one option to disable. */
function uuidBytes(options: unknown = {}): Uint8Array {
  const { disableEntropyCache = false } = checkObject(options, "options");
  checkBoolean(disableEntropyCache, "options.disableEntropyCache");
  return randomFillSync(new Uint8Array(16));
}

export const randomUUID = (options?: unknown): string => formatUuid(uuidBytes(options), 4);

/** https://www.rfc-editor.org/rfc/rfc9562#section-5.7 */
export function randomUUIDv7(options?: unknown): string {
  const bytes = uuidBytes(options);
  for (let at = 5, time = Date.now(); at >= 0; at--, time = Math.floor(time / 256)) bytes[at] = time % 256;
  return formatUuid(bytes, 7);
}
