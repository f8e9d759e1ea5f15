// One message on its way through a symmetric cipher.

import { joinBytes } from "../buffer/encodings.ts";
import { Service } from "../internal/annex.ts";
import { libraryError, PROVIDER } from "../tls/errors.ts";

export const ciphers = new Service<{
  start(family: string, mode: string, key: Uint8Array, vector: Uint8Array, encrypts: boolean): object;
  /** A block mode takes only whole blocks. */
  update(cipher: object, bytes: Uint8Array): Uint8Array;
  authenticate(cipher: object, associated: Uint8Array): void;
  tag(cipher: object): Uint8Array;
  hasTag(cipher: object, tag: Uint8Array): boolean;
  wrap(key: Uint8Array, data: Uint8Array, wraps: boolean): Uint8Array | undefined;
}>("CryptoCiphers");

export const badDecrypt = (): Error => libraryError(PROVIDER, "bad decrypt", 100);

export const blockSizeOf = (family: string, mode: string): number =>
  mode === "ecb" || mode === "cbc" ? (family === "des" ? 8 : 16) : 1;

export const concat = (...parts: Uint8Array[]): Uint8Array => new Uint8Array(joinBytes(parts));

export class Cipher {
  readonly handle: object;
  readonly #encrypts: boolean;
  readonly #blockSize: number;
  /** Whether a block mode fills its last block as PKCS #7 does. */
  pads = true;
  /** What has come since the last block that has been passed on. */
  #rest: Uint8Array = new Uint8Array();

  constructor(family: string, mode: string, key: Uint8Array, vector: Uint8Array, encrypts: boolean) {
    this.handle = ciphers.call("start", family, mode, key, vector, encrypts);
    this.#encrypts = encrypts;
    this.#blockSize = blockSizeOf(family, mode);
  }

  update(bytes: Uint8Array): Uint8Array {
    if (this.#blockSize === 1) return ciphers.call("update", this.handle, bytes);
    const all = this.#rest.length > 0 ? concat(this.#rest, bytes) : bytes;
    // The last block of a padded message is known only at its end.
    const ready = Math.max(all.length - (this.pads && !this.#encrypts ? 1 : 0), 0);
    const end = ready - (ready % this.#blockSize);
    this.#rest = new Uint8Array(all.subarray(end));
    return ciphers.call("update", this.handle, all.subarray(0, end));
  }

  finish(): Uint8Array {
    const size = this.#blockSize;
    const pads = this.pads && size > 1;
    const missing = pads && this.#encrypts ? size - this.#rest.length : 0;
    const last = concat(this.#rest, new Uint8Array(missing).fill(missing));
    if (last.length !== size && (pads || last.length > 0))
      throw libraryError(PROVIDER, "wrong final block length", 107);
    const block = ciphers.call("update", this.handle, last);
    if (!pads || this.#encrypts) return block;
    // Every byte is looked at, whichever is wrong.
    const added = block[size - 1];
    const faults = block.reduce((sum, byte, at) => sum | (Number(at >= size - added) * (byte ^ added)), 0);
    if (faults | Number(added === 0) | Number(added > size)) throw badDecrypt();
    return block.subarray(0, size - added);
  }

  whole(message: Uint8Array): Uint8Array {
    return concat(this.update(message), this.finish());
  }
}
