// Formats durations: https://tc39.es/ecma402/#sec-partitiondurationformatpattern

import { boundedCount, choiceOption, type Options, optionsObject } from "../internal/options.ts";
import { DURATION_UNITS } from "../temporal/units.ts";
import { listOf } from "./lists.ts";
import { numberingKeyword, readMatcher, resolveLocale } from "./negotiation.ts";
import { NumberFormatter } from "./numbers/formatter.ts";
import { numbers } from "./numbers/service.ts";
import { units } from "./numbers/units.ts";
import { from, type Part } from "./parts.ts";
import { localeList } from "./tags.ts";

const HOURS = 4;
const MINUTES = 5;
const SECONDS = 6;

interface Unit {
  style: string;
  display: string;
}

const isNumeric = (style: string | undefined): boolean =>
  style === "numeric" || style === "2-digit" || style === "fractional";

/** https://tc39.es/ecma402/#sec-getdurationunitoptions. `last` is the style of the unit before. */
function readUnit(options: Options, position: number, base: string, last: string | undefined): Unit {
  const name = DURATION_UNITS[position];
  const isOfClock = position >= HOURS && position <= SECONDS;
  const given = choiceOption(
    options,
    name,
    `long short narrow${position >= HOURS ? " numeric" : ""}${isOfClock ? " 2-digit" : ""}`,
  );
  let style =
    given ?? (base === "digital" ? (position < HOURS ? "short" : "numeric") : isNumeric(last) ? "numeric" : base);
  if (style === "numeric" && position > SECONDS) style = "fractional";
  const isUsuallyShown = given !== undefined || (isOfClock && (base === "digital" || isNumeric(last)));
  const display =
    choiceOption(options, `${name}Display`, "auto always") ??
    (isUsuallyShown && style !== "fractional" ? "always" : "auto");
  const isOutOfPlace = (last === "fractional" && style !== last) || (isNumeric(last) && !isNumeric(style));
  if (isOutOfPlace || (display === "always" && style === "fractional")) {
    throw new RangeError(`Invalid ${name} : ${style}`);
  }
  return { style: isNumeric(last) && isOfClock ? "2-digit" : style, display };
}

export class DurationFormatter {
  readonly resolved: Options;
  readonly #tag: string;
  readonly #units: Unit[] = [];

  constructor(locales: unknown, given: unknown) {
    const requested = localeList(locales);
    const options = optionsObject(given);
    readMatcher(options);
    const { shown, tag } = resolveLocale(requested, { nu: numberingKeyword(options) });
    this.#tag = tag.toString();
    const style = choiceOption(options, "style", "long short narrow digital") ?? "short";
    const numberingSystem = tag.keywords.get("nu") ?? numbers.call("numberingSystem", this.#tag);
    this.resolved = { locale: shown, numberingSystem, style };
    for (const [position, name] of DURATION_UNITS.entries()) {
      const unit = readUnit(options, position, style, this.#units.at(-1)?.style);
      this.#units.push(unit);
      this.resolved[name] = unit.style === "fractional" ? "numeric" : unit.style;
      this.resolved[`${name}Display`] = unit.display;
    }
    this.resolved.fractionalDigits = boundedCount(options.fractionalDigits, "fractionalDigits", 0, 9);
  }

  /** A unit's size as a decimal, with any smaller units that are shown as its fraction. */
  #size(values: number[], position: number): string {
    let total = BigInt(Math.abs(values[position]));
    let decimals = 0;
    for (let next = position + 1; this.#units[next]?.style === "fractional"; next++, decimals += 3) {
      total = 1000n * total + BigInt(Math.abs(values[next]));
    }
    return `${total}e-${decimals}`;
  }

  #number(position: number, decimal: string): Part[] {
    const { style } = this.#units[position];
    const { fractionalDigits } = this.resolved;
    const unit = DURATION_UNITS[position].slice(0, -1);
    const form = isNumeric(style)
      ? { minimumIntegerDigits: style === "2-digit" ? 2 : 1, useGrouping: false }
      : { style: "unit", unit, unitDisplay: style };
    const fraction = this.#units[position + 1]?.style === "fractional" && {
      minimumFractionDigits: fractionalDigits ?? 0,
      maximumFractionDigits: fractionalDigits ?? 9,
      roundingMode: "trunc",
    };
    return from(new NumberFormatter(this.#tag, { __proto__: null, ...form, ...fraction }).parts(decimal), unit);
  }

  /** It takes the units from the years down. */
  parts(values: number[]): Part[] {
    const sizes = values.map((_, position) => this.#size(values, position));
    const isShown = this.#units.map(
      ({ style, display }, at) => style !== "fractional" && (display === "always" || Number(sizes[at]) > 0),
    );
    if (isNumeric(this.#units[HOURS].style) && isShown[HOURS] && isShown[SECONDS]) isShown[MINUTES] = true;
    let sign = values.some((value) => value < 0) ? "-" : "";
    const items: Part[][] = [];
    let isInClock = false;
    for (const position of sizes.keys().filter((position) => isShown[position])) {
      const number = this.#number(position, sign + sizes[position]);
      if (isInClock) items.at(-1)!.push(["literal", units.call("timeSeparator", this.#tag)], ...number);
      else items.push(number);
      isInClock = isNumeric(this.#units[position].style);
      sign = "";
    }
    return listOf(this.#tag, "unit", this.resolved.style === "digital" ? "short" : this.resolved.style, items);
  }
}
