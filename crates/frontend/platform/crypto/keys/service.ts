// The annex's operations on public and private keys. One that gives nothing has been given data that does not suit the key.

import { Service } from "../../internal/annex.ts";
import type { Asymmetric } from "./material.ts";

export type Padding =
  | { scheme: "none" | "pkcs1" }
  | { scheme: "pss"; hash: string; saltLength: number | undefined }
  | { scheme: "oaep"; hash: string; label: Uint8Array | undefined };

type Numbers = Asymmetric["numbers"];

export const keys = new Service<{
  generateRsa(bits: number, exponent: number): Numbers;
  loadRsa(numbers: Numbers): object;
  signRsa(key: object, padding: Padding, data: Uint8Array): Uint8Array | undefined;
  verifyRsa(key: object, padding: Padding, data: Uint8Array, signature: Uint8Array): boolean;
  encryptRsa(key: object, padding: Padding, data: Uint8Array): Uint8Array | undefined;
  decryptRsa(key: object, padding: Padding, data: Uint8Array): Uint8Array | undefined;
  generateScalar(curve: string): Uint8Array;
  publicPoint(curve: string, scalar: Uint8Array): Uint8Array | undefined;
  convertPoint(curve: string, point: Uint8Array, compresses: boolean): Uint8Array | undefined;
  /** A signature is `r` and then `s`. */
  signEcdsa(curve: string, scalar: Uint8Array, digest: Uint8Array): Uint8Array;
  verifyEcdsa(curve: string, point: Uint8Array, digest: Uint8Array, signature: Uint8Array): boolean;
  agreeEcdh(curve: string, scalar: Uint8Array, point: Uint8Array): Uint8Array | undefined;
  publicEd25519(seed: Uint8Array): Uint8Array;
  signEd25519(seed: Uint8Array, message: Uint8Array): Uint8Array;
  verifyEd25519(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean;
  x25519(scalar: Uint8Array, point: Uint8Array): Uint8Array;
}>("CryptoKeys");

/** Loading an RSA key takes a while, so it is done once. */
const loaded = new WeakMap<Numbers, object>();

export function rsaHandleOf({ numbers }: Asymmetric): object {
  if (!loaded.has(numbers)) loaded.set(numbers, keys.call("loadRsa", numbers));
  return loaded.get(numbers)!;
}
