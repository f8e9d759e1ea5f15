// Finds the pattern for some components: https://unicode.org/reports/tr35/tr35-dates.html#Date_Format_Patterns
//
// ICU4X has patterns for a few sets of fields. The nearest is taken, its fields get the widths that are asked for, and those that
// are not asked for are dropped.

import { Service } from "../../internal/annex.ts";
import type { Part } from "../parts.ts";
import { factOf } from "../supplement/lookup.ts";
import type { Components } from "./components.ts";

/** One of ICU4X's sets. */
export interface FieldSet {
  date?: string;
  time?: string;
  length: string;
  year?: string;
}

export const dates = new Service<{
  calendar(tag: string): string;
  pattern(tag: string, fields: FieldSet): string;
  /** The time is what a clock on the wall shows, as if it were in Greenwich. */
  format(tag: string, pattern: string, time: number, isGregorian: boolean): Part[];
}>("IcuDates");

/** What stands for the name of the zone, which the annex does not fill in. */
export const ZONE = "\ue000";

/** Each is a run of one letter, which is a field, or else text. */
const tokensOf = (pattern: string): string[] => pattern.match(/([a-z])\1*|(?:'[^']*'|[^a-z'])+/gi) ?? [];

const NAMES: Record<string, keyof Components | undefined> = Object.assign(Object.create(null), {
  ...{ G: "era", y: "year", r: "year", U: "year", M: "month", L: "month", d: "day", E: "weekday", c: "weekday" },
  ...{ B: "dayPeriod", h: "hour", H: "hour", K: "hour", m: "minute", s: "second", S: "fractionalSecondDigits" },
});

const WIDTHS: Record<string, number> = { numeric: 1, "2-digit": 2, short: 3, long: 4, narrow: 5 };

/** The field of a pattern that shows a component. */
export const fieldOf = (pattern: string, name: keyof Components): string | undefined =>
  tokensOf(pattern).find((token) => NAMES[token[0]] === name);

export const formOf = (field: string): string => Object.keys(WIDTHS)[field.length - 1];

/** Drops some fields, each with the text after it or, at the end, before it. */
function without(pattern: string, isUnwanted: (field: string) => boolean): string {
  const tokens = tokensOf(pattern);
  const isText = (token: string | undefined): boolean => token !== undefined && !/^[a-z]/i.test(token);
  const isDropped = (token: string): boolean => !isText(token) && isUnwanted(token);
  for (let at = tokens.findIndex(isDropped); at >= 0; at = tokens.findIndex(isDropped)) {
    if (isText(tokens[at + 1])) tokens.splice(at, 2);
    else if (isText(tokens[at - 1]) && /^[\s\p{P}]+$/u.test(tokens[at - 1])) tokens.splice(at - 1, 2);
    else tokens.splice(at, 1);
  }
  return tokens.join("");
}

/** A number keeps the locale's padding unless two digits are asked for, and a month that the locale writes as one stays so. */
function resized(field: string, components: Components): string {
  const name = NAMES[field[0]];
  const width = WIDTHS[components[name!] as string];
  if (width === undefined || field[0] === "U" || field[0] === "r") return field;
  if (name === "month" && width > 2 && field.length <= 2) return field;
  if (name === "era" && width === 3) return "G";
  return width === 1 && name !== "year" && field.length <= 2 ? field : field[0].repeat(width);
}

const adjusted = (pattern: string, components: Components): string =>
  tokensOf(pattern)
    .map((token) => resized(token, components))
    .join("");

function dateSetOf({ weekday, era, year, month, day, dateStyle }: Components): FieldSet | undefined {
  if (dateStyle === "full") return { date: "YMDE", length: "long", year: "auto" };
  if (dateStyle) return { date: "YMD", length: dateStyle, year: "auto" };
  const hasYear = Boolean(year ?? era);
  const date = day
    ? `${hasYear ? "YMD" : month ? "MD" : "D"}${weekday ? "E" : ""}`
    : `${hasYear ? "Y" : ""}${month ? "M" : ""}`;
  const length = month === "long" ? "long" : WIDTHS[month!] > 2 ? "medium" : "short";
  if (date) return { date, length, year: hasYear ? (era ? "era" : "full") : undefined };
  return weekday ? { date: "E", length: "medium" } : undefined;
}

function timeOf({
  dayPeriod,
  hour,
  minute,
  second,
  fractionalSecondDigits,
  timeStyle,
}: Components): string | undefined {
  if (timeStyle) return timeStyle === "short" ? "minute" : "second";
  if (fractionalSecondDigits) return `${fractionalSecondDigits}`;
  return second ? "second" : minute ? "minute" : (hour ?? dayPeriod) && "hour";
}

/** The set that is nearest to all the components. */
export function nearestSet(components: Components): FieldSet {
  return { length: "medium", ...dateSetOf(components), time: timeOf(components) };
}

function datePattern(tag: string, set: FieldSet, components: Components): string {
  let pattern = dates.call("pattern", tag, set);
  const isGregorian = tag.includes("ca-gregory");
  if (components.dateStyle) return (set.length === "short" && isGregorian && factOf("dateStyle", tag)) || pattern;
  // Some locales write a medium date in numbers.
  const isNumeric = (fieldOf(pattern, "month")?.length ?? 3) <= 2;
  if (set.length === "medium" && isNumeric) pattern = dates.call("pattern", tag, { ...set, length: "long" });
  if (set.length === "short" && set.year !== "era" && isGregorian) pattern = factOf(set.date!, tag) || pattern;
  if (components.weekday && !fieldOf(pattern, "weekday")) pattern += " E";
  const isUnwanted = (field: string): boolean => NAMES[field[0]] !== "era" && !components[NAMES[field[0]]!];
  return adjusted(without(pattern, isUnwanted), components);
}

function timePattern(tag: string, time: string, components: Components): string {
  const { dayPeriod, hour, minute, second, timeStyle } = components;
  // ICU keeps the locale's padding of the hour only if the minutes are not asked to have two digits.
  const padded =
    minute === "2-digit" ? "H" : factOf(timeStyle ? "timeStyle" : time === "minute" ? time : "second", tag)!;
  const usual = dates.call("pattern", tag, { time, length: "medium" });
  const pattern = tokensOf(usual)
    .map((token) => (token[0] === "H" && time !== "hour" ? padded : token.replace(/^hh$/, "h")))
    .join("");
  if (timeStyle) return pattern;
  if (dayPeriod && !hour && time === "hour") return adjusted("B", components);
  // The fraction is a part of the seconds, so those are dropped later if they are not wanted.
  if (!hour && !minute) return pattern.match(/s+(\P{L}S+)?/u)![0].replace("ss", second ? "s" : "ss");
  if (!hour) return time === "minute" ? "m" : pattern.match(/m+.*?s+(\P{L}S+)?/u)![0];
  const withPeriod = dayPeriod ? tokensOf(pattern).map((token) => (/^[ab]/.test(token) ? "B" : token)) : [pattern];
  return adjusted(
    without(withPeriod.join(""), (field) => field[0] === "m" && !minute),
    components,
  );
}

/** What joins a date and a time: the pattern of both, with those of each cut out. */
function glued(tag: string, set: FieldSet, date: string, time: string): string {
  const both: FieldSet = {
    date: set.date === "E" || set.date === "YMDE" ? set.date : "YMD",
    length: set.length,
    time: "minute",
  };
  const tokens = tokensOf(dates.call("pattern", tag, both));
  const isOfTime = (token: string): boolean => /^[abBhHKm]/.test(token);
  const isOfDate = (token: string): boolean => /^[a-z]/i.test(token) && !isOfTime(token);
  const isDateFirst = tokens.findIndex(isOfDate) < tokens.findIndex(isOfTime);
  const first = tokensOf(
    dates.call("pattern", tag, isDateFirst ? { ...both, time: undefined } : { ...both, date: undefined }),
  );
  const between = tokens[tokens.findLastIndex(isDateFirst ? isOfDate : isOfTime) + 1];
  // The first may end in text of its own, as a Japanese date does.
  const ending = /^[a-z]/i.test(first.at(-1)!) ? "" : first.at(-1)!;
  const glue = /^[a-z]/i.test(between) ? "" : between.replace(ending, "");
  return isDateFirst ? date + glue + time : time + glue + date;
}

export function zoneStyleOf({ timeStyle, timeZoneName }: Components): string | undefined {
  return timeStyle === "full" ? "long" : timeStyle === "long" ? "short" : timeZoneName;
}

export function patternFor(tag: string, components: Components): string {
  const set = dateSetOf(components);
  const precision = timeOf(components);
  let time = precision && timePattern(tag, precision, components);
  if (zoneStyleOf(components)) time = !time ? ZONE : /^zh\b/.test(tag) ? `${ZONE} ${time}` : `${time} ${ZONE}`;
  const date = set && datePattern(tag, set, components);
  return date && time ? glued(tag, set, date, time) : (date || time)!;
}
