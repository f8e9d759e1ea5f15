// A certificate as `getPeerCertificate` shows it.

import { Bytes } from "../../buffer/buffer.ts";
import { Digester } from "../../crypto/algorithms.ts";
import { ALTERNATIVE_NAMES, type Certificate } from "./certificate.ts";
import { Element } from "./der.ts";

/** An attribute that occurs several times has a list. */
export type Name = Record<string, string | string[] | undefined>;

export interface Description {
  subject?: Name;
  subjectaltname?: string;
  issuerCertificate?: Description;
  [other: string]: unknown;
}

const AUTHORITY_ACCESS = "1.3.6.1.5.5.7.1.1";
const ELLIPTIC = "1.2.840.10045.2.1";
const RSA = "1.2.840.113549.1.1.1";

export const DNS_NAME = 0x82;

const LABELS: Record<string, string> = {
  "2.5.4.3": "CN",
  "2.5.4.4": "SN",
  "2.5.4.5": "serialNumber",
  "2.5.4.6": "C",
  "2.5.4.7": "L",
  "2.5.4.8": "ST",
  "2.5.4.9": "street",
  "2.5.4.10": "O",
  "2.5.4.11": "OU",
  "2.5.4.12": "title",
  "2.5.4.13": "description",
  "2.5.4.15": "businessCategory",
  "2.5.4.17": "postalCode",
  "2.5.4.41": "name",
  "2.5.4.42": "GN",
  "2.5.4.43": "initials",
  "2.5.4.46": "dnQualifier",
  "2.5.4.97": "organizationIdentifier",
  "0.9.2342.19200300.100.1.1": "UID",
  "0.9.2342.19200300.100.1.25": "DC",
  "1.2.840.113549.1.9.1": "emailAddress",
  "1.3.6.1.4.1.311.60.2.1.1": "jurisdictionL",
  "1.3.6.1.4.1.311.60.2.1.2": "jurisdictionST",
  "1.3.6.1.4.1.311.60.2.1.3": "jurisdictionC",
  "1.3.6.1.5.5.7.48.1": "OCSP",
  "1.3.6.1.5.5.7.48.2": "CA Issuers",
};

const CURVES: Record<string, [asn1: string, nist: string, bits: number]> = {
  "1.2.840.10045.3.1.7": ["prime256v1", "P-256", 256],
  "1.3.132.0.34": ["secp384r1", "P-384", 384],
  "1.3.132.0.35": ["secp521r1", "P-521", 521],
};

const labelOf = ({ identifier }: Element): string => LABELS[identifier] ?? identifier;
const hex = (bytes: Uint8Array): string => $Bytes.decode(bytes, "hex").toUpperCase();
const unsigned = ({ content }: Element): string => hex(content).replace(/^00(?=.)/, "");

function attributesOf(name: Element): [label: string, value: string][] {
  const pairs = name.children().flatMap((set) => set.children().map((pair) => pair.children(2)));
  return pairs.map(([type, value]) => [labelOf(type), value.text]);
}

export function nameOf(name: Element): Name {
  const attributes: Name = Object.create(null);
  for (const [label, value] of attributesOf(name)) {
    const earlier = attributes[label];
    attributes[label] = earlier === undefined ? value : [earlier, value].flat();
  }
  return attributes;
}

function addressOf(bytes: Uint8Array): string {
  if (bytes.length === 4) return bytes.join(".");
  if (bytes.length !== 16) return `<invalid length=${bytes.length}>`;
  const groups = hex(bytes).match(/..../g)!;
  return groups.map((group) => group.replace(/^0+(?=.)/, "")).join(":");
}

function generalName(name: Element): [kind: string, value: string] {
  switch (name.tag) {
    case 0x81:
      return ["email", name.text];
    case DNS_NAME:
      return ["DNS", name.text];
    case 0x86:
      return ["URI", name.text];
    case 0x87:
      return ["IP Address", addressOf(name.content)];
    case 0x88:
      return ["Registered ID", name.identifier];
    case 0xa4: {
      const attributes = attributesOf(name.inner).map((pair) => pair.join("="));
      return ["DirName", attributes.reverse().join(",")];
    }
    default:
      return ["othername", "<unsupported>"];
  }
}

/** A value that could pass for several names is written as a string of JSON, with its commas escaped. */
function unambiguous(value: string): string {
  if (!/[^ -~]|["',\\]/.test(value)) return value;
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${value.replace(/["\\]/g, "\\$&").replace(/[^ -~]|,/g, escape)}"`;
}

function alternativeNames(certificate: Certificate): string | undefined {
  const names = certificate.extension(ALTERNATIVE_NAMES)?.children().map(generalName);
  return names?.map(([kind, value]) => `${kind}:${unambiguous(value)}`).join(", ");
}

function authorityAccess(certificate: Certificate): Record<string, string[]> | undefined {
  const entries = certificate.extension(AUTHORITY_ACCESS)?.children();
  if (!entries) return undefined;
  const places: Record<string, string[]> = Object.create(null);
  for (const [method, location] of entries.map((entry) => entry.children(2))) {
    const [kind, value] = generalName(location);
    (places[`${labelOf(method)} - ${kind}`] ??= []).push(value);
  }
  return places;
}

interface KeyDetails {
  modulus?: string;
  exponent?: string;
  pubkey?: Bytes;
  bits?: number;
  asn1Curve?: string;
  nistCurve?: string;
}

function detailsOf(publicKey: Element): KeyDetails {
  const [algorithm, key] = publicKey.children(2);
  const [kind, parameter] = algorithm.children(1);
  if (kind.identifier === RSA) {
    const [modulus, exponent] = new Element(key.bits).children(2).map((it) => unsigned(it).replace(/^0+/, ""));
    const bits = 4 * (modulus.length - 1) + 32 - Math.clz32(parseInt(modulus[0], 16));
    return { modulus, exponent: `0x${exponent}`, pubkey: new Bytes(publicKey.whole), bits };
  }
  const [asn1Curve, nistCurve, bits] = (kind.identifier === ELLIPTIC && CURVES[parameter?.identifier]) || [];
  return bits ? { pubkey: new Bytes(key.bits), bits, asn1Curve, nistCurve } : {};
}

function dateOf(time: number): string {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(" ");
  return `${month} ${day.replace(/^0/, " ")} ${clock} ${year} GMT`;
}

function fingerprint(hash: string, { raw }: Certificate): string {
  return hex(Digester.start(hash)!.update(raw).digest()).replace(/..(?=.)/g, "$&:");
}

function fieldsOf(certificate: Certificate, fingerprintOf: (hash: string) => string): Description {
  const { modulus, exponent, pubkey, bits, asn1Curve, nistCurve } = detailsOf(certificate.publicKey);
  const [from, to] = certificate.validity;
  return {
    subject: nameOf(certificate.subject),
    issuer: nameOf(certificate.issuer),
    subjectaltname: alternativeNames(certificate),
    infoAccess: authorityAccess(certificate),
    ca: certificate.isAuthority,
    modulus,
    exponent,
    pubkey,
    bits,
    valid_from: dateOf(from),
    valid_to: dateOf(to),
    fingerprint: fingerprintOf("sha1"),
    fingerprint256: fingerprintOf("sha256"),
    fingerprint512: fingerprintOf("sha512"),
    ext_key_usage: certificate.purposes,
    serialNumber: unsigned(certificate.serialNumber),
    raw: new Bytes(certificate.raw),
    asn1Curve,
    nistCurve,
  };
}

export function describe(certificate: Certificate): Description {
  return fieldsOf(certificate, (hash) => fingerprint(hash, certificate));
}

/** Throws now if describing would throw later, so that a peer cannot make the program's own code fail. */
export function checkReadable(certificate: Certificate): Certificate {
  fieldsOf(certificate, () => "");
  return certificate;
}

/** Each certificate is linked to the next as its issuer, and a root to itself. */
export function describeChain(chain: Certificate[]): Description {
  const described = chain.map(describe);
  described.forEach((description, index) => {
    const issuer = described[index + 1] ?? (chain[index].isSelfIssued ? description : undefined);
    if (issuer) description.issuerCertificate = issuer;
  });
  return described[0];
}
