// Reads property bags, calendars and time zones: https://tc39.es/proposal-temporal/#sec-temporal-preparecalendarfields

import { isObject, type Options } from "../internal/options.ts";
import { stateOf, temporal } from "./items.ts";
import { truncated } from "./options.ts";

export function checkText(value: unknown, what: string): string {
  if (typeof value !== "string") throw new TypeError(`Temporal error: ${what} must be a string.`);
  return value;
}

/** https://tc39.es/ecma262/#sec-toprimitive, with the hint `string`, for what must then be a string. */
export function primitiveText(value: any, what: string): string {
  if (!isObject(value)) return checkText(value, what);
  const convert = (value as any)[Symbol.toPrimitive];
  if (convert !== undefined && convert !== null) return checkText(Reflect.apply(convert, value, ["string"]), what);
  const attempt = (name: string): unknown => {
    const method = value[name];
    return typeof method === "function" ? Reflect.apply(method, value, []) : value;
  };
  const first = attempt("toString");
  return checkText(isObject(first) ? attempt("valueOf") : first, what);
}

/** https://tc39.es/proposal-temporal/#sec-temporal-totemporalcalendaridentifier */
export const toCalendar = (value: unknown): string =>
  stateOf(value)?.fields.calendarId ?? temporal.call("calendar", checkText(value, "A calendar"), false);

/** https://tc39.es/proposal-temporal/#sec-temporal-totemporaltimezoneidentifier */
export const toZone = (value: unknown): string =>
  stateOf(value)?.fields.timeZoneId ?? temporal.call("zone", checkText(value, "A time zone"), false);

/** https://tc39.es/proposal-temporal/#sec-temporal-gettemporalcalendarslotvaluewithisodefault */
export function calendarOfBag(bag: Options): string {
  const calendar = stateOf(bag)?.fields.calendarId ?? bag.calendar;
  return calendar === undefined ? "iso8601" : toCalendar(calendar);
}

function positive(given: unknown): number {
  const number = truncated(given);
  if (number <= 0) throw new RangeError("Temporal error: Expected a positive integer.");
  return number;
}

function monthCode(given: unknown): string {
  const code = primitiveText(given, "A month code");
  if (!/^M(?!00$)\d\dL?$/.test(code)) throw new RangeError("Temporal error: Invalid month code.");
  return code;
}

function offset(given: unknown): string {
  const text = primitiveText(given, "An offset");
  temporal.call("checkOffset", text);
  return text;
}

const CONVERSIONS = new Map<string, (given: any) => unknown>([
  ["day", positive],
  ["era", (given) => `${given}`],
  ["month", positive],
  ["monthCode", monthCode],
  ["offset", offset],
  ["timeZone", toZone],
]);

export const TIME_FIELDS = "hour microsecond millisecond minute nanosecond second";
export const MONTH_FIELDS = "month monthCode year";
export const DATE_FIELDS = `day ${MONTH_FIELDS}`;

/** Reads some fields in the order of their names. A year may be given by its era, where the calendar has those. */
export function readFields(bag: Options, names: string, calendar: string, needsZone = false): Options {
  const hasEras = names.includes("year") && !/^(iso8601|chinese|dangi)$/.test(calendar);
  const list = (hasEras ? `${names} era eraYear` : names).split(" ").sort();
  const fields: Options = Object.create(null);
  for (let at = 0; at < list.length; at++) {
    const value = bag[list[at]];
    if (value !== undefined) fields[list[at]] = (CONVERSIONS.get(list[at]) ?? truncated)(value);
    else if (needsZone && list[at] === "timeZone") throw new TypeError("Temporal error: A time zone is required.");
  }
  return fields;
}

/** The same, for a bag that must have at least one. */
export function readSomeFields(bag: Options, names: string, calendar: string): Options {
  const fields = readFields(bag, names, calendar);
  if (Object.keys(fields).length === 0) throw new TypeError("Temporal error: At least one field is required.");
  return fields;
}
