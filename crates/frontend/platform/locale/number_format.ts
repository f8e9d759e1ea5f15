// https://tc39.es/ecma402/#numberformat-objects

import { anonymous, defined, installCallable } from "./intl.ts";
import { exactly, NumberFormatter } from "./numbers/formatter.ts";
import { asObjects, from, joined, type Part } from "./parts.ts";

const DIGITS = /^(integer|group|decimal|fraction|infinity|compact|exponent\w+)$/;

/** Splits a number's parts into those before its digits, the digits, and those after. */
function aroundDigits(parts: Part[]): Part[][] {
  const start = parts.findIndex((part) => DIGITS.test(part[0]));
  const end = parts.findLastIndex((part) => DIGITS.test(part[0])) + 1;
  return [parts.slice(0, start), parts.slice(start, end), parts.slice(end)];
}

/** As in ICU, both ends share what they have around their digits, unless that is a single character. */
function range(formatter: NumberFormatter, givenStart: unknown, givenEnd: unknown): Part[] {
  if (givenStart === undefined || givenEnd === undefined) throw new TypeError("Invalid start or end : undefined");
  const ends = [exactly(givenStart), exactly(givenEnd)];
  if (ends.includes("NaN")) throw new RangeError("Invalid start or end : NaN");
  const [start, end] = ends.map((value) => formatter.parts(value));
  if (joined(start) === joined(end)) return from(formatter.parts(ends[0], true), "shared");
  const [before, first, after] = aroundDigits(start);
  const [laterBefore, last, laterAfter] = aroundDigits(end);
  const isUnit = formatter.resolved.style === "unit" || formatter.resolved.currencyDisplay === "name";
  const isAlike = joined(before) === joined(laterBefore) && (isUnit || joined(after) === joined(laterAfter));
  if (!isAlike || (!isUnit && joined(before.concat(after)).length === 1)) {
    return [...from(start, "startRange"), ["literal", " – ", "shared"], ...from(end, "endRange")];
  }
  const dash: Part = ["literal", last.some((part) => part[0] === "compact") ? " – " : "–", "shared"];
  return [
    ...from(before, "shared"),
    ...from(first, "startRange"),
    dash,
    ...from(last, "endRange"),
    ...from(laterAfter, "shared"),
  ];
}

class NumberFormat {
  readonly #formatter: NumberFormatter;
  readonly #format = anonymous((value: unknown): string => joined(this.#formatter.parts(exactly(value))));

  constructor(locales: unknown, options: unknown) {
    this.#formatter = new NumberFormatter(locales, options);
  }

  resolvedOptions(): object {
    return defined(this.#formatter.resolved);
  }

  formatToParts(value: unknown): object[] {
    return asObjects(this.#formatter.parts(exactly(value)));
  }

  get format(): (value: unknown) => string {
    return this.#format;
  }

  formatRange(start: unknown, end: unknown): string {
    return joined(range(this.#formatter, start, end));
  }

  formatRangeToParts(start: unknown, end: unknown): object[] {
    return asObjects(range(this.#formatter, start, end), "source");
  }
}
installCallable(NumberFormat);
