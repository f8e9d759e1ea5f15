// Language tags: https://tc39.es/ecma402/#sec-language-tags

import { Service } from "../internal/annex.ts";

export const locales = new Service<{
  /** There is none if the text is no tag. */
  canonical(text: string): string | undefined;
  isAvailable(tag: string): boolean;
  isNumberingSystem(name: string): boolean;
  canonicalZone(name: string): string | undefined;
}>("IcuLocales");

/** The values of keywords that have been renamed. */
const ALIASES: Record<string, string | undefined> = Object.assign(Object.create(null), {
  "ca-ethiopic-amete-alem": "ethioaa",
  "ca-islamicc": "islamic-civil",
  "kb-yes": "",
  "kc-yes": "",
  "kh-yes": "",
  "kk-yes": "",
  "kn-yes": "",
  "ks-primary": "level1",
  "ks-tertiary": "level3",
  "ms-imperial": "uksystem",
});

export const canonicalValue = (key: string, value: string): string =>
  value === "true" ? "" : (ALIASES[`${key}-${value}`] ?? value);

export const isKeywordValue = (text: string): boolean => /^[a-z\d]{3,8}(-[a-z\d]{3,8})*$/i.test(text);

/** A canonical tag in its parts. */
export class Tag {
  /** The language, the script, the region and the variants. */
  base: string;
  /** Those of the Unicode extension, by their keys. A value of `true` is empty. */
  readonly keywords = new Map<string, string>();
  /** The extensions before that one, its attributes, and all that follows it. Each starts with a hyphen. */
  readonly #others: string[];

  constructor(text: string) {
    const parts = /^(\w{2,}(?:-\w{2,})*)((?:-[\da-t](?:-\w{2,})+)*)(?:-u((?:-\w{3,})*)((?:-\w{2,})*))?(.*)$/.exec(
      text,
    )!;
    this.base = parts[1];
    this.#others = [parts[2], parts[3] ?? "", parts[5]];
    for (const [, key, value] of (parts[4] ?? "").matchAll(/-(\w\w)((?:-\w{3,})*)/g)) {
      this.keywords.set(key, canonicalValue(key, value.slice(1)));
    }
  }

  toString(): string {
    const [before, attributes, after] = this.#others;
    const keys = Array.from(this.keywords.keys()).sort();
    const keywords = keys.map((key) => `-${key}${this.keywords.get(key) ? "-" : ""}${this.keywords.get(key)}`).join("");
    return this.base + before + (attributes || keywords ? `-u${attributes}${keywords}` : "") + after;
  }
}

export function canonicalTag(text: string): string {
  const canonical = locales.call("canonical", text);
  if (canonical === undefined) throw new RangeError(`Incorrect locale information provided: ${text}`);
  return canonical.includes("-u-") ? new Tag(canonical).toString() : canonical;
}

/** The tag of each `Intl.Locale`. */
export const tagsOfLocales = new WeakMap<object, string>();

/** https://tc39.es/ecma402/#sec-canonicalizelocalelist */
export function localeList(given: any): string[] {
  if (given === undefined) return [];
  if (given === null) throw new TypeError("Incorrect locale information provided");
  const list = typeof given === "string" || tagsOfLocales.has(given) ? [given] : Object(given);
  const tags = new Set<string>();
  for (let at = 0, length = Math.floor(+list.length); at < length; at++) {
    if (!(at in list)) continue;
    const item = list[at];
    if (typeof item !== "string" && Object(item) !== item)
      throw new TypeError("Language ID should be string or object.");
    tags.add(tagsOfLocales.get(item) ?? canonicalTag(`${item}`));
  }
  return Array.from(tags);
}
