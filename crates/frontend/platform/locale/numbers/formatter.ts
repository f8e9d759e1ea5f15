// Formats numbers: https://tc39.es/ecma402/#sec-partitionnumberpattern

import { choiceOption, coercedOptions, isObject, type Options, textOption } from "../../internal/options.ts";
import { numberingKeyword, readMatcher, remembering, resolveLocale } from "../negotiation.ts";
import { filled, joined, type Part, trimmed } from "../parts.ts";
import { factOf } from "../supplement/lookup.ts";
import { localeList } from "../tags.ts";
import { type Rounding, readRounding } from "./rounding.ts";
import { currencyNames, numbers, type Shown, type Written } from "./service.ts";
import { isUnit, unitPattern } from "./units.ts";

/** A number's exact decimal text, or else `NaN`, `Infinity` or `-Infinity`. */
export type Exact = string;

/** https://tc39.es/ecma402/#sec-tointlmathematicalvalue */
export function exactly(given: any): Exact {
  // Only a `Date` converts in another way without a hint.
  const value = isObject(given) && !(given instanceof Date) ? primitiveOf(given) : given;
  if (typeof value === "bigint") return `${value}`;
  const number = +value;
  const digits = typeof value === "string" && number !== 0 && /^\s*\+?(-?)(\d*)\.?(\d*)(e[-+]?\d+)?\s*$/i.exec(value);
  if (digits && Number.isFinite(number)) return `${digits[1]}0${digits[2]}.${digits[3]}0${digits[4] ?? ""}`;
  if (typeof value === "string" && Number.isFinite(number) && /^\s*0[box]/i.test(value)) return `${BigInt(value)}`;
  return Object.is(number, -0) ? "-0" : `${number}`;
}

function primitiveOf(object: any): unknown {
  const convert = object[Symbol.toPrimitive];
  const first = convert === undefined ? object.valueOf?.() : convert.call(object, "number");
  return convert === undefined && isObject(first) ? object.toString() : first;
}

export const isCurrencyCode = (text: string): boolean => /^[a-z]{3}$/i.test(text);

interface Style {
  style: string;
  currency?: string;
  currencyDisplay?: string;
  currencySign?: string;
  unit?: string;
  unitDisplay?: string;
}

/** https://tc39.es/ecma402/#sec-setnumberformatunitoptions */
function readStyle(options: Options): Style {
  const style = choiceOption(options, "style", "decimal percent currency unit") ?? "decimal";
  const currency = textOption(options, "currency");
  if (currency === undefined && style === "currency")
    throw new TypeError("Currency code is required with currency style.");
  if (currency !== undefined && !isCurrencyCode(currency)) throw new RangeError(`Invalid currency code : ${currency}`);
  const currencyDisplay = choiceOption(options, "currencyDisplay", "code symbol narrowSymbol name") ?? "symbol";
  const currencySign = choiceOption(options, "currencySign", "standard accounting") ?? "standard";
  const unit = textOption(options, "unit");
  if (unit === undefined && style === "unit") throw new TypeError("Unit is required with unit style.");
  if (unit !== undefined && !isUnit(unit))
    throw new RangeError(`Invalid unit argument for Intl.NumberFormat() '${unit}'`);
  const unitDisplay = choiceOption(options, "unitDisplay", "short narrow long") ?? "short";
  if (style === "currency") return { style, currency: currency!.toUpperCase(), currencyDisplay, currencySign };
  return style === "unit" ? { style, unit, unitDisplay } : { style };
}

function readGrouping(options: Options, usual: string): string | false {
  const given = options.useGrouping;
  if (given === undefined) return usual;
  if (given === true || !given) return given ? "always" : false;
  const choice = choiceOption({ useGrouping: given }, "useGrouping", "min2 auto always true false")!;
  return choice === "true" || choice === "false" ? usual : choice;
}

export function readNotation(options: Options): string {
  return choiceOption(options, "notation", "standard scientific engineering compact") ?? "standard";
}

export const readCompactDisplay = (options: Options): string =>
  choiceOption(options, "compactDisplay", "short long") ?? "short";

/** Puts a number's sign, if it has one, and its digits into what goes around those. */
type Affixes = (sign: Part[], digits: Part[], shown: Shown) => Part[];

function affixesFor(
  tag: string,
  numberingSystem: string,
  { style, currency, currencyDisplay, currencySign, unit, unitDisplay }: Style,
): Affixes {
  if (style === "percent") {
    // ICU4X has only the sign that goes with Latin digits.
    const signed = (pattern: string): string =>
      numberingSystem.startsWith("arab")
        ? pattern.replace(/\u200e?%\u200e?/, numberingSystem === "arab" ? "٪\u061c" : "٪")
        : pattern;
    const patterns = numbers.call("percentPatterns", tag).map(signed);
    return (sign, digits) => filled(patterns[sign.length ? 1 : 0], "percentSign", digits, sign);
  }
  if (style === "unit") {
    return (sign, digits, shown) => filled(unitPattern(tag, unit!, unitDisplay!, shown), "unit", sign.concat(digits));
  }
  if (style === "decimal") return (sign, digits) => (sign.length ? sign.concat(digits) : digits);
  if (currencyDisplay === "name") {
    return (sign, digits, shown) => {
      const [pattern, name] = currencyNames.call("amount", tag, currency!, shown);
      return filled(pattern, "literal", sign.concat(digits), [["currency", name]]);
    };
  }
  const isCode = currencyDisplay === "symbol" && factOf("currenciesAsCodes", tag)!.includes(currency!);
  const { symbol, positive, negative } = numbers.call(
    "currency",
    tag,
    currency!,
    isCode ? "code" : currencyDisplay!,
    currencySign === "accounting",
  );
  return (sign, digits) => {
    const isMinus = sign.some((part) => part[0] === "minusSign");
    const hasPlace = sign.length > 0 && negative !== undefined && (isMinus || /[-−]/.test(negative));
    const pattern = hasPlace ? negative.replace(/[-−]/, "{2}") : `{2}${positive}`;
    return filled(pattern, "literal", digits, [["currency", symbol]], sign);
  };
}

/** What the plural forms take for a number that has no digits. */
const MANY: Shown = ["100.5", 0];

export class NumberFormatter {
  readonly resolved: Options;
  readonly #notation: object;
  readonly #affixes: Affixes;
  readonly #signs: Part[][];

  constructor(locales: unknown, given: unknown) {
    const requested = localeList(locales);
    const options = coercedOptions(given);
    readMatcher(options);
    const locale = resolveLocale(requested, { nu: numberingKeyword(options) });
    const tag = locale.tag.toString();
    const style = readStyle(options);
    const notation = readNotation(options);
    const isCompact = notation === "compact";
    const cents =
      style.currency && notation === "standard" ? numbers.call("currencyDigits", style.currency) : undefined;
    const rounding: Rounding = readRounding(
      options,
      [cents ?? 0, cents ?? (style.style === "percent" ? 0 : 3)],
      isCompact,
    );
    const compactDisplay = readCompactDisplay(options);
    const useGrouping = readGrouping(options, isCompact ? "min2" : "auto");
    const signDisplay = choiceOption(options, "signDisplay", "auto never always exceptZero negative") ?? "auto";
    const { roundingIncrement, roundingMode, roundingPriority, trailingZeroDisplay, ...digits } = rounding;
    this.resolved = {
      locale: locale.shown,
      numberingSystem: locale.tag.keywords.get("nu") ?? numbers.call("numberingSystem", tag),
      ...style,
      ...digits,
      useGrouping,
      notation,
      compactDisplay: isCompact ? compactDisplay : undefined,
      signDisplay,
      roundingIncrement,
      roundingMode,
      roundingPriority,
      trailingZeroDisplay,
    };
    this.#notation = numbers.call("notation", tag, isCompact ? compactDisplay : notation, `${useGrouping}`, rounding);
    this.#affixes = affixesFor(tag, this.resolved.numberingSystem, style);
    const types = ["minusSign", "plusSign", "approximatelySign"];
    this.#signs = numbers.call("signs", tag).map((sign, at) => trimmed(types[at], sign));
  }

  write(value: Exact): Written {
    if (value === "NaN") return { parts: [["nan", factOf("nan", this.resolved.locale)!]], isZero: true, shown: MANY };
    if (value.endsWith("Infinity")) return { parts: [["infinity", "∞"]], isZero: false, shown: MANY };
    const written = numbers.call(
      "write",
      this.#notation,
      value.replace(/e\+/i, "e"),
      this.resolved.style === "percent" ? 2 : 0,
    );
    const separator = written.parts.find((part) => part[0] === "exponentSeparator");
    if (separator) separator[1] = factOf("exponent", this.resolved.locale)!;
    return written;
  }

  #sign(isNegative: boolean, isZero: boolean): Part[] {
    const display = this.resolved.signDisplay;
    if (display === "never" || (isZero && (display === "exceptZero" || display === "negative"))) return [];
    if (isNegative) return this.#signs[0];
    return display === "always" || display === "exceptZero" ? this.#signs[1] : [];
  }

  parts(value: Exact, isApproximate = false): Part[] {
    const { parts, isZero, shown, pattern } = this.write(value);
    const sign = this.#sign(value[0] === "-", isZero);
    const digits = pattern === undefined ? parts : filled(pattern, "compact", parts);
    return this.#affixes(isApproximate ? this.#signs[2].concat(sign) : sign, digits, shown);
  }
}

const formatterFor = remembering((locales, options) => new NumberFormatter(locales, options));

$Platform.provide("Number.toLocaleString", (value: number | bigint, locales: unknown, options: unknown): string =>
  joined(formatterFor(locales, options).parts(exactly(value))),
);
