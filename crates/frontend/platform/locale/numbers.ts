// Numbers as American English writes them.

import { checkLocale, choice, type Options, refuse } from "./options.ts";

/** The sign of a currency, and the digits of its smaller unit. */
const CURRENCIES: Record<string, [string, number]> = {
  AUD: ["A$", 2],
  BRL: ["R$", 2],
  CAD: ["CA$", 2],
  CHF: ["CHF\xa0", 2],
  CNY: ["CN¥", 2],
  EUR: ["€", 2],
  GBP: ["£", 2],
  HKD: ["HK$", 2],
  ILS: ["₪", 2],
  INR: ["₹", 2],
  JPY: ["¥", 0],
  KRW: ["₩", 0],
  MXN: ["MX$", 2],
  NZD: ["NZ$", 2],
  SEK: ["SEK\xa0", 2],
  USD: ["$", 2],
};

const SCALES = { short: ["", "K", "M", "B", "T"], long: ["", " thousand", " million", " billion", " trillion"] };

/** A magnitude as its shortest digits, and how many of those stand before the point. */
interface Decimal {
  digits: string;
  point: number;
}

function decimalOf(magnitude: number | bigint): Decimal {
  if (typeof magnitude === "bigint") return { digits: String(magnitude), point: String(magnitude).length };
  const [digits, exponent] = magnitude.toExponential().split("e");
  return { digits: digits.replace(".", ""), point: Number(exponent) + 1 };
}

/** Keeps a count of digits, and rounds halves away from zero. */
function rounded({ digits, point }: Decimal, count: number): Decimal {
  if (count >= digits.length) return { digits, point };
  const kept = String(BigInt(digits.slice(0, Math.max(count, 0))) + BigInt(digits[count] >= "5"));
  return kept === "0" ? decimalOf(0) : { digits: kept, point: point + kept.length - count };
}

function digitCount(options: Options, name: string, least: number, most: number): number | undefined {
  const count = options[name] === undefined ? undefined : Math.floor(options[name]);
  if (count !== undefined && !(count >= least && count <= most)) throw new RangeError(`${name} value is out of range.`);
  return count;
}

export function numberFormatter(locales: unknown, options: Options = {}): (value: number | bigint) => string {
  checkLocale(locales);
  const style = choice(options, "style", "decimal", "percent", "currency");
  const isCompact = choice(options, "notation", "standard", "compact") === "compact";
  const signs = choice(options, "signDisplay", "auto", "always", "never", "exceptZero", "negative");
  for (const [name, only] of Object.entries({
    roundingMode: "halfExpand",
    roundingPriority: "auto",
    trailingZeroDisplay: "auto",
    currencyDisplay: "symbol",
    currencySign: "standard",
    numberingSystem: "latn",
  })) {
    choice(options, name, only);
  }
  if ((options.roundingIncrement ?? 1) !== 1) refuse("the option roundingIncrement");
  if (style === "currency" && !options.currency) throw new TypeError("Currency code is required with currency style.");
  const [currency, cents] =
    style === "currency"
      ? (CURRENCIES[options.currency.toUpperCase()] ?? refuse(`the currency "${options.currency}"`))
      : ["", 0];
  const [fewest, most] = ["minimum", "maximum"].map((end) => digitCount(options, `${end}FractionDigits`, 0, 100));
  const [fewestSignificant, mostSignificant] = ["minimum", "maximum"].map((end) =>
    digitCount(options, `${end}SignificantDigits`, 1, 21),
  );
  const fewestDecimals = fewest ?? Math.min(isCompact ? 0 : cents, most ?? cents);
  const mostDecimals = most ?? Math.max(fewestDecimals, style === "decimal" ? 3 : cents);
  if (fewestDecimals > mostDecimals) throw new RangeError("maximumFractionDigits value is out of range.");
  const significant = mostSignificant ?? (fewestSignificant && 21);
  const width = digitCount(options, "minimumIntegerDigits", 1, 21) ?? 1;
  const scales = isCompact ? SCALES[choice(options, "compactDisplay", "short", "long")] : [""];

  function magnitudeText(exact: Decimal): string {
    const scaleOf = ({ point }: Decimal): number =>
      Math.min(Math.max(Math.floor((point - 1) / 3), 0), scales.length - 1);
    const whole = exact.point - 3 * scaleOf(exact);
    const isRough = isCompact && fewest === undefined && most === undefined;
    const near = rounded(exact, significant ?? (isRough ? Math.max(whole, 2) : whole + mostDecimals));
    const point = near.point - 3 * scaleOf(near);
    const digits =
      "0".repeat(Math.max(-point, 0)) +
      near.digits.replace(/0+$/, "").padEnd(significant ? (fewestSignificant ?? 1) : 0, "0");
    const fraction = digits.slice(Math.max(point, 0)).padEnd(significant ? 0 : fewestDecimals, "0");
    let integer = digits.slice(0, Math.max(point, 0)).padEnd(point, "0").padStart(width, "0");
    const grouping = options.useGrouping ?? (isCompact ? "min2" : true);
    if (grouping && (grouping !== "min2" || integer.length > 4)) integer = integer.replace(/\B(?=(\d{3})+$)/g, ",");
    return integer + (fraction && `.${fraction}`) + scales[scaleOf(near)];
  }

  return (value) => {
    const isNegative = value < 0 || Object.is(value, -0);
    let text = Number.isNaN(value) ? "NaN" : "∞";
    if (typeof value === "bigint" || Number.isFinite(value)) {
      const { digits, point } = decimalOf(isNegative ? -value : value);
      text = magnitudeText({ digits, point: style === "percent" && digits !== "0" ? point + 2 : point });
    }
    const hidesSign = signs === "never" || (!/[1-9∞]/.test(text) && (signs === "exceptZero" || signs === "negative"));
    const sign = hidesSign ? "" : isNegative ? "-" : signs === "always" || signs === "exceptZero" ? "+" : "";
    return sign + currency + text + (style === "percent" ? "%" : "");
  };
}

const usual = numberFormatter(undefined);

$Platform.provide("Number.toLocaleString", (value: number | bigint, locales: unknown, options?: Options): string =>
  (locales === undefined && options === undefined ? usual : numberFormatter(locales, options))(value),
);
