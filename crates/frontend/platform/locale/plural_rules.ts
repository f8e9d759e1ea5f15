// https://tc39.es/ecma402/#pluralrules-objects

import { choiceOption, coercedOptions } from "../internal/options.ts";
import { defined, installFormatter } from "./intl.ts";
import { readMatcher, resolveLocale } from "./negotiation.ts";
import { exactly, readCompactDisplay, readNotation } from "./numbers/formatter.ts";
import { type Rounding, readRounding } from "./numbers/rounding.ts";
import { numbers, type Shown } from "./numbers/service.ts";
import { localeList } from "./tags.ts";

class PluralRules {
  readonly #resolved: { locale: string; type: string; notation: string; compactDisplay: string | undefined };
  readonly #rounding: Rounding;
  readonly #notation: object;

  constructor(locales = undefined, given = undefined) {
    const requested = localeList(locales);
    const options = coercedOptions(given);
    readMatcher(options);
    const type = choiceOption(options, "type", "cardinal ordinal") ?? "cardinal";
    const notation = readNotation(options);
    const display = readCompactDisplay(options);
    const compactDisplay = notation === "compact" ? display : undefined;
    const locale = resolveLocale(requested).shown;
    this.#resolved = { locale, type, notation, compactDisplay };
    this.#rounding = readRounding(options, [0, 3], notation === "compact");
    this.#notation = numbers.call("notation", locale, compactDisplay ?? "standard", "false", this.#rounding);
  }

  #shown(value: number): Shown {
    return numbers.call("write", this.#notation, exactly(value), 0).shown;
  }

  #category(start: number, end?: number): string {
    const { locale, type } = this.#resolved;
    if (!Number.isFinite(start) || !Number.isFinite(end ?? 0)) return "other";
    const last = end === undefined || end === start ? undefined : this.#shown(end);
    return numbers.call("pluralCategory", locale, type === "ordinal", this.#shown(start), last);
  }

  resolvedOptions(): object {
    const { roundingIncrement, roundingMode, roundingPriority, trailingZeroDisplay, ...digits } = this.#rounding;
    const pluralCategories = numbers.call("pluralCategories", this.#resolved.locale, this.#resolved.type === "ordinal");
    const rest = { pluralCategories, roundingIncrement, roundingMode, roundingPriority, trailingZeroDisplay };
    return defined({ ...this.#resolved, ...digits, ...rest });
  }

  select(value: any): string {
    return this.#category(+value);
  }

  selectRange(start: any, end: any): string {
    if (!this.#resolved || start === undefined || end === undefined)
      throw new TypeError("Invalid start or end : undefined");
    const ends = [+start, +end];
    if (ends.includes(NaN)) throw new RangeError("Invalid start or end : NaN");
    return this.#category(ends[0], ends[1]);
  }
}
installFormatter(PluralRules);
