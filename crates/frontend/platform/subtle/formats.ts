// Imports and exports keys.

import { pointOf } from "../crypto/keys/curves.ts";
import { readPkcs8, readSpki, writePkcs8, writeSpki } from "../crypto/keys/der.ts";
import { fieldOf, readJwk, writeJwk } from "../crypto/keys/jwk.ts";
import type { Material } from "../crypto/keys/material.ts";
import { coded } from "../internal/errors.ts";
import { isObject, type Options } from "../internal/options.ts";
import { Element } from "../tls/x509/der.ts";
import type { Algorithm } from "./algorithm.ts";
import { accessError, bufferSource, dataError, notSupported, syntaxError } from "./arguments.ts";
import type { Key } from "./key.ts";

const USAGES = ["encrypt", "decrypt", "sign", "verify", "deriveKey", "deriveBits", "wrapKey", "unwrapKey"];

/** The usages in their usual order. Each must be among those that are allowed. */
export function usagesOf(given: any, allowed: string[], name: string): string[] {
  const asked: string[] = Array.from(isObject(given) ? (given as string[]) : [undefined], String);
  const unknown = asked.find((usage) => !USAGES.includes(usage));
  if (unknown)
    throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `'${unknown}' is not a valid enum value of type KeyUsage.`);
  if (asked.some((usage) => !allowed.includes(usage))) throw syntaxError(`Unsupported key usage for a ${name} key`);
  return USAGES.filter((usage) => asked.includes(usage));
}

export function keyFor(
  algorithm: Algorithm,
  parameters: Options,
  material: Material,
  extractable: boolean,
  usages: unknown,
): Key {
  const allowed = algorithm.usages[material.type];
  if (!allowed) throw dataError("Invalid key type");
  if (extractable && !algorithm.generate) throw syntaxError(`${parameters.name} keys are not extractable`);
  return {
    material,
    extractable,
    usages: usagesOf(usages, allowed, parameters.name),
    algorithm: algorithm.describe(parameters, material),
  };
}

function parsed(read: () => Material | undefined): Material {
  let material: Material | undefined;
  try {
    material = read();
  } catch (error) {
    if ((error as { code: unknown }).code === "ERR_NOT_SUPPORTED" || (error as Error).name === "NotSupportedError")
      throw error;
  }
  if (!material) throw dataError("Invalid keyData");
  return material;
}

export function readMaterial(algorithm: Algorithm, parameters: Options, format: string, data: any): Material {
  const isSecret = Boolean(algorithm.usages.secret);
  if (format === "jwk") {
    if (!isObject(data))
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "The key's data cannot be converted to a dictionary.");
    if (isSecret !== (data.kty === "oct")) throw dataError('Invalid JWK "kty" Parameter');
    return parsed(() =>
      isSecret
        ? { type: "secret", bytes: fieldOf(data, "k") }
        : readJwk(data, data.d === undefined ? "public" : "private"),
    );
  }
  const bytes = new Uint8Array(bufferSource(data, "The key's data"));
  if (isSecret && /^raw(-secret)?$/.test(format)) return { type: "secret", bytes };
  if (algorithm.readRaw && /^raw(-public)?$/.test(format)) return parsed(() => algorithm.readRaw!(parameters, bytes));
  if (!isSecret && /^(spki|pkcs8)$/.test(format))
    return parsed(() => (format === "spki" ? readSpki : readPkcs8)(new Element(bytes)));
  throw notSupported(`Unable to import ${parameters.name} key with format ${format}`);
}

/** A JWK may limit what its key is for. */
export function checkJwk({ alg, ext, key_ops: operations, use }: Options, algorithm: Algorithm, key: Key): void {
  const expected = algorithm.jwkName?.(key.algorithm);
  const isSigning = Boolean(algorithm.sign);
  if (use !== undefined && key.usages.length > 0 && use !== (isSigning ? "sig" : "enc"))
    throw dataError('Invalid JWK "use" Parameter');
  if (operations && key.usages.some((usage) => !operations.includes(usage)))
    throw dataError("Key operations and usage mismatch");
  if (ext === false && key.extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
  if (alg !== undefined && expected && alg !== expected && !(alg === "EdDSA" && expected === "Ed25519")) {
    throw dataError('JWK "alg" does not match the requested algorithm');
  }
}

export function exported(algorithm: Algorithm, key: Key<Material>, format: string): Uint8Array | Options {
  const { material } = key;
  if (!key.extractable) throw accessError("key is not extractable");
  if (format === "jwk") {
    const alg = algorithm.jwkName?.(key.algorithm);
    return { key_ops: [...key.usages], ext: true, ...(alg && { alg }), ...writeJwk(material) };
  }
  if (material.type === "secret" && /^raw(-secret)?$/.test(format)) return material.bytes;
  if (material.type === "private" && format === "pkcs8") return writePkcs8(material);
  if (material.type === "public" && format === "spki") return writeSpki(material);
  if (material.type === "public" && algorithm.readRaw && /^raw(-public)?$/.test(format))
    return material.curve ? pointOf(material) : material.numbers.x;
  throw notSupported(`Unable to export ${key.algorithm.name} ${material.type} key using ${format} format`);
}
