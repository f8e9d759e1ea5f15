// The fields of a certificate: https://www.rfc-editor.org/rfc/rfc5280#section-4.1. Reading one verifies nothing.

import { BOOLEAN, Element, encode, INTEGER, malformed, NUMBERED, pemBlocks, SEQUENCE } from "./der.ts";

export const KEY_USAGE = "2.5.29.15";
export const ALTERNATIVE_NAMES = "2.5.29.17";
export const BASIC_CONSTRAINTS = "2.5.29.19";
export const NAME_CONSTRAINTS = "2.5.29.30";
export const EXTENDED_KEY_USAGE = "2.5.29.37";

const VERSION_3 = Uint8Array.of(NUMBERED, 3, INTEGER, 1, 2);

export class Certificate {
  readonly raw: Uint8Array;
  /** What the issuer has signed, the algorithm, and the signature. */
  readonly #parts: Element[];
  /** Those of the signed part, from the serial number on. */
  readonly #fields: Element[];
  readonly isVersion1: boolean;
  /** The encoded names, as keys for a map. */
  readonly issuerKey: string;
  readonly subjectKey: string;
  #extensions: Map<string, Element> | undefined = undefined;

  constructor(bytes: Uint8Array) {
    const outer = new Element(bytes);
    this.raw = outer.whole;
    this.#parts = outer.children(3);
    const fields = this.#parts[0].children(6);
    this.isVersion1 = fields[0].tag !== NUMBERED;
    this.#fields = this.isVersion1 ? fields : fields.slice(1);
    if (this.#fields.length < 6) throw malformed();
    this.issuerKey = $Bytes.decode(this.issuer.whole, "latin1");
    this.subjectKey = $Bytes.decode(this.subject.whole, "latin1");
  }

  static allIn(pem: string): Certificate[] {
    const blocks = pemBlocks(pem).filter((block) => /^(X509 )?CERTIFICATE$/.test(block.label));
    return blocks.map((block) => new Certificate(block.bytes));
  }

  get signed(): Uint8Array {
    return this.#parts[0].whole;
  }

  get serialNumber(): Element {
    return this.#fields[0];
  }

  get issuer(): Element {
    return this.#fields[2];
  }

  /** The first and the last moment at which it is valid. */
  get validity(): number[] {
    return this.#fields[3].children(2).map((moment) => moment.time);
  }

  get subject(): Element {
    return this.#fields[4];
  }

  get publicKey(): Element {
    return this.#fields[5];
  }

  get isSelfIssued(): boolean {
    return this.issuerKey === this.subjectKey;
  }

  get isAuthority(): boolean {
    const [flag] = this.extension(BASIC_CONSTRAINTS)?.children() ?? [];
    return flag?.tag === BOOLEAN && flag.number !== 0;
  }

  /** How many more authorities there may be below this one. */
  get mostIntermediates(): number {
    const fields = this.extension(BASIC_CONSTRAINTS)?.children();
    return fields?.find((field) => field.tag === INTEGER)?.number ?? Infinity;
  }

  get purposes(): string[] | undefined {
    const purposes = this.extension(EXTENDED_KEY_USAGE)?.children();
    return purposes?.map((purpose) => purpose.identifier);
  }

  /** Whether its key may be used in any of some ways, which are bits of the extension's first byte. */
  allows(usages: number): boolean {
    const allowed = this.extension(KEY_USAGE);
    return allowed === undefined || (allowed.bits[0] & usages) !== 0;
  }

  equals(other: Certificate): boolean {
    return $Bytes.compare(this.raw, other.raw) === 0;
  }

  extension(identifier: string): Element | undefined {
    return this.#allExtensions().get(identifier)?.children(2).at(-1)?.inner;
  }

  /**
   * The same certificate as version 3 and without the claim to be an authority, neither of which matters in a leaf.
   * It gives the whole, whose signature no longer fits, and the part that a signature covers.
   */
  restate(): [whole: Uint8Array, covered: Uint8Array] {
    const kept = [...this.#allExtensions()].filter(([identifier]) => identifier !== BASIC_CONSTRAINTS);
    const extensions = encode(
      SEQUENCE,
      kept.map(([, extension]) => extension.whole),
    );
    const fields = [VERSION_3, ...this.#fields.slice(0, 6).map((field) => field.whole)];
    const covered = encode(SEQUENCE, kept.length > 0 ? [...fields, encode(NUMBERED + 3, [extensions])] : fields);
    return [encode(SEQUENCE, [covered, this.#parts[1].whole, this.#parts[2].whole]), covered];
  }

  #allExtensions(): Map<string, Element> {
    if (this.#extensions) return this.#extensions;
    const lists = this.#fields.slice(6).filter((field) => field.tag === NUMBERED + 3);
    const all = lists.flatMap((list) => list.inner.children());
    const extensions = new Map(all.map((extension) => [extension.inner.identifier, extension]));
    // With two of a kind, the verifier and this reader might each go by a different one.
    if (extensions.size < all.length) throw malformed();
    return (this.#extensions = extensions);
  }
}
