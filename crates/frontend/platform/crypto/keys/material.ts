// What a `KeyObject` or a `CryptoKey` holds. It is plain data, so it can be cloned.

import { coded } from "../../internal/errors.ts";

export interface Secret {
  type: "secret";
  bytes: Uint8Array;
}

/** What an RSA key for PSS may be limited to. */
export interface PssLimits {
  hashAlgorithm: string;
  mgf1HashAlgorithm: string;
  saltLength: number;
}

export interface Asymmetric {
  type: "public" | "private";
  algorithm: "rsa" | "rsa-pss" | "ec" | "ed25519" | "x25519";
  /** By their names in a JWK. Those of a curve have its full length. */
  numbers: Record<string, Uint8Array>;
  /** As a JWK names it. */
  curve?: string;
  limits?: PssLimits;
}

export type Material = Secret | Asymmetric;

export const materials = new WeakMap<object, Material>();

export const materialOf = (key: unknown): Material | undefined => materials.get(key as object);

export function wrongKeyType(key: Material, expected: string): Error {
  return coded(
    TypeError,
    "ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE",
    `Invalid key object type ${key.type}, expected ${expected}.`,
  );
}

export function publicPart(key: Asymmetric): Asymmetric {
  if (key.type === "public") return key;
  const numbers = Object.entries(key.numbers).filter(([name]) => /^[nexy]$/.test(name));
  return { ...key, type: "public", numbers: Object.fromEntries(numbers) };
}

export const isRsa = (key: Asymmetric): boolean => key.algorithm.startsWith("rsa");

export const modulusBits = ({ numbers: { n } }: Asymmetric): number => 8 * n.length - (Math.clz32(n[0]) - 24);
