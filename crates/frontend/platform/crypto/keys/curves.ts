// The elliptic curves, and the making of their keys from scalars and points.

import { coded, unsupported } from "../../internal/errors.ts";
import { withoutLeadingZeros } from "../../tls/x509/der.ts";
import { concat } from "../cipher.ts";
import type { Asymmetric } from "./material.ts";
import { keys } from "./service.ts";

export interface Curve {
  /** As a JWK names it, and as OpenSSL does. */
  name: string;
  alias: string;
  identifier: string;
  /** How many bytes a scalar or a coordinate has. */
  size: number;
}

export const CURVES: Curve[] = [
  { name: "P-256", alias: "prime256v1", identifier: "1.2.840.10045.3.1.7", size: 32 },
  { name: "secp256k1", alias: "secp256k1", identifier: "1.3.132.0.10", size: 32 },
  { name: "P-384", alias: "secp384r1", identifier: "1.3.132.0.34", size: 48 },
  { name: "P-521", alias: "secp521r1", identifier: "1.3.132.0.35", size: 66 },
];

export const getCurves = (): string[] => CURVES.map((curve) => curve.alias);

export function curveNamed(name: string): Curve {
  const curve = CURVES.find((it) => it.name === name || it.alias === name || it.identifier === name);
  if (curve) return curve;
  if (/^([BKP]-\d|\d\.|brainpool|c2|prime|sec[pt]|SM2|wap-)/.test(name)) throw unsupported(`The curve ${name}`);
  throw coded(TypeError, "ERR_CRYPTO_INVALID_CURVE", "Invalid EC curve name");
}

/** A number with zeros in front, unless it is too long. */
export function widened(number: Uint8Array, size: number): Uint8Array | undefined {
  const digits = withoutLeadingZeros(number);
  return digits.length <= size ? concat(new Uint8Array(size - digits.length), digits) : undefined;
}

export const pointOf = ({ numbers }: Asymmetric): Uint8Array => concat(Uint8Array.of(4), numbers.x, numbers.y);

/** There is no key if the point is not on the curve. */
export function keyOfPoint({ name, size }: Curve, given: Uint8Array): Asymmetric | undefined {
  // The hybrid form is the whole point, with the first byte of the compressed one and 4 added to that.
  const isHybrid = given[0] >> 1 === 3 && (given[0] & 1) === (given.at(-1)! & 1);
  const point = keys.call("convertPoint", name, isHybrid ? concat(Uint8Array.of(4), given.subarray(1)) : given, false);
  return (
    point && {
      type: "public",
      algorithm: "ec",
      curve: name,
      numbers: { x: point.slice(1, 1 + size), y: point.slice(1 + size) },
    }
  );
}

/** There is none if the scalar is out of range. */
export function keyOfScalar(curve: Curve, scalar: Uint8Array): Asymmetric | undefined {
  const d = widened(scalar, curve.size);
  const point = d && keys.call("publicPoint", curve.name, d);
  const key = point && keyOfPoint(curve, point);
  return key && { ...key, type: "private", numbers: { ...key.numbers, d: d! } };
}

/** The base point of https://www.rfc-editor.org/rfc/rfc7748. */
const NINE = new Uint8Array(32).fill(9, 0, 1);

/** A key of Curve25519, from its 32 bytes. */
export function keyOfOctets(
  algorithm: "ed25519" | "x25519",
  type: Asymmetric["type"],
  given: Uint8Array,
): Asymmetric | undefined {
  if (given.length !== 32) return undefined;
  const bytes = new Uint8Array(given);
  if (type === "public") return { type, algorithm, numbers: { x: bytes } };
  const x = algorithm === "ed25519" ? keys.call("publicEd25519", bytes) : keys.call("x25519", bytes, NINE);
  return { type, algorithm, numbers: { d: bytes, x } };
}
