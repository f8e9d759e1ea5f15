// AES, HMAC, and the deriving of keys from secrets.

import { Digester, Signer } from "../crypto/algorithms.ts";
import { timingSafeEqual } from "../crypto/at_once.ts";
import { Cipher, ciphers, concat } from "../crypto/cipher.ts";
import { hkdfSync, pbkdf2Sync } from "../crypto/derivation.ts";
import type { Secret } from "../crypto/keys/material.ts";
import { randomFillSync } from "../crypto/random.ts";
import type { Options } from "../internal/options.ts";
import { type Algorithm, DERIVING } from "./algorithm.ts";
import { bufferSource, bytesMember, countMember, dataError, hashNameOf, member, operationError } from "./arguments.ts";
import type { Key } from "./key.ts";

const randomSecret = (bits: number): Secret => ({
  type: "secret",
  bytes: randomFillSync(new Uint8Array(Math.ceil(bits / 8))),
});

const AES_LENGTHS = [128, 192, 256];

function aesLength(parameters: Options): number {
  const length = countMember(parameters, "length");
  if (!AES_LENGTHS.includes(length)) throw operationError("AES key length must be 128, 192, or 256 bits");
  return length;
}

type Apply = (parameters: Options, key: Uint8Array, data: Uint8Array, encrypts: boolean) => Uint8Array;

function aes(mode: string, apply: Apply): Algorithm {
  return {
    usages: { secret: [...(mode === "KW" ? [] : ["encrypt", "decrypt"]), "wrapKey", "unwrapKey"] },
    describe({ name }, { bytes }: Secret) {
      if (!AES_LENGTHS.includes(8 * bytes.length)) throw dataError("Invalid key length");
      return { name, length: 8 * bytes.length };
    },
    jwkName: ({ length }) => `A${length}${mode}`,
    keyLength: aesLength,
    generate: (parameters) => randomSecret(aesLength(parameters)),
    encrypt: (parameters, key, data) => apply(parameters, key.material.bytes, data, true),
    decrypt: (parameters, key, data) => apply(parameters, key.material.bytes, data, false),
  };
}

function block(parameters: Options, name: string): Uint8Array {
  const bytes = bytesMember(parameters, name);
  if (bytes.length !== 16) throw operationError(`algorithm.${name} must contain exactly 16 bytes`);
  return bytes;
}

const cbc: Apply = (parameters, key, data, encrypts) => {
  const cipher = new Cipher("aes", "cbc", key, block(parameters, "iv"), encrypts);
  try {
    return cipher.whole(data);
  } catch {
    throw operationError();
  }
};

/** Only some of the block's bits count, and those wrap around. */
const ctr: Apply = (parameters, key, data, encrypts) => {
  const start = block(parameters, "counter");
  const width = countMember(parameters, "length");
  if (width < 1 || width > 128) throw operationError("AES-CTR algorithm.length must be between 1 and 128");
  const period = 1n << BigInt(width);
  const first = BigInt(`0x${$Bytes.decode(start, "hex")}`);
  if (BigInt(data.length) > 16n * period) throw operationError();
  const untilWrap = Number(16n * (period - (first % period)));
  const wrapped = new Uint8Array($Bytes.encode((first - (first % period)).toString(16).padStart(32, "0"), "hex"));
  const run = (counter: Uint8Array, part: Uint8Array): Uint8Array =>
    new Cipher("aes", "ctr", key, counter, encrypts).update(part);
  return concat(run(start, data.subarray(0, untilWrap)), run(wrapped, data.subarray(untilWrap)));
};

const gcm: Apply = (parameters, key, data, encrypts) => {
  const vector = bytesMember(parameters, "iv");
  const tagLength = +(parameters.tagLength ?? 128) / 8;
  if (![4, 8, 12, 13, 14, 15, 16].includes(tagLength))
    throw operationError(`${8 * tagLength} is not a valid AES-GCM tag length`);
  if (vector.length === 0) throw operationError();
  if (!encrypts && data.length < tagLength) throw operationError("The provided data is too small.");
  const cipher = new Cipher("aes", "gcm", key, vector, encrypts);
  const { additionalData } = parameters;
  if (additionalData !== undefined)
    ciphers.call("authenticate", cipher.handle, bufferSource(additionalData, "additionalData"));
  if (encrypts) return concat(cipher.update(data), ciphers.call("tag", cipher.handle).subarray(0, tagLength));
  const plain = cipher.update(data.subarray(0, -tagLength));
  if (!ciphers.call("hasTag", cipher.handle, data.subarray(-tagLength))) throw operationError();
  return plain;
};

const kw: Apply = (_, key, data, wraps) => {
  const result = ciphers.call("wrap", key, data, wraps);
  if (!result) throw operationError();
  return result;
};

const mac = ({ algorithm, material }: Key<Secret>, data: Uint8Array): Uint8Array =>
  new Signer(algorithm.hash.name, material.bytes).sign(data);

function hmacLength(parameters: Options): number {
  const hash = hashNameOf(member(parameters, "hash"));
  const length =
    parameters.length === undefined
      ? 8 * $Hashes.blockSize(Digester.start(hash)!.state)
      : countMember(parameters, "length");
  if (length === 0) throw operationError("Zero-length key is not supported");
  return length;
}

const HMAC: Algorithm = {
  usages: { secret: ["sign", "verify"] },
  describe(parameters, { bytes }: Secret) {
    const length = parameters.length === undefined ? 8 * bytes.length : countMember(parameters, "length");
    if (length === 0) throw dataError("Zero-length key is not supported");
    if (Math.ceil(length / 8) !== bytes.length) throw dataError("Invalid key length");
    return { name: "HMAC", length, hash: { name: hashNameOf(member(parameters, "hash")) } };
  },
  jwkName: ({ hash }) => (hash.name.startsWith("SHA-") ? `HS${hash.name.slice(4)}` : undefined),
  keyLength: hmacLength,
  generate: (parameters) => randomSecret(hmacLength(parameters)),
  sign: (_, key, data) => mac(key, data),
  verify(_, key, data, signature) {
    const expected = mac(key, data);
    return expected.length === signature.length && timingSafeEqual(expected, signature);
  },
};

function deriving(
  derive: (parameters: Options, hash: string, secret: Uint8Array, length: number) => Uint8Array,
): Algorithm {
  return {
    usages: { secret: DERIVING },
    describe: ({ name }) => ({ name }),
    keyLength: () => undefined,
    derive(parameters, key, bits) {
      const hash = hashNameOf(member(parameters, "hash"));
      if (bits === undefined || bits % 8 !== 0)
        throw operationError(bits ? "length must be a multiple of 8" : "length cannot be null");
      return bits === 0 ? new Uint8Array() : derive(parameters, hash, key.material.bytes, bits / 8);
    },
  };
}

export const SYMMETRIC: Record<string, Algorithm> = {
  "AES-CBC": aes("CBC", cbc),
  "AES-CTR": aes("CTR", ctr),
  "AES-GCM": aes("GCM", gcm),
  "AES-KW": aes("KW", kw),
  HMAC,
  HKDF: deriving((parameters, hash, secret, length) => {
    if (length > 255 * Digester.start(hash)!.size) throw operationError();
    return new Uint8Array(
      hkdfSync(hash, secret, bytesMember(parameters, "salt"), bytesMember(parameters, "info"), length),
    );
  }),
  PBKDF2: deriving((parameters, hash, secret, length) => {
    const rounds = countMember(parameters, "iterations");
    if (rounds === 0) throw operationError("iterations cannot be zero");
    return pbkdf2Sync(secret, bytesMember(parameters, "salt"), rounds, length, hash);
  }),
};
