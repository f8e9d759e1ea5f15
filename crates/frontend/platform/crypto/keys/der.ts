// Keys in DER: as SPKI and PKCS #8, which say their algorithm, and in RSA's and SEC 1's own forms.

import { unsupported } from "../../internal/errors.ts";
import * as der from "../../tls/x509/der.ts";
import { type Element, encode, identifier, integer, malformed, withoutLeadingZeros } from "../../tls/x509/der.ts";
import { type Curve, curveNamed, keyOfOctets, keyOfPoint, keyOfScalar, pointOf } from "./curves.ts";
import { type Asymmetric, isRsa, type PssLimits } from "./material.ts";

const ALGORITHMS: Record<Asymmetric["algorithm"], string> = {
  rsa: "1.2.840.113549.1.1.1",
  "rsa-pss": "1.2.840.113549.1.1.10",
  ec: "1.2.840.10045.2.1",
  ed25519: "1.3.101.112",
  x25519: "1.3.101.110",
};

const MGF1 = "1.2.840.113549.1.1.8";

/** By the runtime's names. */
const HASHES: Record<string, string | undefined> = {
  md5: "1.2.840.113549.2.5",
  ripemd160: "1.3.36.3.2.1",
  sha1: "1.3.14.3.2.26",
  ...Object.fromEntries(
    "sha256 sha384 sha512 sha224 sha512-224 sha512-256 sha3-224 sha3-256 sha3-384 sha3-512"
      .split(" ")
      .map((name, at) => [name, `2.16.840.1.101.3.4.2.${at + 1}`]),
  ),
};

const RSA_NUMBERS = ["n", "e", "d", "p", "q", "dp", "dq", "qi"];

const sequence = (...parts: Uint8Array[]): Uint8Array => encode(der.SEQUENCE, parts);
const octets = (bytes: Uint8Array): Uint8Array => encode(der.OCTET_STRING, [bytes]);
const bits = (bytes: Uint8Array): Uint8Array => encode(der.BIT_STRING, [Uint8Array.of(0), bytes]);
const numbered = (number: number, inner: Uint8Array): Uint8Array => encode(der.NUMBERED + number, [inner]);

function hashAlgorithm(name: string): Uint8Array {
  if (!HASHES[name]) throw unsupported(`RSA with ${name}`);
  return sequence(identifier(HASHES[name]), encode(der.NULL, []));
}

/** What RSA's older padding signs. */
export const digestInfo = (hash: string, digest: Uint8Array): Uint8Array =>
  sequence(hashAlgorithm(hash), octets(digest));

function nameIn<Name extends string>(table: Record<Name, string | undefined>, algorithm: Element): Name {
  const wanted = algorithm.inner.identifier;
  const name = (Object.keys(table) as Name[]).find((name) => table[name] === wanted);
  if (!name) throw unsupported(`The algorithm ${wanted}`);
  return name;
}

/** https://www.rfc-editor.org/rfc/rfc8017#appendix-A.2.3 */
function readLimits(parameters: Element): PssLimits {
  const field = (number: number): Element | undefined =>
    parameters.children().find((it) => it.tag === der.NUMBERED + number)?.inner;
  const hashIn = (algorithm: Element | undefined): string => (algorithm ? nameIn(HASHES, algorithm) : "sha1");
  return {
    hashAlgorithm: hashIn(field(0)),
    mgf1HashAlgorithm: hashIn(field(1)?.children(2)[1]),
    saltLength: field(2)?.number ?? 20,
  };
}

function writeLimits({ hashAlgorithm: hash, mgf1HashAlgorithm: maskHash, saltLength }: PssLimits): Uint8Array {
  return sequence(
    ...(hash === "sha1" ? [] : [numbered(0, hashAlgorithm(hash))]),
    ...(maskHash === "sha1" ? [] : [numbered(1, sequence(identifier(MGF1), hashAlgorithm(maskHash)))]),
    ...(saltLength === 20 ? [] : [numbered(2, integer(saltLength))]),
  );
}

function writeAlgorithm({ algorithm, curve, limits }: Asymmetric): Uint8Array {
  const parameters =
    algorithm === "rsa"
      ? encode(der.NULL, [])
      : curve
        ? identifier(curveNamed(curve).identifier)
        : limits && writeLimits(limits);
  return sequence(identifier(ALGORITHMS[algorithm]), ...(parameters ? [parameters] : []));
}

function valid(key: Asymmetric | undefined): Asymmetric {
  if (!key) throw malformed();
  return key;
}

function curveIn(parameters: Element | undefined): Curve {
  if (parameters?.tag !== der.IDENTIFIER) throw unsupported("A curve that is given by its parameters");
  return curveNamed(parameters.identifier);
}

/** It may be public or private. */
export function readPkcs1(key: Element): Asymmetric {
  const fields = key.children(2);
  const isPrivate = fields.length > 2;
  if (isPrivate && fields.length !== 9)
    throw fields.length > 9 ? unsupported("An RSA key of more than two primes") : malformed();
  if (fields.some((field) => field.tag !== der.INTEGER)) throw malformed();
  const numbers = fields
    .slice(isPrivate ? 1 : 0)
    .map((field, at) => [RSA_NUMBERS[at], new Uint8Array(withoutLeadingZeros(field.content))]);
  return { type: isPrivate ? "private" : "public", algorithm: "rsa", numbers: Object.fromEntries(numbers) };
}

export function writePkcs1({ type, numbers }: Asymmetric): Uint8Array {
  const fields = RSA_NUMBERS.slice(0, type === "public" ? 2 : undefined).map((name) => integer(numbers[name]));
  return type === "public" ? sequence(...fields) : sequence(integer(0), ...fields);
}

/** Within PKCS #8, the curve is named outside it. */
export function readSec1(key: Element, curve?: Curve): Asymmetric {
  const [, scalar, parameters] = key.children(2);
  return valid(keyOfScalar(curve ?? curveIn(parameters?.inner), scalar.content));
}

export function writeSec1(key: Asymmetric, namesCurve = true): Uint8Array {
  const curve = namesCurve ? [numbered(0, identifier(curveNamed(key.curve!).identifier))] : [];
  return sequence(integer(1), octets(key.numbers.d), ...curve, numbered(1, bits(pointOf(key))));
}

function readInner(named: Element, bytes: Uint8Array, type: Asymmetric["type"]): Asymmetric {
  if (named.tag !== der.SEQUENCE) throw malformed();
  const algorithm = nameIn(ALGORITHMS, named);
  const parameters: Element | undefined = named.children()[1];
  if (algorithm === "ec") {
    return type === "public"
      ? valid(keyOfPoint(curveIn(parameters), bytes))
      : readSec1(new der.Element(bytes), curveIn(parameters));
  }
  if (algorithm === "ed25519" || algorithm === "x25519") {
    return valid(keyOfOctets(algorithm, type, type === "public" ? bytes : new der.Element(bytes).content));
  }
  const key = readPkcs1(new der.Element(bytes));
  return valid(
    key.type === type
      ? { ...key, algorithm, ...(parameters?.tag === der.SEQUENCE && { limits: readLimits(parameters) }) }
      : undefined,
  );
}

export function readSpki(key: Element): Asymmetric {
  const [algorithm, inner] = key.children(2);
  return readInner(algorithm, inner.bits, "public");
}

export function writeSpki(key: Asymmetric): Uint8Array {
  return sequence(writeAlgorithm(key), bits(isRsa(key) ? writePkcs1(key) : key.curve ? pointOf(key) : key.numbers.x));
}

export function readPkcs8(key: Element): Asymmetric {
  const [, algorithm, inner] = key.children(3);
  return readInner(algorithm, inner.content, "private");
}

export function writePkcs8(key: Asymmetric): Uint8Array {
  const inner = isRsa(key) ? writePkcs1(key) : key.curve ? writeSec1(key, false) : octets(key.numbers.d);
  return sequence(integer(0), writeAlgorithm(key), octets(inner));
}
