// The options that say which fields of a date are shown, and in what form.

import { boundedCount, choiceOption, type Options } from "../../internal/options.ts";

export interface Components {
  weekday?: string;
  era?: string;
  year?: string;
  month?: string;
  day?: string;
  dayPeriod?: string;
  hour?: string;
  minute?: string;
  second?: string;
  fractionalSecondDigits?: number;
  timeZoneName?: string;
  /** These two stand for the locale's own choice of fields. */
  dateStyle?: string;
  timeStyle?: string;
}

type Name = keyof Components;

const WORDS = "narrow short long";
const DIGITS = "2-digit numeric";

export function readComponents(options: Options): Components {
  const fields = {
    weekday: choiceOption(options, "weekday", WORDS),
    era: choiceOption(options, "era", WORDS),
    year: choiceOption(options, "year", DIGITS),
    month: choiceOption(options, "month", `${DIGITS} ${WORDS}`),
    day: choiceOption(options, "day", DIGITS),
    dayPeriod: choiceOption(options, "dayPeriod", WORDS),
    hour: choiceOption(options, "hour", DIGITS),
    minute: choiceOption(options, "minute", DIGITS),
    second: choiceOption(options, "second", DIGITS),
    fractionalSecondDigits: boundedCount(options.fractionalSecondDigits, "fractionalSecondDigits", 1, 3),
    timeZoneName: choiceOption(options, "timeZoneName", "short long shortOffset longOffset shortGeneric longGeneric"),
  };
  choiceOption(options, "formatMatcher", ["basic", "best fit"]);
  const dateStyle = choiceOption(options, "dateStyle", "full long medium short");
  const timeStyle = choiceOption(options, "timeStyle", "full long medium short");
  const field = (dateStyle ?? timeStyle) && Object.entries(fields).find((entry) => entry[1] !== undefined);
  if (field) throw new TypeError(`Can't set option ${field[0]} when ${dateStyle ? "dateStyle" : "timeStyle"} is used`);
  return { ...fields, dateStyle, timeStyle };
}

/** What is formatted. The first four are a `Date`: by a method of that name, or by `Intl`. The others are Temporal's classes. */
export type Subject = "date" | "time" | "both" | "either" | "Instant" | "ZonedDateTime" | `Plain${string}`;

const DATE: Name[] = ["weekday", "year", "month", "day"];
const TIME: Name[] = ["dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"];
const ALL = [...DATE, ...TIME];
const DAY: Name[] = ["year", "month", "day"];
const CLOCK: Name[] = ["hour", "minute", "second"];

/** For each subject: the fields of which one must be shown, and those that are shown if none is asked for. */
const SUBJECTS: Record<string, [required: Name[], usual: Name[]]> = {
  date: [DATE, DAY],
  time: [TIME, CLOCK],
  both: [ALL, [...DAY, ...CLOCK]],
  either: [ALL, DAY],
  PlainDate: [DATE, DAY],
  PlainTime: [TIME, CLOCK],
  PlainYearMonth: [DAY.slice(0, 2), DAY.slice(0, 2)],
  PlainMonthDay: [DAY.slice(1), DAY.slice(1)],
};

const MONTH_OF_STYLE: Record<string, string> = { full: "long", long: "long", medium: "short", short: "numeric" };

/** What a plain Temporal object can show of a style. It has no zone, and perhaps no year or day. */
function partOfStyles({ dateStyle, timeStyle }: Components, subject: Subject, required: Name[]): Components {
  const time = required.includes("hour") ? timeStyle?.replace(/full|long/, "medium") : undefined;
  const date = required.includes("month") ? dateStyle : undefined;
  if (!date && !time) throw new TypeError(`Invalid option for a Temporal.${subject}`);
  if (required.length > 2) return { dateStyle: date, timeStyle: time };
  const year = required.includes("year") ? (date === "short" ? "2-digit" : "numeric") : undefined;
  return { year, month: MONTH_OF_STYLE[date!], day: year ? undefined : "numeric" };
}

/** https://tc39.es/proposal-temporal/#sec-getdatetimeformat */
export function componentsFor(given: Components, subject: Subject): Components {
  const [required, usual] = SUBJECTS[subject] ?? SUBJECTS.both;
  const isPlain = subject.startsWith("Plain");
  if (given.dateStyle ?? given.timeStyle) return isPlain ? partOfStyles(given, subject, required) : given;
  const kept: Name[] = required.includes("year") ? [...required, "era"] : required;
  const shown: Options = isPlain ? Object.fromEntries(kept.map((name) => [name, given[name]])) : { ...given };
  if (required.some((name) => given[name] !== undefined)) return shown;
  if (isPlain && ALL.some((name) => given[name] !== undefined))
    throw new TypeError(`Invalid option for a Temporal.${subject}`);
  for (const name of usual) shown[name] = "numeric";
  if (subject === "ZonedDateTime") shown.timeZoneName ??= "short";
  return shown;
}
