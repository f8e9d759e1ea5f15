// `Sign` and `Verify`, and the functions that take a whole message.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { checkFunction, checkString } from "../internal/checks.ts";
import { coded, unsupported, wrongValue } from "../internal/errors.ts";
import type { Options } from "../internal/options.ts";
import type { Done } from "../stream/base.ts";
import { Writable } from "../stream/writable.ts";
import { Digester, hashNamed } from "./algorithms.ts";
import { secretOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { readKey } from "./keys/formats.ts";
import type { Asymmetric } from "./keys/material.ts";
import { keys } from "./keys/service.ts";
import { type Scheme, signDigest, verifyDigest, wrongOperation } from "./signing.ts";
import { dataOf, encoded } from "./streams.ts";

function hashOf(given: unknown): string {
  const name = hashNamed(checkString(given, "algorithm"));
  if (!name) throw coded(TypeError, "ERR_CRYPTO_INVALID_DIGEST", `Invalid digest: ${given}`);
  return name;
}

function keyOf(given: unknown, wanted: Asymmetric["type"]): Asymmetric {
  if (!given && wanted === "private") throw coded(Error, "ERR_CRYPTO_SIGN_KEY_REQUIRED", "No key provided to sign");
  return readKey(given, wanted);
}

/** The options are those that come with the key. */
function schemeOf(
  key: Asymmetric,
  hash: string,
  { padding, saltLength, dsaEncoding = "der", context }: Options,
): Scheme {
  for (const [name, value] of Object.entries({ padding, saltLength })) {
    if (value !== undefined && value !== (value | 0)) throw wrongValue(`options.${name}`, value);
  }
  if (dsaEncoding !== "der" && dsaEncoding !== "ieee-p1363") throw wrongValue("options.dsaEncoding", dsaEncoding);
  if (context?.byteLength) throw unsupported("The `context` of a signature");
  const isPss = padding === constants.RSA_PKCS1_PSS_PADDING || key.algorithm === "rsa-pss";
  const usual = isPss ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING;
  if (!key.curve && (padding ?? usual) !== usual) throw unsupported(`Signing with the padding ${padding} and this key`);
  return { hash, isPss, saltLength, isRaw: dsaEncoding !== "der" };
}

class Digesting extends Writable {
  readonly #hash: string;
  #digester: Digester | undefined;

  constructor(algorithm: unknown, options?: Options) {
    super(options);
    this.#hash = hashOf(algorithm);
    this.#digester = Digester.start(this.#hash);
  }

  #live(): Digester {
    if (!this.#digester) throw coded(Error, "ERR_CRYPTO_INVALID_STATE", "Not initialised");
    return this.#digester;
  }

  update(data: unknown, encoding?: string): this {
    this.#live().update(dataOf(data, encoding));
    return this;
  }

  override _write(chunk: unknown, encoding: string, done: Done): void {
    this.update(chunk, encoding);
    done();
  }

  static finish(digesting: Digesting, given: any, wanted: Asymmetric["type"]): [Asymmetric, Scheme, Uint8Array] {
    const key = keyOf(given, wanted);
    if (key.algorithm === "ed25519")
      throw coded(Error, "ERR_CRYPTO_UNSUPPORTED_OPERATION", "Unsupported crypto operation");
    const digest = digesting.#live().digest();
    digesting.#digester = undefined;
    return [key, schemeOf(key, digesting.#hash, given), digest];
  }
}

export class Sign extends Digesting {
  sign(key: unknown, encoding?: string): string | Bytes {
    return encoded(Buffer.from(signDigest(...Digesting.finish(this, key, "private"))), encoding);
  }
}

export class Verify extends Digesting {
  verify(key: unknown, signature: unknown, encoding?: string): boolean {
    const bytes = secretOf(signature, "signature", undefined, encoding === "buffer" ? undefined : encoding);
    return verifyDigest(...Digesting.finish(this, key, "public"), bytes);
  }
}

export const createSign = (algorithm: unknown, options?: Options): Sign => new Sign(algorithm, options);
export const createVerify = (algorithm: unknown, options?: Options): Verify => new Verify(algorithm, options);

/** Does some work now. With a callback, its result or its error is handed to that in a later task. */
function deliver<Result>(callback: unknown, work: () => Result): Result | undefined {
  if (callback === undefined) return work();
  const checked = checkFunction(callback, "callback");
  let outcome: unknown[];
  try {
    outcome = [null, work()];
  } catch (error) {
    outcome = [error];
  }
  return void $Platform.later(() => checked(...outcome));
}

/** Ed25519 takes the whole message, and so has no scheme or digest. */
function prepare(
  algorithm: unknown,
  data: Uint8Array,
  key: Asymmetric,
  options: Options,
): [Scheme, Uint8Array] | undefined {
  const hash = algorithm === null || algorithm === undefined ? undefined : hashOf(algorithm);
  const scheme = schemeOf(key, hash ?? key.limits?.hashAlgorithm ?? "sha256", options);
  if (key.algorithm !== "ed25519") return [scheme, Digester.start(scheme.hash)!.update(data).digest()];
  if (hash) throw wrongOperation();
  return undefined;
}

export function sign(algorithm: unknown, given: unknown, options: any, callback?: unknown): Bytes | undefined {
  const data = secretOf(given, "data");
  const key = keyOf(options, "private");
  return deliver(callback, () => {
    const digested = prepare(algorithm, data, key, options);
    return Buffer.from(digested ? signDigest(key, ...digested) : keys.call("signEd25519", key.numbers.d, data));
  });
}

export function verify(
  algorithm: unknown,
  given: unknown,
  options: any,
  givenSignature: unknown,
  callback?: unknown,
): boolean | undefined {
  const data = secretOf(given, "data");
  const signature = secretOf(givenSignature, "signature");
  const key = keyOf(options, "public");
  return deliver(callback, () => {
    const digested = prepare(algorithm, data, key, options);
    return digested
      ? verifyDigest(key, ...digested, signature)
      : keys.call("verifyEd25519", key.numbers.x, data, signature);
  });
}
