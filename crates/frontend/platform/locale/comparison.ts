// Ordering text: https://tc39.es/ecma402/#sec-initializecollator

import { choiceOption, coercedOptions, flagOption } from "../internal/options.ts";
import { keywordOption, readMatcher, remembering, resolveLocale } from "./negotiation.ts";
import { localeList } from "./tags.ts";

/** The orders that a language has, besides its usual one and the two that all have. */
const COLLATIONS = new Map([
  ["ar", "compat"],
  ["de", "phonebk"],
  ["si", "dict"],
  ["ln", "phonetic"],
  ["zh", "pinyin stroke unihan zhuyin"],
  ["ja", "unihan"],
  ["ko", "unihan"],
  ...["bn", "es", "fi", "kn", "sv", "vi"].map((language): [string, string] => [language, "trad"]),
]);

export const collationsOf = (tag: string): string[] =>
  `emoji eor ${COLLATIONS.get(tag.split("-")[0]) ?? ""}`.trim().split(" ").sort();

export const allCollations = (): string[] => [...new Set([...COLLATIONS.keys()].flatMap(collationsOf))].sort();

export interface Comparison {
  compare(left: unknown, right: unknown): number;
  resolved: object;
}

export function comparisonFor(locales: unknown, given: unknown): Comparison {
  const requested = localeList(locales);
  const options = coercedOptions(given);
  const usage = choiceOption(options, "usage", "sort search") ?? "sort";
  readMatcher(options);
  const { shown, tag } = resolveLocale(requested, {
    co: { given: keywordOption(options, "collation"), isSupported: (name, base) => collationsOf(base).includes(name) },
    kn: {
      given: flagOption(options, "numeric")?.toString(),
      isSupported: (value) => value === "" || value === "false",
    },
    kf: {
      given: choiceOption(options, "caseFirst", "upper lower false"),
      isSupported: (value) => /^(upper|lower|false)$/.test(value),
    },
  });
  const sensitivity = choiceOption(options, "sensitivity", "base accent case variant") ?? "variant";
  const settings = { sensitivity, ignorePunctuation: flagOption(options, "ignorePunctuation") };
  const [compare, numeric, caseFirst, ignorePunctuation] = $Collation.comparison(tag.toString(), settings);
  const collation = tag.keywords.get("co") ?? "default";
  return { compare, resolved: { locale: shown, usage, sensitivity, ignorePunctuation, collation, numeric, caseFirst } };
}

$Platform.provide(
  "String.localeCompare",
  remembering((locales, options) => comparisonFor(locales, options).compare),
);
