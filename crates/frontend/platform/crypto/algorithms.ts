// The hash functions by their names, and their states.

import { Bytes } from "../buffer/buffer.ts";
import { coded } from "../internal/errors.ts";

/** Each line has the runtime's name for a function, and then OpenSSL's other names for it. */
const NAMES = `blake2b512 blake2b-512
  blake2s256 blake2s-256
  keccak-224
  keccak-256
  keccak-384
  keccak-512
  md5 RSA-MD5 md5WithRSAEncryption ssl3-md5
  ripemd160 RSA-RIPEMD160 ripemd ripemd-160 ripemd160WithRSA rmd160
  sha1 RSA-SHA1 RSA-SHA1-2 sha-1 sha1WithRSAEncryption ssl3-sha1
  sha224 RSA-SHA224 sha-224 sha2-224 sha224WithRSAEncryption
  sha256 RSA-SHA256 sha-256 sha2-256 sha256WithRSAEncryption
  sha384 RSA-SHA384 sha-384 sha2-384 sha384WithRSAEncryption
  sha512 RSA-SHA512 sha-512 sha2-512 sha512WithRSAEncryption
  sha512-224 RSA-SHA512/224 sha-512/224 sha2-512/224 sha512-224WithRSAEncryption
  sha512-256 RSA-SHA512/256 sha-512/256 sha2-512/256 sha512-256WithRSAEncryption
  sha3-224 RSA-SHA3-224 id-rsassa-pkcs1-v1_5-with-sha3-224
  sha3-256 RSA-SHA3-256 id-rsassa-pkcs1-v1_5-with-sha3-256
  sha3-384 RSA-SHA3-384 id-rsassa-pkcs1-v1_5-with-sha3-384
  sha3-512 RSA-SHA3-512 id-rsassa-pkcs1-v1_5-with-sha3-512
  shake128 shake-128
  shake256 shake-256
  sm3 RSA-SM3 sm3WithRSAEncryption`
  .split("\n")
  .map((line) => line.trim().split(" "));

const BY_NAME = new Map(NAMES.flatMap((names) => names.map((name) => [name.toLowerCase(), names[0]])));

/** The runtime's name for a function, if there is one that goes by a name. */
export const hashNamed = (name: string): string | undefined => BY_NAME.get(name.toLowerCase());

export const getHashes = (): string[] => NAMES.flat().sort();

/** A hash that is under way. */
export class Digester {
  readonly state: object;
  /** Whether its digest can have any length. */
  readonly isExtendable: boolean;
  size: number;

  constructor(state: object, isExtendable: boolean) {
    this.state = state;
    this.isExtendable = isExtendable;
    this.size = $Hashes.size(state);
  }

  static start(name: string): Digester | undefined {
    const known = hashNamed(name);
    return known === undefined ? undefined : new Digester($Hashes.start(known)!, known.startsWith("shake"));
  }

  /** Says whether the digest can have that length. */
  resize(size: number): boolean {
    if (this.isExtendable) this.size = size;
    return this.size === size;
  }

  copy(): Digester {
    return new Digester($Hashes.copy(this.state), this.isExtendable);
  }

  update(bytes: Uint8Array): this {
    $Hashes.update(this.state, bytes);
    return this;
  }

  digest(): Bytes {
    const digest = new Bytes(this.size);
    $Hashes.digest(this.state, digest);
    return digest;
  }
}

/** The two hashes of https://www.rfc-editor.org/rfc/rfc2104, once they have taken the key. */
export class Signer {
  readonly inner: Digester;
  readonly outer: Digester;

  constructor(algorithm: string, key: Uint8Array) {
    const fresh = Digester.start(algorithm);
    if (!fresh || fresh.isExtendable)
      throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${algorithm}`);
    const padded = new Uint8Array($Hashes.blockSize(fresh.state));
    padded.set(key.length > padded.length ? fresh.copy().update(key).digest() : key);
    this.inner = fresh.copy().update(padded.map((byte) => byte ^ 0x36));
    this.outer = fresh.update(padded.map((byte) => byte ^ 0x5c));
  }

  update(bytes: Uint8Array): this {
    this.inner.update(bytes);
    return this;
  }

  digest(): Bytes {
    return this.sign();
  }

  /** The code of what has been taken so far and then some more. It leaves the signer as it was. */
  sign(...parts: Uint8Array[]): Bytes {
    const inner = this.inner.copy();
    for (const part of parts) inner.update(part);
    return this.outer.copy().update(inner.digest()).digest();
  }
}
