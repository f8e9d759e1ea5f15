// Dates as American English writes them.

import { checkLocale, choice, type Options, refuse } from "./options.ts";

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const LETTERS: Record<string, number> = { long: Infinity, short: 3, narrow: 1 };

const DATE_FIELDS = ["weekday", "year", "month", "day"];
const TIME_FIELDS = ["hour", "minute", "second", "fractionalSecondDigits"];

const DATE_STYLES: Record<string, Options> = {
  full: { weekday: "long", year: "numeric", month: "long", day: "numeric" },
  long: { year: "numeric", month: "long", day: "numeric" },
  medium: { year: "numeric", month: "short", day: "numeric" },
  short: { year: "2-digit", month: "numeric", day: "numeric" },
};

const TIME_STYLES: Record<string, Options> = {
  long: { hour: "numeric", minute: "2-digit", second: "2-digit", timeZoneName: "short" },
  medium: { hour: "numeric", minute: "2-digit", second: "2-digit" },
  short: { hour: "numeric", minute: "2-digit" },
};

/** Which fields a function shows when none is asked for. */
export type Kind = "date" | "time" | "both" | "either";

function withDefaults(given: Options, kind: Kind): Options {
  const dateStyle = choice(given, "dateStyle", undefined, ...Object.keys(DATE_STYLES));
  const timeStyle = choice(given, "timeStyle", undefined, ...Object.keys(TIME_STYLES));
  if (dateStyle || timeStyle) return { ...given, ...DATE_STYLES[dateStyle!], ...TIME_STYLES[timeStyle!] };
  const wanted = kind === "date" ? DATE_FIELDS : kind === "time" ? TIME_FIELDS : [...DATE_FIELDS, ...TIME_FIELDS];
  if (wanted.some((field) => given[field] !== undefined)) return given;
  const date = kind !== "time" && { year: "numeric", month: "numeric", day: "numeric" };
  return { ...given, ...date, ...((kind === "time" || kind === "both") && TIME_STYLES.medium) };
}

const digits = (number: number, form: string): string =>
  form === "2-digit" ? String(number % 100).padStart(2, "0") : String(number);

function dateText(at: Date, { weekday, year, month, day }: Options): string {
  const name = weekday && WEEKDAYS[at.getUTCDay()].slice(0, LETTERS[weekday]);
  const [inYear, inMonth] = [year && digits(at.getUTCFullYear(), year), day && digits(at.getUTCDate(), day)];
  if (!month) return [inYear, inMonth, name].filter(Boolean).join(" ");
  const date = LETTERS[month]
    ? [MONTHS[at.getUTCMonth()].slice(0, LETTERS[month]), inMonth && inMonth + (year ? "," : ""), inYear]
        .filter(Boolean)
        .join(" ")
    : [digits(at.getUTCMonth() + 1, month), inMonth, inYear].filter(Boolean).join("/");
  return name ? `${name}, ${date}` : date;
}

function timeText(
  at: Date,
  { hour, minute, second, fractionalSecondDigits: decimals, hour12, hourCycle }: Options,
): string {
  const cycle = hour12 === undefined ? (hourCycle ?? "h12") : hour12 ? "h12" : "h23";
  const [hours, isHalved] = [at.getUTCHours(), cycle === "h12" || cycle === "h11"];
  const shown = { h11: hours % 12, h12: hours % 12 || 12, h24: hours || 24 }[cycle as string] ?? hours;
  const fields = [
    hour && digits(shown, isHalved ? hour : "2-digit"),
    minute && digits(at.getUTCMinutes(), hour || second ? "2-digit" : "numeric"),
    second && digits(at.getUTCSeconds(), minute ? "2-digit" : "numeric"),
  ];
  const fraction = decimals ? `.${String(at.getUTCMilliseconds()).padStart(3, "0").slice(0, decimals)}` : "";
  return fields.filter(Boolean).join(":") + fraction + (hour && isHalved ? (hours < 12 ? " AM" : " PM") : "");
}

function zoneText(offset: number, name: string, zone: string): string {
  if (name === "UTC" || (/^([ECMP]|AK|H|A)[SD]T$/.test(name) && /^(America|US|Pacific\/Honolulu)/.test(zone)))
    return name;
  const [hours, minutes] = [Math.floor(Math.abs(offset) / 3600), Math.floor(Math.abs(offset) / 60) % 60];
  return offset === 0
    ? "GMT"
    : `GMT${offset < 0 ? "-" : "+"}${hours}${minutes ? `:${digits(minutes, "2-digit")}` : ""}`;
}

export function dateFormatter(kind: Kind, locales: unknown, given: Options = {}): (time: number) => string {
  checkLocale(locales);
  const options = withDefaults(given, kind);
  for (const name of ["era", "dayPeriod"]) if (options[name]) refuse(`the option ${name}`);
  choice(options, "calendar", "gregory");
  const namesZone = choice(options, "timeZoneName", undefined, "short");
  if (!$Zones.at(options.timeZone, 0)) throw new RangeError(`Invalid time zone specified: ${options.timeZone}`);
  return (time) => {
    const [offset, name] = $Zones.at(options.timeZone, time)!;
    const local = new Date(time + offset * 1000);
    const zone = namesZone && zoneText(offset, name, options.timeZone ?? $Zones.local());
    const [date, clock] = [dateText(local, options), [timeText(local, options), zone].filter(Boolean).join(" ")];
    return date && clock
      ? date + (options.month === "long" ? " at " : options.weekday && !options.month ? " " : ", ") + clock
      : date || clock;
  };
}

$Platform.provide("Date.toLocaleString", (time: number, kind: Kind, locales: unknown, options?: Options): string =>
  dateFormatter(kind, locales, options)(time),
);
