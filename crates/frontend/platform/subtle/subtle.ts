// https://w3c.github.io/webcrypto/#subtlecrypto-interface

import { Digester } from "../crypto/algorithms.ts";
import { type Material, publicPart } from "../crypto/keys/material.ts";
import { webInterface } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { link } from "../internal/linked.ts";
import type { Options } from "../internal/options.ts";
import type { Algorithm } from "./algorithm.ts";
import { accessError, bufferSource, dataError, hashNameOf, normalized } from "./arguments.ts";
import { ASYMMETRIC } from "./asymmetric.ts";
import { checkJwk, exported, keyFor, readMaterial, usagesOf } from "./formats.ts";
import { CryptoKey, cryptoKeyOf, type Key, keyOf } from "./key.ts";
import { SYMMETRIC } from "./symmetric.ts";

export { CryptoKey };

const ALGORITHMS: Record<string, Algorithm> = { ...SYMMETRIC, ...ASYMMETRIC };

/** The algorithm that some parameters name, which must have a method. */
function find(given: unknown, method: keyof Algorithm): [Required<Algorithm>, Options] {
  const parameters = normalized(
    given,
    Object.keys(ALGORITHMS).filter((name) => ALGORITHMS[name][method]),
  );
  return [ALGORITHMS[parameters.name] as Required<Algorithm>, parameters];
}

/** The same, with a key that must be that algorithm's and have a usage. */
function using(
  given: unknown,
  method: keyof Algorithm,
  givenKey: unknown,
  usage: string = method,
): [Required<Algorithm>, Options, Key] {
  const key = keyOf(givenKey);
  const [algorithm, parameters] = find(given, method);
  if (key.algorithm.name !== parameters.name) throw accessError("Key algorithm mismatch");
  if (!key.usages.includes(usage)) throw accessError(`Unable to use this key to ${usage}`);
  return [algorithm, parameters, key];
}

function apply(
  method: "encrypt" | "decrypt" | "sign",
  given: unknown,
  givenKey: unknown,
  data: unknown,
  usage?: string,
): Uint8Array {
  const [algorithm, parameters, key] = using(given, method, givenKey, usage);
  return algorithm[method](parameters, key, bufferSource(data, "The data"));
}

function importKey(format: unknown, data: unknown, given: unknown, extractable: unknown, usages: unknown): CryptoKey {
  const [algorithm, parameters] = find(given, "describe");
  const key = keyFor(
    algorithm,
    parameters,
    readMaterial(algorithm, parameters, `${format}`, data),
    Boolean(extractable),
    usages,
  );
  if (format === "jwk") checkJwk(data as Options, algorithm, key);
  return cryptoKeyOf(key);
}

function exportKey(format: unknown, given: unknown): Uint8Array | Options {
  const key = keyOf(given);
  return exported(ALGORITHMS[key.algorithm.name], key, `${format}`);
}

/** As on Node, a result comes in a later task. Bytes come as a buffer of their own. */
function later(result: unknown): Promise<any> {
  const value = result instanceof Uint8Array ? new Uint8Array(result).buffer : result;
  return new Promise((resolve) => $Platform.later(() => resolve(value)));
}

export class SubtleCrypto {
  constructor() {
    throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  async encrypt(algorithm: unknown, key: unknown, data: unknown): Promise<ArrayBuffer> {
    return later(apply("encrypt", algorithm, key, data));
  }

  async decrypt(algorithm: unknown, key: unknown, data: unknown): Promise<ArrayBuffer> {
    return later(apply("decrypt", algorithm, key, data));
  }

  async sign(algorithm: unknown, key: unknown, data: unknown): Promise<ArrayBuffer> {
    return later(apply("sign", algorithm, key, data));
  }

  async verify(given: unknown, givenKey: unknown, signature: unknown, data: unknown): Promise<boolean> {
    const [algorithm, parameters, key] = using(given, "verify", givenKey);
    return later(
      algorithm.verify(parameters, key, bufferSource(data, "The data"), bufferSource(signature, "The signature")),
    );
  }

  async digest(algorithm: unknown, data: unknown): Promise<ArrayBuffer> {
    return later(Digester.start(hashNameOf(algorithm))!.update(bufferSource(data, "The data")).digest());
  }

  async generateKey(given: unknown, extractable: unknown, givenUsages: unknown): Promise<object> {
    const [algorithm, parameters] = find(given, "generate");
    const usages = usagesOf(givenUsages, Object.values(algorithm.usages).flat(), parameters.name);
    const material = await algorithm.generate(parameters);
    const make = (half: Material, isExtractable: unknown): CryptoKey => {
      const own = usages.filter((usage) => algorithm.usages[half.type]!.includes(usage));
      return cryptoKeyOf(keyFor(algorithm, parameters, half, Boolean(isExtractable), own));
    };
    if (material.type === "secret") return make(material, extractable);
    return { publicKey: make(publicPart(material), true), privateKey: make(material, extractable) };
  }

  async deriveKey(
    given: unknown,
    base: unknown,
    derived: unknown,
    extractable: unknown,
    usages: unknown,
  ): Promise<CryptoKey> {
    const [algorithm, parameters, key] = using(given, "derive", base, "deriveKey");
    const [target, targetParameters] = find(derived, "keyLength");
    return later(
      importKey(
        "raw",
        algorithm.derive(parameters, key, target.keyLength(targetParameters)),
        derived,
        extractable,
        usages,
      ),
    );
  }

  async deriveBits(given: unknown, base: unknown, length: any = null): Promise<ArrayBuffer> {
    const [algorithm, parameters, key] = using(given, "derive", base, "deriveBits");
    return later(algorithm.derive(parameters, key, length === null ? undefined : length >>> 0));
  }

  async importKey(
    format: unknown,
    data: unknown,
    algorithm: unknown,
    extractable: unknown,
    usages: unknown,
  ): Promise<CryptoKey> {
    return importKey(format, data, algorithm, extractable, usages);
  }

  async exportKey(format: unknown, key: unknown): Promise<object> {
    return later(exportKey(format, key));
  }

  async wrapKey(format: unknown, key: unknown, wrapping: unknown, algorithm: unknown): Promise<ArrayBuffer> {
    let data = exportKey(format, key);
    if (format === "jwk") {
      const text = JSON.stringify(data);
      // Key wrapping takes only whole blocks.
      data = $Bytes.encode(
        keyOf(wrapping).algorithm.name === "AES-KW" ? text.padEnd(8 * Math.ceil(text.length / 8)) : text,
        "utf8",
      );
    }
    return later(apply("encrypt", algorithm, wrapping, data, "wrapKey"));
  }

  async unwrapKey(
    format: unknown,
    wrapped: unknown,
    unwrapping: unknown,
    algorithm: unknown,
    ...[inner, extractable, usages]: unknown[]
  ): Promise<CryptoKey> {
    const bytes = apply("decrypt", algorithm, unwrapping, wrapped, "unwrapKey");
    return later(importKey(format, format === "jwk" ? parseJwk(bytes) : bytes, inner, extractable, usages));
  }

  async getPublicKey(given: unknown, usages: unknown): Promise<CryptoKey> {
    const { material, algorithm } = keyOf(given);
    if (material.type !== "private") throw accessError("key must be a private key");
    return cryptoKeyOf(keyFor(ALGORITHMS[algorithm.name], algorithm, publicPart(material), true, usages));
  }
}
webInterface(SubtleCrypto);
$Platform.refuse(SubtleCrypto.prototype, "subtle", "decapsulateBits decapsulateKey encapsulateBits encapsulateKey", "");

function parseJwk(bytes: Uint8Array): unknown {
  try {
    return JSON.parse($Bytes.decode(bytes, "utf8"));
  } catch {
    throw dataError("Invalid wrapped JWK key");
  }
}

link({
  subtle: Object.create(SubtleCrypto.prototype),
  toCryptoKey(material: Material, given: unknown, extractable: unknown, usages: unknown): CryptoKey {
    const [algorithm, parameters] = find(given, "describe");
    return cryptoKeyOf(keyFor(algorithm, parameters, material, Boolean(extractable), usages));
  },
});
