// `ECDH` and `diffieHellman`.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { checkObject, checkString } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import { libraryError, PROVIDER } from "../tls/errors.ts";
import { withoutLeadingZeros } from "../tls/x509/der.ts";
import { agree } from "./agreement.ts";
import { answer, secretOf } from "./arguments.ts";
import { concat } from "./cipher.ts";
import { type Curve, curveNamed, keyOfPoint, keyOfScalar } from "./keys/curves.ts";
import { readKey } from "./keys/formats.ts";
import type { Asymmetric } from "./keys/material.ts";
import { makeKey } from "./keys/recipes.ts";
import { encoded } from "./streams.ts";

const bytesOf = (key: unknown, encoding?: string): Uint8Array =>
  secretOf(key, "key", undefined, encoding === "buffer" ? undefined : (encoding ?? undefined));

function writePoint({ numbers: { x, y } }: Asymmetric, encoding: unknown, format: unknown): string | Bytes {
  const first = ["", "", "compressed", "", "uncompressed", "", "hybrid"].indexOf((format || "uncompressed") as string);
  if (first < 0) throw coded(TypeError, "ERR_CRYPTO_ECDH_INVALID_FORMAT", `Invalid ECDH format: ${format}`);
  const parity = first === 4 ? 0 : y.at(-1)! & 1;
  return encoded(Buffer.from(concat(Uint8Array.of(first + parity), x, first === 2 ? new Uint8Array() : y)), encoding);
}

export class ECDH {
  readonly #curve: Curve;
  #key: Asymmetric | undefined;

  constructor(curve: unknown) {
    this.#curve = curveNamed(checkString(curve, "curve"));
  }

  static convertKey(
    point: unknown,
    curve: unknown,
    inputEncoding?: string,
    outputEncoding?: string,
    format?: unknown,
  ): string | Bytes {
    checkString(curve, "curve");
    const key = keyOfPoint(curveNamed(curve as string), bytesOf(point, inputEncoding));
    if (!key) throw coded(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to convert Buffer to EC_POINT");
    return writePoint(key, outputEncoding, format);
  }

  #own(half: string): Asymmetric {
    if (!this.#key) throw coded(Error, "ERR_CRYPTO_OPERATION_FAILED", `Failed to get ECDH ${half} key`);
    return this.#key;
  }

  generateKeys(encoding?: string, format?: unknown): string | Bytes {
    this.#key = makeKey({ algorithm: "ec", curve: this.#curve });
    return this.getPublicKey(encoding, format);
  }

  getPublicKey(encoding?: string, format?: unknown): string | Bytes {
    return writePoint(this.#own("public"), encoding, format);
  }

  getPrivateKey(encoding?: string): string | Bytes {
    return encoded(Buffer.from(withoutLeadingZeros(this.#own("private").numbers.d)), encoding);
  }

  setPrivateKey(scalar: unknown, encoding?: string): this {
    const key = keyOfScalar(this.#curve, bytesOf(scalar, encoding));
    if (!key) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYTYPE", "Private key is not valid for specified curve.");
    this.#key = key;
    return this;
  }

  computeSecret(point: unknown, inputEncoding?: string, outputEncoding?: string): string | Bytes {
    const other = keyOfPoint(this.#curve, bytesOf(point, inputEncoding));
    if (!this.#key) throw coded(RangeError, "ERR_CRYPTO_INVALID_KEYPAIR", "Invalid key pair");
    if (!other) throw coded(Error, "ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY", "Public key is not valid for specified curve");
    return encoded(Buffer.from(agree(this.#key, other)!), outputEncoding);
  }
}

export const createECDH = (curve: unknown): ECDH => new ECDH(curve);

export function diffieHellman(options: unknown, callback?: unknown): Bytes | undefined {
  const { privateKey, publicKey } = checkObject(options, "options");
  const own = readKey(privateKey, "private");
  const other = readKey(publicKey, "public");
  if (own.algorithm !== other.algorithm || (own.algorithm !== "ec" && own.algorithm !== "x25519")) {
    throw coded(
      Error,
      "ERR_CRYPTO_INCOMPATIBLE_KEY",
      `Incompatible key types for Diffie-Hellman: ${own.algorithm} and ${other.algorithm}`,
    );
  }
  if (own.curve !== other.curve) throw libraryError(PROVIDER, "mismatching domain parameters", 203);
  const secret = agree(own, other);
  if (!secret) throw libraryError(PROVIDER, "failed during derivation", 164);
  return callback === undefined ? Buffer.from(secret) : void answer(Buffer.from(secret), callback);
}
