// https://w3c.github.io/webcrypto/#crypto-interface

import { webInterface } from "../internal/classes.ts";
import { linked } from "../internal/linked.ts";
import { DOMException } from "./exception.ts";

export function getRandomValues<T extends ArrayBufferView>(array: T): T {
  if (!/Int|Uint/.test($Platform.classOf(array) ?? "")) {
    throw new DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
  }
  if (array.byteLength > 65536)
    throw new DOMException("The requested length exceeds 65,536 bytes", "QuotaExceededError");
  $Hashes.fillRandomly(array);
  return array;
}

/** Marks 16 bytes as a UUID of some version, and writes them out. */
export function formatUuid(bytes: Uint8Array, version: number): string {
  bytes[6] = (bytes[6] & 0x0f) | (version << 4);
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return $Bytes.decode(bytes, "hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

const randomUUID = (): string => formatUuid(getRandomValues(new Uint8Array(16)), 4);

export class Crypto {
  get subtle(): object {
    return linked("subtle");
  }
}
Object.assign(Crypto.prototype, { getRandomValues, randomUUID });
webInterface(Crypto);

export const crypto = new Crypto();
