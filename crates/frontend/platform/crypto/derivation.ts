// Keys that are derived from passwords and from other keys.

import { Bytes } from "../buffer/buffer.ts";
import { checkInt32, checkInteger, checkString, checkUint32 } from "../internal/checks.ts";
import { coded, outOfRange } from "../internal/errors.ts";
import { Signer } from "./algorithms.ts";
import { answer, secretOf } from "./arguments.ts";

/** A key of blocks, each of which is made from its number and the block before it. */
function assemble(length: number, makeBlock: (number: number, last: Uint8Array) => Uint8Array): Bytes {
  const key = new Bytes(length);
  let block: Uint8Array = new Uint8Array();
  for (let number = 1, done = 0; done < length; number++, done += block.length) {
    block = makeBlock(number, block);
    key.set(block.subarray(0, length - done), done);
  }
  return key;
}

/** https://www.rfc-editor.org/rfc/rfc8018#section-5.2 */
export function pbkdf2Sync(password: unknown, salt: unknown, rounds: number, length: number, digest: string): Bytes {
  checkString(digest, "digest");
  const secret = secretOf(password, "password");
  const saltBytes = secretOf(salt, "salt");
  checkInt32(rounds, "iterations", 1);
  checkInt32(length, "keylen", 0);
  const signer = new Signer(digest, secret);
  if (length === 0) throw new Error("PBKDF2 derivation failed");
  return assemble(length, (number) => {
    const block = signer.sign(saltBytes, Uint8Array.of(number >>> 24, number >>> 16, number >>> 8, number));
    $Hashes.stretch(signer.inner.state, signer.outer.state, block, rounds - 1);
    return block;
  });
}

export function pbkdf2(
  password: unknown,
  salt: unknown,
  rounds: number,
  length: number,
  digest: any,
  callback: unknown,
) {
  answer(pbkdf2Sync(password, salt, rounds, length, typeof digest === "function" ? undefined : digest), callback);
}

/** https://www.rfc-editor.org/rfc/rfc5869 */
export function hkdfSync(digest: string, key: unknown, salt: unknown, info: unknown, length: number): ArrayBuffer {
  const kinds = "ArrayBuffer, TypedArray, DataView, or Buffer";
  checkString(digest, "digest");
  const material = secretOf(key, "ikm", `SecretKeyObject, ${kinds}`);
  const saltBytes = secretOf(salt, "salt", kinds);
  const context = secretOf(info, "info", kinds);
  checkInteger(length, "length");
  if (context.length > 1024) throw outOfRange("info", "must not contain more than 1024 bytes", context.length);
  const signer = new Signer(digest, new Signer(digest, saltBytes).sign(material));
  if (length > 255 * signer.outer.size) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length");
  if (length === 0) throw new Error("HKDF derivation failed");
  return assemble(length, (number, last) => signer.sign(last, context, Uint8Array.of(number))).buffer;
}

export function hkdf(
  digest: string,
  key: unknown,
  salt: unknown,
  info: unknown,
  length: number,
  callback: unknown,
): void {
  answer(hkdfSync(digest, key, salt, info, length), callback);
}

type ScryptOptions = Record<string, unknown> | null | undefined;

/** One of scrypt's costs, which has a short and a long name. 0 stands for the usual value. */
function costOf(options: ScryptOptions, short: string, long: string, usual: number): number {
  const [name, other] = [short, long].filter((name) => options?.[name] !== undefined);
  if (other) {
    const message = `Option "${short}" cannot be used in combination with option "${long}"`;
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  return (name && checkUint32(options![name], name)) || usual;
}

/** https://www.rfc-editor.org/rfc/rfc7914 */
export function scryptSync(
  password: unknown,
  salt: unknown,
  length: number,
  options: ScryptOptions = undefined,
): Bytes {
  const secret = secretOf(password, "password");
  const saltBytes = secretOf(salt, "salt");
  checkInt32(length, "keylen", 0);
  const cost = costOf(options, "N", "cost", 16384);
  const blockSize = costOf(options, "r", "blockSize", 8);
  const parallelism = costOf(options, "p", "parallelization", 1);
  const limit = (options?.maxmem !== undefined && checkInteger(options.maxmem, "maxmem")) || 32 * 2 ** 20;
  const invalid = (detail = "") =>
    coded(RangeError, "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params${detail}`);
  const logCost = Math.log2(cost);
  if (cost < 2 || !Number.isInteger(logCost)) throw invalid();
  const memory = 128 * blockSize * (cost + 2 + parallelism);
  if (logCost >= 16 * blockSize || blockSize * parallelism >= 2 ** 30 || memory > limit) {
    throw invalid(": error:030000AC:digital envelope routines::memory limit exceeded");
  }
  const key = new Bytes(length);
  if (!$Hashes.scrypt(secret, saltBytes, key, logCost, blockSize, parallelism)) throw invalid();
  return key;
}

export function scrypt(
  password: unknown,
  salt: unknown,
  length: number,
  options: any,
  callback: unknown = undefined,
): void {
  if (callback === undefined) answer(scryptSync(password, salt, length), options);
  else answer(scryptSync(password, salt, length, options), callback);
}
