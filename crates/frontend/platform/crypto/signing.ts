// Makes and checks signatures, for `node:crypto` and for the web's interface.

import { unsupported } from "../internal/errors.ts";
import { libraryError, PROVIDER, RSA } from "../tls/errors.ts";
import { Element, encode, INTEGER, integer, SEQUENCE } from "../tls/x509/der.ts";
import { concat } from "./cipher.ts";
import { constants } from "./constants.ts";
import { curveNamed, pointOf, widened } from "./keys/curves.ts";
import { digestInfo } from "./keys/der.ts";
import { type Asymmetric, isRsa, modulusBits } from "./keys/material.ts";
import { keys, type Padding, rsaHandleOf } from "./keys/service.ts";

export interface Scheme {
  /** The runtime's name for the hash that has made the digest. */
  hash: string;
  isPss: boolean;
  saltLength: number | undefined;
  /** Whether a signature of ECDSA is its two numbers side by side, and not in DER. */
  isRaw: boolean;
}

export const wrongOperation = (): Error => libraryError(PROVIDER, "operation not supported for this keytype", 150);

function paddingOf(key: Asymmetric, { hash, isPss, saltLength }: Scheme, digest: Uint8Array): [Padding, Uint8Array] {
  const { limits } = key;
  if (!isPss) return [{ scheme: "pkcs1" }, digestInfo(hash, digest)];
  if (limits && limits.hashAlgorithm !== hash) throw libraryError(PROVIDER, "digest not allowed", 174);
  if (limits && limits.mgf1HashAlgorithm !== hash) throw unsupported("PSS with another hash for its mask");
  const asked = saltLength === constants.RSA_PSS_SALTLEN_DIGEST ? digest.length : (saltLength ?? limits?.saltLength);
  if (limits && asked! >= 0 && asked! < limits.saltLength) throw libraryError(PROVIDER, "pss saltlen too small", 172);
  const longest = Math.ceil((modulusBits(key) - 1) / 8) - digest.length - 2;
  return [
    {
      scheme: "pss",
      hash,
      saltLength: asked! >= 0 ? asked : key.type === "private" ? Math.max(longest, 0) : undefined,
    },
    digest,
  ];
}

const inDer = (raw: Uint8Array): Uint8Array =>
  encode(SEQUENCE, [integer(raw.subarray(0, raw.length / 2)), integer(raw.subarray(raw.length / 2))]);

/** As in OpenSSL, a signature must be the one encoding of its numbers. */
function fromDer(signature: Uint8Array, size: number): Uint8Array | undefined {
  let fields: Element[];
  try {
    fields = new Element(signature).children(2);
  } catch {
    return undefined;
  }
  const [r, s] = fields.map((field) => (field.tag === INTEGER ? widened(field.content, size) : undefined));
  const raw = r && s && concat(r, s);
  return raw && $Bytes.compare(inDer(raw), signature) === 0 ? raw : undefined;
}

export function signDigest(key: Asymmetric, scheme: Scheme, digest: Uint8Array): Uint8Array {
  if (key.curve) {
    const raw = keys.call("signEcdsa", key.curve, key.numbers.d, digest);
    return scheme.isRaw ? raw : inDer(raw);
  }
  if (!isRsa(key)) throw wrongOperation();
  const signature = keys.call("signRsa", rsaHandleOf(key), ...paddingOf(key, scheme, digest));
  if (!signature)
    throw scheme.isPss
      ? libraryError(RSA, "data too large for key size", 110)
      : libraryError(RSA, "digest too big for rsa key", 112);
  return signature;
}

/** The key is public. */
export function verifyDigest(key: Asymmetric, scheme: Scheme, digest: Uint8Array, signature: Uint8Array): boolean {
  if (key.curve) {
    const raw = scheme.isRaw ? signature : fromDer(signature, curveNamed(key.curve).size);
    return raw !== undefined && keys.call("verifyEcdsa", key.curve, pointOf(key), digest, raw);
  }
  if (!isRsa(key)) throw wrongOperation();
  return keys.call("verifyRsa", rsaHandleOf(key), ...paddingOf(key, scheme, digest), signature);
}
