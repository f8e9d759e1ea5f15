// Encrypting with RSA.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { checkString } from "../internal/checks.ts";
import { coded, unsupported } from "../internal/errors.ts";
import type { Options } from "../internal/options.ts";
import { libraryError, RSA } from "../tls/errors.ts";
import { hashNamed } from "./algorithms.ts";
import { secretOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { readKey } from "./keys/formats.ts";
import type { Asymmetric } from "./keys/material.ts";
import { keys, type Padding, rsaHandleOf } from "./keys/service.ts";
import { wrongOperation } from "./signing.ts";

function paddingOf({ padding, oaepHash = "sha1", oaepLabel, encoding }: Options, mayBeOaep: boolean): Padding {
  const number = padding || (mayBeOaep ? constants.RSA_PKCS1_OAEP_PADDING : constants.RSA_PKCS1_PADDING);
  if (number === constants.RSA_PKCS1_PADDING) return { scheme: "pkcs1" };
  if (number === constants.RSA_NO_PADDING) return { scheme: "none" };
  if (number !== constants.RSA_PKCS1_OAEP_PADDING || !mayBeOaep)
    throw unsupported(`The padding ${number} for this operation`);
  const hash = hashNamed(checkString(oaepHash, "key.oaepHash"));
  if (!hash) throw coded(Error, "ERR_OSSL_EVP_INVALID_DIGEST", "Invalid digest used");
  return {
    scheme: "oaep",
    hash,
    label: oaepLabel === undefined ? oaepLabel : secretOf(oaepLabel, "key.oaepLabel", undefined, encoding),
  };
}

/** OAEP is for encrypting with the public key. */
function prepare(
  options: any,
  data: unknown,
  side: Asymmetric["type"],
  mayBeOaep: boolean,
): [object, Padding, Uint8Array] {
  const key = readKey(options, side);
  if (key.algorithm !== "rsa") throw wrongOperation();
  return [rsaHandleOf(key), paddingOf(options, mayBeOaep), secretOf(data, "buffer", undefined, options.encoding)];
}

function encrypted(result: Uint8Array | undefined): Bytes {
  if (!result) throw libraryError(RSA, "data too large for key size", 110);
  return Buffer.from(result);
}

export function publicEncrypt(key: unknown, data: unknown): Bytes {
  return encrypted(keys.call("encryptRsa", ...prepare(key, data, "public", true)));
}

export function privateDecrypt(key: unknown, data: unknown): Bytes {
  const plain = keys.call("decryptRsa", ...prepare(key, data, "private", true));
  if (!plain) throw libraryError(RSA, "oaep decoding error", 121);
  return Buffer.from(plain);
}

export function privateEncrypt(key: unknown, data: unknown): Bytes {
  const prepared = prepare(key, data, "private", false);
  return encrypted(keys.call(prepared[1].scheme === "none" ? "decryptRsa" : "signRsa", ...prepared));
}

/** Anyone can do this, so its padding is no secret. */
export function publicDecrypt(key: unknown, data: unknown): Bytes {
  const [handle, { scheme }, bytes] = prepare(key, data, "public", false);
  const block = encrypted(keys.call("encryptRsa", handle, { scheme: "none" }, bytes));
  if (scheme === "none") return block;
  const end = block.findIndex((byte, at) => at >= 2 && byte !== 0xff);
  if (block[0] !== 0 || block[1] !== 1 || end < 10 || block[end] !== 0) throw libraryError(RSA, "invalid padding", 138);
  return Buffer.from(block.subarray(end + 1));
}
