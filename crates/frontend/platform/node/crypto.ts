import * as ciphers from "../crypto/ciphers.ts";
import * as exchange from "../crypto/exchange.ts";
import * as hashes from "../crypto/hashes.ts";
import * as signatures from "../crypto/signatures.ts";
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

/** Node's are older than classes, so they may be called without `new`. */
function withOptionalNew<Class extends new (...given: any[]) => object>(Class: Class): Class {
  return (Class.prototype.constructor = new Proxy(Class, { apply: (_class, _this, given) => new Class(...given) }));
}

export const Cipheriv = withOptionalNew(ciphers.Cipheriv);
export const Decipheriv = withOptionalNew(ciphers.Decipheriv);
export const ECDH = withOptionalNew(exchange.ECDH);
export const Hash = withOptionalNew(hashes.Hash);
export const Hmac = withOptionalNew(hashes.Hmac);
export const Sign = withOptionalNew(signatures.Sign);
export const Verify = withOptionalNew(signatures.Verify);

export const subtle = linked("subtle");
export const fips = false;
export const getFips = (): number => 0;
