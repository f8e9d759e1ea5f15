// What a formatter of dates is given: a number, a `Date`, or one of Temporal's objects.

import { linkedTemporal, type View } from "../../temporal/link.ts";
import type { Subject } from "./components.ts";
import type { DateFormatter } from "./formatter.ts";

export type Moment = [time: number, subject: Subject];

/** https://tc39.es/proposal-temporal/#sec-todatetimeformattable */
export function formattable(given: any): View | number {
  const view = linkedTemporal.view?.(given);
  return view && view.kind !== "Duration" ? view : +given;
}

/** https://tc39.es/proposal-temporal/#sec-temporal-handledatetimevalue */
export function momentOf(formatter: DateFormatter, value: View | number): Moment {
  if (typeof value === "number") {
    if (Math.abs(value) <= 8.64e15) return [Math.trunc(value), "either"];
    throw new RangeError("Invalid time value");
  }
  const { calendarId = formatter.calendar, wallTime, epochMilliseconds } = value.fields;
  const mayBeIso = value.kind !== "PlainYearMonth" && value.kind !== "PlainMonthDay";
  if (calendarId !== formatter.calendar && !(mayBeIso && calendarId === "iso8601")) {
    throw new RangeError("Mismatched calendars.");
  }
  return [wallTime ?? epochMilliseconds, value.kind as Subject];
}
