// Formats dates and times: https://tc39.es/ecma402/#sec-createdatetimeformat

import { choiceOption, coercedOptions, flagOption, type Options, textOption } from "../../internal/options.ts";
import { keywordOption, numberingKeyword, readMatcher, remembering, resolveLocale } from "../negotiation.ts";
import { numbers } from "../numbers/service.ts";
import { joined, type Part } from "../parts.ts";
import { localeList } from "../tags.ts";
import { type Components, componentsFor, readComponents, type Subject } from "./components.ts";
import { dates, fieldOf, formOf, patternFor, ZONE, zoneStyleOf } from "./patterns.ts";
import { checkPeriods, periodAt } from "./periods.ts";
import { Zone } from "./zones.ts";

export const CALENDARS =
  `buddhist chinese coptic dangi ethioaa ethiopic gregory hebrew indian islamic-civil islamic-tbla
  islamic-umalqura iso8601 japanese persian roc`.split(/\s+/);

const HOUR_CYCLES: Record<string, string> = { K: "h11", h: "h12", H: "h23" };

/** ICU4X has no `h24`, so that is written as `h23` and then mended. */
function hourCycleOf(hour12: boolean | undefined, asked: string | undefined, base: string): string | undefined {
  if (hour12 === undefined) return asked;
  return hour12 ? (/^ja\b/.test(base) ? "h11" : "h12") : "h23";
}

export interface Layout {
  components: Components;
  pattern: string;
}

export class DateFormatter {
  readonly tag: string;
  readonly calendar: string;
  readonly zone: Zone;
  readonly #shown: string;
  readonly #numberingSystem: string | undefined;
  readonly #hourCycle: string | undefined;
  readonly #given: Components;
  readonly #layouts = new Map<Subject, Layout>();

  /** `zone` is that of a `Temporal.ZonedDateTime`. */
  constructor(locales: unknown, given: unknown, subject: Subject, zone?: string) {
    const requested = localeList(locales);
    const options = coercedOptions(given);
    readMatcher(options);
    const ca = { given: keywordOption(options, "calendar"), isSupported: (name: string) => CALENDARS.includes(name) };
    const nu = numberingKeyword(options);
    const hour12 = flagOption(options, "hour12");
    const cycle = choiceOption(options, "hourCycle", "h11 h12 h23 h24");
    const hc = {
      given: hour12 === undefined ? cycle : null,
      isSupported: (name: string) => /^h(11|12|23|24)$/.test(name),
    };
    const { shown, tag } = resolveLocale(requested, { ca, hc, nu });
    this.#shown = shown;
    this.#numberingSystem = tag.keywords.get("nu");
    this.#hourCycle = hourCycleOf(hour12, tag.keywords.get("hc"), tag.base);
    if (this.#hourCycle) tag.keywords.set("hc", this.#hourCycle.replace("24", "23"));
    this.calendar = tag.keywords.get("ca") ?? dates.call("calendar", tag.base);
    tag.keywords.set("ca", this.calendar.replace("iso8601", "gregory"));
    this.tag = tag.toString();
    const zoneName = textOption(options, "timeZone");
    if (zone !== undefined && zoneName !== undefined)
      throw new TypeError("A Temporal.ZonedDateTime has a time zone of its own");
    this.zone = new Zone(zone ?? zoneName);
    this.#given = readComponents(options);
    if (this.#given.dayPeriod) checkPeriods(this.tag);
    const refused = /^(date|Plain(Date|MonthDay|YearMonth))$/.test(subject)
      ? "timeStyle"
      : /^(Plain)?time$/i.test(subject) && "dateStyle";
    if (refused && this.#given[refused]) throw new TypeError(`Invalid option : ${refused}`);
  }

  layoutFor(subject: Subject): Layout {
    if (!this.#layouts.has(subject)) {
      const components = componentsFor(this.#given, subject);
      this.#layouts.set(subject, { components, pattern: patternFor(this.tag, components) });
    }
    return this.#layouts.get(subject)!;
  }

  /** A plain Temporal object is given as the time that it would be in Greenwich. */
  wallTime(time: number, subject: Subject): number {
    return subject.startsWith("Plain") ? time : time + 1000 * this.zone.offsetAt(time);
  }

  parts(time: number, subject: Subject): Part[] {
    const { components, pattern } = this.layoutFor(subject);
    const wallTime = this.wallTime(time, subject);
    const isMidnight = this.#hourCycle === "h24" && new Date(wallTime).getUTCHours() === 0;
    const parts: Part[] = [];
    const written = dates.call("format", this.tag, pattern, wallTime, this.calendar === "gregory");
    for (let at = 0; at < written.length; at++) {
      const [type, text] = written[at];
      if (type === "second" && !components.second && !components.timeStyle) at++;
      else if (type === "hour" && isMidnight) parts.push([type, "24"]);
      else if (type === "dayPeriod" && components.dayPeriod) parts.push([type, periodAt(wallTime, components)]);
      else if (type !== "literal") parts.push(written[at]);
      else this.#addLiteral(parts, text, time, components);
    }
    return parts;
  }

  /** Node has a plain space where CLDR has a narrow one, since programs parse these texts. */
  #addLiteral(parts: Part[], text: string, time: number, components: Components): void {
    const [before, after] = text.replaceAll("\u202f", " ").split(ZONE);
    if (before) parts.push(["literal", before]);
    if (after !== undefined) parts.push(["timeZoneName", this.zone.nameAt(time, this.tag, zoneStyleOf(components)!)]);
    if (after) parts.push(["literal", after]);
  }

  resolved(): Options {
    const { components, pattern } = this.layoutFor("either");
    const hour = fieldOf(pattern, "hour");
    const hourCycle = hour && (this.#hourCycle ?? HOUR_CYCLES[hour[0]]);
    const shown: Options = { ...components };
    for (const name of ["month", "day", "hour", "minute", "second"] as const) {
      const field = shown[name] && fieldOf(pattern, name);
      if (field) shown[name] = formOf(field);
    }
    return {
      locale: this.#shown,
      calendar: this.calendar,
      numberingSystem: this.#numberingSystem ?? numbers.call("numberingSystem", this.tag),
      timeZone: this.zone.name,
      hourCycle,
      hour12: hourCycle && hourCycle < "h2",
      ...shown,
    };
  }
}

const makers = new Map<Subject, (locales: unknown, options: unknown) => DateFormatter>();

$Platform.provide(
  "Date.toLocaleString",
  (time: number, subject: Subject, locales: unknown, options: unknown): string => {
    if (!makers.has(subject))
      makers.set(
        subject,
        remembering((locales, options) => new DateFormatter(locales, options, subject)),
      );
    return joined(makers.get(subject)!(locales, options).parts(time, subject));
  },
);
