// Keys as JSON: https://www.rfc-editor.org/rfc/rfc7518#section-6

import { checkOneOf, checkString } from "../../internal/checks.ts";
import { coded, unsupported } from "../../internal/errors.ts";
import type { Options } from "../../internal/options.ts";
import { withoutLeadingZeros } from "../../tls/x509/der.ts";
import { concat } from "../cipher.ts";
import { CURVES, curveNamed, keyOfOctets, keyOfPoint, keyOfScalar, widened } from "./curves.ts";
import type { Asymmetric, Material } from "./material.ts";

const OCTET_CURVES = { Ed25519: "ed25519", X25519: "x25519" } as const;

export const fieldOf = (jwk: Options, name: string): Uint8Array =>
  new Uint8Array($Bytes.encode(checkString(jwk[name], `key.${name}`), "base64url"));

function readRsa(jwk: Options, type: Asymmetric["type"]): Asymmetric {
  const names = type === "public" ? ["n", "e"] : ["n", "e", "d", "p", "q", "dp", "dq", "qi"];
  return {
    type,
    algorithm: "rsa",
    numbers: Object.fromEntries(names.map((name) => [name, withoutLeadingZeros(fieldOf(jwk, name))])),
  };
}

function readEc(jwk: Options, type: Asymmetric["type"]): Asymmetric | undefined {
  const curve = curveNamed(
    checkOneOf(
      checkString(jwk.crv, "key.crv"),
      "key.crv",
      CURVES.map((it) => it.name),
    ),
  );
  const [x, y] = ["x", "y"].map((name) => widened(fieldOf(jwk, name), curve.size));
  const publicKey = x && y && keyOfPoint(curve, concat(Uint8Array.of(4), x, y));
  if (type === "public" || !publicKey) return publicKey;
  const key = keyOfScalar(curve, fieldOf(jwk, "d"));
  return key && $Bytes.compare(key.numbers.x, x) === 0 && $Bytes.compare(key.numbers.y, y) === 0 ? key : undefined;
}

function readOctets(jwk: Options, type: Asymmetric["type"]): Asymmetric | undefined {
  if (/^(Ed|X)448$/.test(jwk.crv)) throw unsupported(`The curve ${jwk.crv}`);
  const curve = checkOneOf(jwk.crv, "key.crv", ["Ed25519", "X25519"] as (keyof typeof OCTET_CURVES)[]);
  return keyOfOctets(OCTET_CURVES[curve], type, fieldOf(jwk, type === "public" ? "x" : "d"));
}

export function readJwk(jwk: Options, type: Asymmetric["type"]): Asymmetric {
  const kind = checkOneOf(jwk.kty, "key.kty", ["RSA", "EC", "OKP"]);
  const key = (kind === "RSA" ? readRsa : kind === "EC" ? readEc : readOctets)(jwk, type);
  if (!key) throw coded(TypeError, "ERR_CRYPTO_INVALID_JWK", `Invalid JWK ${kind} key`);
  return key;
}

export function writeJwk(key: Material): Options {
  if (key.type === "secret") return { kty: "oct", k: $Bytes.decode(key.bytes, "base64url") };
  if (key.algorithm === "rsa-pss")
    throw coded(Error, "ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE", "Unsupported JWK Key Type.");
  const numbers = Object.fromEntries(
    Object.entries(key.numbers).map(([name, bytes]) => [name, $Bytes.decode(bytes, "base64url")]),
  );
  if (key.algorithm === "rsa") return { kty: "RSA", ...numbers };
  if (key.curve) return { kty: "EC", x: numbers.x, y: numbers.y, crv: key.curve, ...numbers };
  return { crv: key.algorithm === "ed25519" ? "Ed25519" : "X25519", ...numbers, kty: "OKP" };
}
