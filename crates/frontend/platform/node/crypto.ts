export { getHashes } from "../crypto/algorithms.ts";
export * from "../crypto/at_once.ts";
export * from "../crypto/derivation.ts";
export * from "../crypto/hashes.ts";
export * from "../crypto/random.ts";
export { crypto as webcrypto, getRandomValues } from "../web/crypto.ts";
