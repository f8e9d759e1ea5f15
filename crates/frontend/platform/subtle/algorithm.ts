// What the web's interface needs of an algorithm. It has the methods for the operations that it can do.

import type { Material } from "../crypto/keys/material.ts";
import type { Options } from "../internal/options.ts";
import type { Key } from "./key.ts";

export interface Algorithm {
  /** What each type of key may be used for. */
  usages: Partial<Record<Material["type"], string[]>>;
  /** Gives the `algorithm` of a key, or throws if the material does not suit. */
  describe(parameters: Options, material: any): Options;
  /** Reads a public key from its bytes. */
  readRaw?(parameters: Options, bytes: Uint8Array): Material | undefined;
  /** The `alg` of a key's JWK. */
  jwkName?(algorithm: Options): string | undefined;
  /** How many bits a new secret key has. */
  keyLength?(parameters: Options): number | undefined;
  generate?(parameters: Options): Promise<Material> | Material;
  encrypt?(parameters: Options, key: Key, data: Uint8Array): Uint8Array;
  decrypt?(parameters: Options, key: Key, data: Uint8Array): Uint8Array;
  sign?(parameters: Options, key: Key, data: Uint8Array): Uint8Array;
  verify?(parameters: Options, key: Key, data: Uint8Array, signature: Uint8Array): boolean;
  /** With no length, it gives as many bits as it has. */
  derive?(parameters: Options, key: Key, bits: number | undefined): Uint8Array;
}

export const DERIVING = ["deriveKey", "deriveBits"];
