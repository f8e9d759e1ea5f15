// Makes an item of one kind from whatever a method is given: https://tc39.es/proposal-temporal/#sec-temporal-totemporaldate and its kin.

import { isObject, type Options } from "../internal/options.ts";
import {
  calendarOfBag,
  checkText,
  DATE_FIELDS,
  MONTH_FIELDS,
  primitiveText,
  readFields,
  readSomeFields,
  TIME_FIELDS,
} from "./bags.ts";
import { type Item, type Kind, stateOf, temporal } from "./items.ts";
import { readOptions } from "./options.ts";
import { readDurationUnits } from "./units.ts";

/** The fields that each kind has in a bag, besides a calendar and a zone. */
export const FIELDS: Record<string, string> = {
  PlainDate: DATE_FIELDS,
  PlainDateTime: `${DATE_FIELDS} ${TIME_FIELDS}`,
  PlainMonthDay: DATE_FIELDS,
  PlainTime: TIME_FIELDS,
  PlainYearMonth: MONTH_FIELDS,
  ZonedDateTime: `${DATE_FIELDS} ${TIME_FIELDS} offset`,
};

/** The options that say what to do with fields that are out of range, or that name no single time. */
export const readResolution = (kind: Kind, given: unknown): Options =>
  readOptions(given, kind === "ZonedDateTime" ? "disambiguation offset overflow" : "overflow");

/** The part of one of Temporal's own objects that is of a kind, if it has one. */
function partOf(value: unknown, kind: Kind): Item | undefined {
  const state = stateOf(value);
  if (state?.kind === kind) return state.item;
  if (state?.kind === "PlainDate" && kind === "PlainDateTime") return temporal.call("withTime", state.item, undefined);
  const hasPart =
    (state?.kind === "PlainDateTime" && /^Plain(Date|Time)$/.test(kind)) ||
    (state?.kind === "ZonedDateTime" && /^(Instant|Plain(Date|Time|DateTime))$/.test(kind));
  return hasPart ? temporal.call("convert", state.item, kind) : undefined;
}

function fromBag(bag: Options, kind: Kind, options: unknown): Item {
  const calendar = kind === "PlainTime" ? "iso8601" : calendarOfBag(bag);
  const isZoned = kind === "ZonedDateTime";
  const fields =
    kind === "PlainTime"
      ? readSomeFields(bag, TIME_FIELDS, calendar)
      : readFields(bag, isZoned ? `${FIELDS[kind]} timeZone` : FIELDS[kind], calendar, isZoned);
  fields.calendar = calendar;
  return temporal.call("fromFields", kind, fields, readResolution(kind, options));
}

export function toItem(value: unknown, kind: Kind, options?: unknown): Item {
  let item = partOf(value, kind);
  if (kind === "Instant") return item ?? temporal.call("parse", kind, primitiveText(value, "An instant"), {});
  if (!item && isObject(value)) {
    if (kind !== "Duration") return fromBag(value, kind, options);
    return temporal.call(
      "duration",
      readDurationUnits(value).map((units) => units ?? 0),
    );
  }
  if (!item && kind === "ZonedDateTime") {
    temporal.call("checkZoned", checkText(value, "A date"));
    return temporal.call("parse", kind, value as string, readResolution(kind, options));
  }
  item ??= temporal.call("parse", kind, checkText(value, `A ${kind}`), {});
  if (kind !== "Duration") readResolution(kind, options);
  return item;
}

export const toOptionalTime = (value: unknown): Item | undefined =>
  value === undefined ? value : toItem(value, "PlainTime");

/** https://tc39.es/proposal-temporal/#sec-temporal-gettemporalrelativetooption */
export function toRelativeTo(value: unknown): Item | undefined {
  if (value === undefined) return value;
  if (!isObject(value)) return temporal.call("parse", undefined, checkText(value, "relativeTo"), {});
  const own = partOf(value, "ZonedDateTime") ?? partOf(value, "PlainDate");
  if (own) return own;
  const calendar = calendarOfBag(value);
  const fields = readFields(value, `${FIELDS.ZonedDateTime} timeZone`, calendar);
  fields.calendar = calendar;
  return temporal.call("fromFields", fields.timeZone === undefined ? "PlainDate" : "ZonedDateTime", fields, {});
}
