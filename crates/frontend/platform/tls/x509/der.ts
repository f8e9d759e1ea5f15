// ASN.1's distinguished encoding, in which certificates and keys are written, and PEM, which wraps it as text.

import { joinBytes } from "../../buffer/encodings.ts";
import { ASN1, libraryError } from "../errors.ts";

export const BOOLEAN = 0x01;
export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OCTET_STRING = 0x04;
export const NULL = 0x05;
export const IDENTIFIER = 0x06;
export const SEQUENCE = 0x30;
/** The tag of a constructed field that is known by its number, to which this is added. */
export const NUMBERED = 0xa0;

export const malformed = (): Error => libraryError(ASN1, "bad object header", 102);

/** By their bytes. The same few dozen are in nearly every certificate. */
const identifiers = new Map<string, string>();
const MOST_IDENTIFIERS = 256;
const LONGEST_IDENTIFIER = 128;

function dotted(bytes: Uint8Array): string {
  if (bytes.length > LONGEST_IDENTIFIER) throw malformed();
  const arcs: bigint[] = [];
  let arc = 0n;
  for (const byte of bytes) {
    arc = (arc << 7n) | BigInt(byte & 0x7f);
    if (byte >= 0x80) continue;
    const root = arc < 80n ? arc / 40n : 2n;
    if (arcs.length === 0) arcs.push(root, arc - 40n * root);
    else arcs.push(arc);
    arc = 0n;
  }
  return arcs.join(".");
}

export class Element {
  readonly tag: number;
  /** With its tag and its length. */
  readonly whole: Uint8Array;
  readonly content: Uint8Array;

  /** Reads the element that some bytes start with. */
  constructor(bytes: Uint8Array) {
    const digits = bytes[1] >= 0x80 ? bytes[1] - 0x80 : 0;
    let length = digits > 0 ? 0 : bytes[1];
    for (let at = 0; at < digits; at++) length = 256 * length + bytes[2 + at];
    const end = 2 + digits + length;
    // Reading past the end has made that NaN. Neither an open length nor a tag of several bytes occurs in DER here.
    if (!(end <= bytes.length) || bytes[1] === 0x80 || (bytes[0] & 0x1f) === 0x1f) throw malformed();
    this.tag = bytes[0];
    this.whole = bytes.subarray(0, end);
    this.content = bytes.subarray(2 + digits, end);
  }

  /** The elements within it, of which there must be at least so many. */
  children(least = 0): Element[] {
    const children: Element[] = [];
    for (let at = 0; at < this.content.length; at += children[children.length - 1].whole.length) {
      children.push(new Element(this.content.subarray(at)));
    }
    if (children.length < least) throw malformed();
    return children;
  }

  /** The one element that it wraps. */
  get inner(): Element {
    return new Element(this.content);
  }

  /** A bit string's bytes, which follow the count of its unused bits. */
  get bits(): Uint8Array {
    return this.content.subarray(1);
  }

  get number(): number {
    return this.content.reduce((sum, byte) => 256 * sum + byte, 0);
  }

  /** An object identifier, with dots. */
  get identifier(): string {
    const key = $Bytes.decode(this.content, "latin1");
    if (identifiers.size >= MOST_IDENTIFIERS) identifiers.clear();
    if (!identifiers.has(key)) identifiers.set(key, dotted(this.content));
    return identifiers.get(key)!;
  }

  /** Any kind of string. */
  get text(): string {
    if (this.tag !== 0x1e) return $Bytes.decode(this.content, this.tag === 0x0c ? "utf8" : "latin1");
    const swapped = new Uint8Array(this.content.length).map((_, at) => this.content[at ^ 1]);
    return $Bytes.decode(swapped, "utf16le");
  }

  /** Either kind of time, in milliseconds. */
  get time(): number {
    const century = this.tag !== 0x17 ? "" : this.text < "50" ? "20" : "19";
    const fields = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)Z$/.exec(century + this.text);
    if (!fields) throw malformed();
    const [year, month, ...rest] = fields.slice(1).map(Number);
    return Date.UTC(year, month - 1, ...rest);
  }
}

export function encode(tag: number, parts: Uint8Array[]): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const digits: number[] = [];
  for (let rest = length; rest > 0; rest >>>= 8) digits.unshift(rest & 0xff);
  const header = length < 0x80 ? [tag, length] : [tag, 0x80 + digits.length, ...digits];
  return new Uint8Array(joinBytes([Uint8Array.from(header), ...parts]));
}

/** Takes a number, or the bytes of one with the highest first. It is not negative. */
export function integer(value: number | Uint8Array): Uint8Array {
  const bytes = typeof value === "number" ? Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value) : value;
  const digits = withoutLeadingZeros(bytes);
  return encode(INTEGER, digits.length === 0 || digits[0] >= 0x80 ? [Uint8Array.of(0), digits] : [digits]);
}

export function withoutLeadingZeros(bytes: Uint8Array): Uint8Array {
  const start = bytes.findIndex((byte) => byte !== 0);
  return bytes.subarray(start < 0 ? bytes.length : start);
}

export function identifier(text: string): Uint8Array {
  const [root, second, ...arcs] = text.split(".").map(Number);
  const digitsOf = (arc: number): number[] => (arc < 0x80 ? [arc] : [...digitsOf(arc >>> 7), arc & 0x7f]);
  const bytes = [40 * root + second, ...arcs].flatMap((arc) =>
    digitsOf(arc).map((digit, at, all) => (at < all.length - 1 ? 0x80 | digit : digit)),
  );
  return encode(IDENTIFIER, [Uint8Array.from(bytes)]);
}

export interface PemBlock {
  label: string;
  /** The lines before the data, which only an encrypted key of the old form has. */
  headers: string;
  bytes: Uint8Array;
}

export function pemBlocks(text: string): PemBlock[] {
  const blocks: PemBlock[] = [];
  for (const piece of text.split("-----BEGIN ").slice(1)) {
    const label = piece.slice(0, Math.max(piece.indexOf("-----"), 0));
    const end = piece.indexOf(`-----END ${label}-----`);
    if (end < 0) continue;
    const body = piece.slice(label.length + "-----".length, end);
    const start = body.indexOf("\n", body.lastIndexOf(":")) + 1;
    const bytes = new Uint8Array($Bytes.encode(body.slice(start), "base64"));
    blocks.push({ label, headers: body.slice(0, start), bytes });
  }
  return blocks;
}

export function pemOf(label: string, bytes: Uint8Array, headers = ""): string {
  const lines = $Bytes.decode(bytes, "base64").replace(/.{1,64}/g, "$&\n");
  return `-----BEGIN ${label}-----\n${headers}${lines}-----END ${label}-----`;
}
