// https://tc39.es/ecma402/#intl-displaynames-objects

import { Service } from "../internal/annex.ts";
import { unsupported } from "../internal/errors.ts";
import { choiceOption, optionsObject } from "../internal/options.ts";
import { defined, installFormatter } from "./intl.ts";
import { readMatcher, resolveLocale } from "./negotiation.ts";
import { currencyNames, numbers } from "./numbers/service.ts";
import { canonicalTag, isKeywordValue, localeList, Tag } from "./tags.ts";

const names = new Service<{
  name(tag: string, kind: string, code: string, isShort: boolean, isDialect: boolean): string | undefined;
}>("IcuDisplayNames");

const FIELDS = /^(era|year|quarter|month|weekOfYear|weekday|day|dayPeriod|hour|minute|second|timeZoneName)$/;

/** https://tc39.es/ecma402/#sec-canonicalcodefordisplaynames */
function canonicalCode(type: string, code: string): string {
  const tag = type === "language" ? canonicalTag(code) : undefined;
  if (tag !== undefined && new Tag(tag).base === tag) return tag;
  if (type === "region" && /^([a-z]{2}|\d{3})$/i.test(code)) return code.toUpperCase();
  if (type === "script" && /^[a-z]{4}$/i.test(code)) return code[0].toUpperCase() + code.slice(1).toLowerCase();
  if (type === "currency" && /^[a-z]{3}$/i.test(code)) return code.toUpperCase();
  if ((type === "calendar" && isKeywordValue(code)) || (type === "dateTimeField" && FIELDS.test(code))) {
    throw unsupported(`The type "${type}" of \`Intl.DisplayNames\``);
  }
  throw new RangeError("invalid_argument");
}

function currencyName(tag: string, code: string, style: string): string | undefined {
  const name = currencyNames.call("name", tag, code);
  if (name === undefined || style === "long") return name;
  return numbers.call("currency", tag, code, style === "short" ? "symbol" : "narrowSymbol", false).symbol;
}

class DisplayNames {
  readonly #resolved: {
    locale: string;
    style: string;
    type: string;
    fallback: string;
    languageDisplay: string | undefined;
  };

  constructor(locales: unknown, given: unknown) {
    const requested = localeList(locales);
    const options = optionsObject(given);
    readMatcher(options);
    const style = choiceOption(options, "style", "narrow short long") ?? "long";
    const type = choiceOption(options, "type", "language region script currency calendar dateTimeField");
    if (type === undefined) throw new TypeError("invalid_argument");
    const fallback = choiceOption(options, "fallback", "code none") ?? "code";
    const display = choiceOption(options, "languageDisplay", "dialect standard") ?? "dialect";
    const languageDisplay = type === "language" ? display : undefined;
    this.#resolved = { locale: resolveLocale(requested).shown, style, type, fallback, languageDisplay };
  }

  resolvedOptions(): object {
    return defined(this.#resolved);
  }

  of(given: unknown): string | undefined {
    const { locale, style, type, fallback, languageDisplay } = this.#resolved;
    const code = canonicalCode(type, `${given}`);
    const name =
      type === "currency"
        ? currencyName(locale, code, style)
        : names.call("name", locale, type, code, style !== "long", languageDisplay === "dialect");
    return name ?? (fallback === "code" ? code : undefined);
  }
}
installFormatter(DisplayNames);
