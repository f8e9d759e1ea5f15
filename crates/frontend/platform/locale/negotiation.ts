// Chooses a locale from those that are asked for: https://tc39.es/ecma402/#sec-resolvelocale

import { choiceOption, coercedOptions, type Options, textOption } from "../internal/options.ts";
import { canonicalValue, isKeywordValue, localeList, locales, Tag } from "./tags.ts";

let usual: string | undefined;

/** The locale that the environment names, as it was when this was first asked. */
export function usualLocale(): string {
  if (usual !== undefined) return usual;
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const name = (LC_ALL || LC_MESSAGES || LANG || "C").replace(/[.@].*/, "").replaceAll("_", "-");
  const tag = /^(C|POSIX|en-US)$/.test(name) ? undefined : locales.call("canonical", name);
  return (usual = tag ?? "en-US");
}

export function readMatcher(options: Options): void {
  choiceOption(options, "localeMatcher", ["lookup", "best fit"]);
}

/** An option that stands for a keyword of the tag. */
export function keywordOption(options: Options, name: string): string | undefined {
  const value = textOption(options, name);
  if (value !== undefined && !isKeywordValue(value)) throw new RangeError(`Invalid ${name} : ${value}`);
  return value?.toLowerCase();
}

/** A keyword that a formatter heeds. `given` is what its options say, with `null` for the locale's usual value. */
export interface Keyword {
  given: string | null | undefined;
  isSupported(value: string, base: string): boolean;
}

export interface Resolved {
  /** What `resolvedOptions` shows. */
  shown: string;
  /** With all the keywords that are in force. */
  tag: Tag;
}

export function resolveLocale(requested: string[], keywords: Record<string, Keyword> = {}): Resolved {
  const found = new Tag(requested.find((tag) => locales.call("isAvailable", tag)) ?? usualLocale());
  const base = found.base.replace(/(?<=.)-(\w{5,}|\d\w{3})\b.*/, "");
  const shown = new Tag(base);
  const tag = new Tag(base);
  for (const [key, { given, isSupported }] of Object.entries(keywords)) {
    const supported = (value?: string): string | undefined =>
      value !== undefined && isSupported(value, base) ? value : undefined;
    const inTag = supported(found.keywords.get(key));
    const value = given === null ? undefined : (supported(given && canonicalValue(key, given)) ?? inTag);
    if (value === undefined) continue;
    tag.keywords.set(key, value);
    if (value === inTag) shown.keywords.set(key, value);
  }
  return { shown: shown.toString(), tag };
}

export const numberingKeyword = (options: Options): Keyword => ({
  given: keywordOption(options, "numberingSystem"),
  isSupported: (name) => locales.call("isNumberingSystem", name),
});

export function supportedLocales(given: unknown, options: unknown): string[] {
  const requested = localeList(given);
  readMatcher(coercedOptions(options));
  return requested.filter((tag) => locales.call("isAvailable", tag));
}

/** Remembers what has been made for the last locale that came with no options, since a program tends to use one. */
export function remembering<Made>(make: (locales: unknown, options: unknown) => Made): typeof make {
  let last: { locales: unknown; made: Made } | undefined;
  return (locales, options) => {
    if (options !== undefined || (locales !== undefined && typeof locales !== "string")) return make(locales, options);
    if (!last || last.locales !== locales) last = { locales, made: make(locales, options) };
    return last.made;
  };
}
