import { linked } from "../internal/linked.ts";

export { getHashes } from "../crypto/algorithms.ts";
export * from "../crypto/at_once.ts";
export * from "../crypto/ciphers.ts";
export { constants } from "../crypto/constants.ts";
export * from "../crypto/derivation.ts";
export * from "../crypto/encryption.ts";
export * from "../crypto/exchange.ts";
export { getCurves } from "../crypto/keys/curves.ts";
export * from "../crypto/keys/generation.ts";
export { createPrivateKey, createPublicKey, createSecretKey, KeyObject } from "../crypto/keys/key_object.ts";
export * from "../crypto/signatures.ts";
export * from "../crypto/hashes.ts";
export * from "../crypto/random.ts";
export { crypto as webcrypto, getRandomValues } from "../web/crypto.ts";

export const subtle = linked("subtle");
export const fips = false;
export const getFips = (): number => 0;
