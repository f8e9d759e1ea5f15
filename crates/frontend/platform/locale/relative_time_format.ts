// https://tc39.es/ecma402/#relativetimeformat-objects

import { Service } from "../internal/annex.ts";
import { choiceOption, coercedOptions } from "../internal/options.ts";
import { installFormatter } from "./intl.ts";
import { numberingKeyword, readMatcher, resolveLocale } from "./negotiation.ts";
import { exactly, NumberFormatter } from "./numbers/formatter.ts";
import type { Shown } from "./numbers/service.ts";
import { asObjects, filled, from, joined, type Part } from "./parts.ts";
import { localeList } from "./tags.ts";

const times = new Service<{
  /** Such as "yesterday". */
  word(tag: string, unit: string, width: string, offset: number): string | undefined;
  pattern(tag: string, unit: string, width: string, isPast: boolean, shown: Shown): string;
}>("IcuRelativeTimes");

class RelativeTimeFormat {
  readonly #resolved: { locale: string; style: string; numeric: string; numberingSystem: string };
  readonly #numbers: NumberFormatter;

  constructor(locales = undefined, given = undefined) {
    const requested = localeList(locales);
    const options = coercedOptions(given);
    readMatcher(options);
    const { shown, tag } = resolveLocale(requested, { nu: numberingKeyword(options) });
    const style = choiceOption(options, "style", "long short narrow") ?? "long";
    const numeric = choiceOption(options, "numeric", "always auto") ?? "always";
    this.#numbers = new NumberFormatter(tag.toString(), undefined);
    this.#resolved = { locale: shown, style, numeric, numberingSystem: this.#numbers.resolved.numberingSystem };
  }

  #parts(given: any, givenUnit: unknown): Part[] {
    const { locale, style, numeric } = this.#resolved;
    const value = +given;
    const unit = `${givenUnit}`.replace(/s$/, "");
    if (!Number.isFinite(value)) throw new RangeError(`Invalid value: ${value}`);
    const mayHaveWord = numeric === "auto" && Number.isInteger(value) && Math.abs(value) < 10;
    const word = mayHaveWord ? times.call("word", locale, unit, style, value + 0) : undefined;
    if (word !== undefined) return [["literal", word]];
    const { parts, shown } = this.#numbers.write(exactly(value));
    const pattern = times.call("pattern", locale, unit, style, value < 0 || Object.is(value, -0), shown);
    return filled(pattern, "literal", from(parts, unit));
  }

  resolvedOptions(): object {
    return { ...this.#resolved };
  }

  format(value: unknown, unit: unknown): string {
    return joined(this.#parts(value, unit));
  }

  formatToParts(value: unknown, unit: unknown): object[] {
    return asObjects(this.#parts(value, unit), "unit");
  }
}
installFormatter(RelativeTimeFormat);
