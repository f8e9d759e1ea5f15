// Hashes, and what is built on them.

import { Buffer, type Bytes, present } from "../buffer/buffer.ts";
import { bytesOf } from "../buffer/encodings.ts";
import { checkInteger, checkString } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";

const start = (name: string): object | undefined =>
  $Hashes.start(
    checkString(name, "algorithm")
      .toLowerCase()
      .replace(/^(rsa-)?(sha)-?(?=[1-5]\d\d|1$)/, "$2"),
  );

const finalized = (): Error => coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

export class Hash {
  #state: object | undefined;

  constructor(algorithm: string | object) {
    this.#state = typeof algorithm === "object" ? algorithm : start(algorithm);
    if (!this.#state) throw new Error("Digest method not supported");
  }

  #open(): object {
    if (!this.#state) throw finalized();
    return this.#state;
  }

  update(data: unknown, encoding?: string): this {
    $Hashes.update(this.#open(), bytesOf(data, encoding, "data"));
    return this;
  }

  copy(): Hash {
    return new Hash($Hashes.copy(this.#open()));
  }

  digest(encoding?: string): string | Bytes {
    const digest = $Hashes.digest(this.#open());
    this.#state = undefined;
    return present(digest, encoding);
  }
}

/** The inner and outer hashes of https://www.rfc-editor.org/rfc/rfc2104, once they have taken the key. */
function keyed(algorithm: string, key: unknown): Hash[] {
  const state = start(algorithm);
  if (!state) throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${algorithm}`);
  const padded = new Uint8Array($Hashes.blockSize(state));
  const secret = key instanceof ArrayBuffer ? new Uint8Array(key) : bytesOf(key, undefined, "key");
  padded.set(secret.length > padded.length ? (hash(algorithm, secret, "buffer") as Bytes) : secret);
  return [0x36, 0x5c].map((mask) => new Hash(algorithm).update(padded.map((byte) => byte ^ mask)));
}

export class Hmac {
  readonly #inner: Hash;
  readonly #outer: Hash;

  constructor(algorithm: string, key: unknown) {
    [this.#inner, this.#outer] = keyed(algorithm, key);
  }

  update(data: unknown, encoding?: string): this {
    this.#inner.update(data, encoding);
    return this;
  }

  digest(encoding?: string): string | Bytes {
    return this.#outer.update(this.#inner.digest()).digest(encoding);
  }
}

export const createHash = (algorithm: string): Hash => new Hash(checkString(algorithm, "algorithm"));
export const createHmac = (algorithm: string, key: unknown): Hmac => new Hmac(algorithm, key);
export const getHashes = (): string[] => $Hashes.names();

export function hash(algorithm: string, data: unknown, encoding = "hex"): string | Bytes {
  return createHash(algorithm).update(data).digest(encoding);
}

/** https://www.rfc-editor.org/rfc/rfc8018#section-5.2 */
export function pbkdf2Sync(password: unknown, salt: unknown, rounds: number, length: number, algorithm: string): Bytes {
  const [inner, outer] = keyed(algorithm, password);
  const sign = (data: Uint8Array): Bytes => outer.copy().update(inner.copy().update(data).digest()).digest() as Bytes;
  const key = Buffer.alloc(checkInteger(length, "keylen", 0, 2 ** 31 - 1));
  checkInteger(rounds, "iterations", 1, 2 ** 31 - 1);
  for (let block = 1, done = 0; done < length; block++) {
    let last = Buffer.concat([
      bytesOf(salt, undefined, "salt"),
      Buffer.of(block >>> 24, block >>> 16, block >>> 8, block),
    ]);
    for (let round = 0; round < rounds; round++) {
      last = sign(last);
      for (let at = 0; at < last.length; at++) key[done + at] ^= last[at];
    }
    done += last.length;
  }
  return key;
}

export function timingSafeEqual(left: ArrayBufferView, right: ArrayBufferView): boolean {
  const [first, second] = [bytesOf(left, undefined, "buf1"), bytesOf(right, undefined, "buf2")];
  if (first.length !== second.length) {
    throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
  }
  return first.reduce((differences, byte, at) => differences | (byte ^ second[at]), 0) === 0;
}
