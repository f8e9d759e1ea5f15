// https://tc39.es/ecma402/#locale-objects, and the lists of `Intl.supportedValuesOf`.

import { Service } from "../internal/annex.ts";
import { hide } from "../internal/classes.ts";
import { choiceOption, coercedOptions, flagOption, type Options, textOption } from "../internal/options.ts";
import { allCollations, collationsOf } from "./comparison.ts";
import { CALENDARS, DateFormatter } from "./dates/formatter.ts";
import { dates } from "./dates/patterns.ts";
import { shownName } from "./dates/zones.ts";
import { Intl, installClass } from "./intl.ts";
import { keywordOption } from "./negotiation.ts";
import { currencyNames, numbers } from "./numbers/service.ts";
import { UNITS } from "./numbers/units.ts";
import { canonicalTag, canonicalValue, locales, Tag, tagsOfLocales } from "./tags.ts";

const regions = new Service<{
  maximize(tag: string): string;
  minimize(tag: string): string;
  isRightToLeft(tag: string): boolean;
  week(tag: string): [firstDay: number, weekend: number[]];
  /** The region is in lower case, or empty for all. */
  zones(region: string): string[];
}>("IcuRegions");

const SUBTAGS = {
  language: /^([a-z]{2,3}|[a-z]{5,8})$/i,
  script: /^[a-z]{4}$/i,
  region: /^([a-z]{2}|\d{3})$/i,
  variants: /^([a-z\d]{5,8}|\d[a-z\d]{3})(-([a-z\d]{5,8}|\d[a-z\d]{3}))*$/i,
};

type Subtags = Record<keyof typeof SUBTAGS, string | undefined>;

function subtagsOf(base: string): Subtags {
  const [, language, script, region, variants] = /^(\w+)(?:-([A-Z][a-z]{3}))?(?:-([A-Z]{2}|\d{3})\b)?(?:-(.+))?$/.exec(
    base,
  )!;
  return { language, script, region, variants };
}

/** https://tc39.es/ecma402/#sec-updatelanguageid */
function baseWith(base: string, options: Options): string {
  const subtags = Object.entries(subtagsOf(base)).map(([name, own]) => {
    const given = textOption(options, name);
    if (given !== undefined && !SUBTAGS[name as keyof Subtags].test(given))
      throw new RangeError("Incorrect locale information provided");
    return given ?? own;
  });
  return subtags.filter(Boolean).join("-");
}

const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];

function firstDayOption(options: Options): string | undefined {
  const given = textOption(options, "firstDayOfWeek");
  return /^[0-7]$/.test(given!) ? WEEKDAYS[Number(given)] : keywordOption({ firstDayOfWeek: given }, "firstDayOfWeek");
}

const zonesOf = (region: string): string[] => regions.call("zones", region.toLowerCase()).map(shownName).sort();

class Locale {
  readonly #tag: Tag;

  constructor(given: any, givenOptions = undefined) {
    if (typeof given !== "string" && Object(given) !== given) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    const text = tagsOfLocales.get(given) ?? `${given}`;
    const options = coercedOptions(givenOptions);
    const tag = new Tag(canonicalTag(text));
    tag.base = baseWith(tag.base, options);
    const keywords = {
      ca: keywordOption(options, "calendar"),
      co: keywordOption(options, "collation"),
      fw: firstDayOption(options),
      hc: choiceOption(options, "hourCycle", "h11 h12 h23 h24"),
      kf: choiceOption(options, "caseFirst", "upper lower false"),
      kn: flagOption(options, "numeric")?.toString(),
      nu: keywordOption(options, "numberingSystem"),
    };
    for (const [key, value] of Object.entries(keywords)) {
      if (value !== undefined) tag.keywords.set(key, canonicalValue(key, value));
    }
    this.#tag = new Tag(canonicalTag(tag.toString()));
    tagsOfLocales.set(this, this.#tag.toString());
  }

  toString(): string {
    return this.#tag.toString();
  }

  maximize(): Locale {
    return new Locale(regions.call("maximize", this.#tag.toString()));
  }

  minimize(): Locale {
    return new Locale(regions.call("minimize", this.#tag.toString()));
  }

  get language(): string | undefined {
    return subtagsOf(this.#tag.base).language;
  }

  get script(): string | undefined {
    return subtagsOf(this.#tag.base).script;
  }

  get region(): string | undefined {
    return subtagsOf(this.#tag.base).region;
  }

  get baseName(): string {
    return this.#tag.base;
  }

  get calendar(): string | undefined {
    return this.#tag.keywords.get("ca");
  }

  get caseFirst(): string | undefined {
    return this.#tag.keywords.get("kf");
  }

  get collation(): string | undefined {
    return this.#tag.keywords.get("co");
  }

  get firstDayOfWeek(): string | undefined {
    return this.#tag.keywords.get("fw");
  }

  get hourCycle(): string | undefined {
    return this.#tag.keywords.get("hc");
  }

  get numeric(): boolean {
    return this.#tag.keywords.get("kn") === "";
  }

  get numberingSystem(): string | undefined {
    return this.#tag.keywords.get("nu");
  }

  getCalendars(): string[] {
    const given = this.#tag.keywords.get("ca");
    return given ? [given] : [...new Set([dates.call("calendar", this.#tag.base), "gregory"])];
  }

  getCollations(): string[] {
    const given = this.#tag.keywords.get("co");
    return given ? [given] : collationsOf(this.#tag.base);
  }

  getHourCycles(): string[] {
    return [new DateFormatter(this.#tag.toString(), { hour: "numeric" }, "either").resolved().hourCycle];
  }

  getNumberingSystems(): string[] {
    return [this.#tag.keywords.get("nu") ?? numbers.call("numberingSystem", this.#tag.base)];
  }

  getTimeZones(): string[] | undefined {
    const { region } = subtagsOf(this.#tag.base);
    return region === undefined ? region : zonesOf(region);
  }

  getTextInfo(): object {
    return { direction: regions.call("isRightToLeft", this.#tag.base) ? "rtl" : "ltr" };
  }

  getWeekInfo(): object {
    const [firstDay, weekend] = regions.call("week", this.#tag.toString());
    return { firstDay, weekend: weekend.sort() };
  }
}
installClass(Locale);

/** Those that have ten digits. */
const NUMBERING_SYSTEMS = `adlm ahom arab arabext bali beng bhks brah cakm cham deva diak fullwide gara gong gonm gujr gukh guru
  hanidec hmng hmnp java kali kawi khmr knda krai lana lanatham laoo latn lepc limb mathbold mathdbl mathmono mathsanb mathsans
  mlym modi mong mroo mtei mymr mymrepka mymrpao mymrshan mymrtlng nagm newa nkoo olck onao orya osma outlined rohg saur segment
  shrd sind sinh sora sund sunu takr talu tamldec telu thai tibt tirh tnsa tols vaii wara wcho`;

const VALUES = new Map<string, () => string[]>([
  ["calendar", () => [...CALENDARS]],
  ["collation", allCollations],
  ["currency", () => currencyNames.call("codes", "en")],
  ["numberingSystem", () => NUMBERING_SYSTEMS.split(/\s+/).filter((name) => locales.call("isNumberingSystem", name))],
  ["timeZone", () => zonesOf("")],
  ["unit", () => [...UNITS]],
]);

const supportedValuesOf = (given: unknown): string[] => {
  const key = `${given}`;
  if (!VALUES.has(key)) throw new RangeError(`Invalid key : ${key}`);
  return VALUES.get(key)!();
};
hide(Intl, "supportedValuesOf", supportedValuesOf);
