// https://tc39.es/ecma402/#datetimeformat-objects

import { Service } from "../internal/annex.ts";
import { DateFormatter } from "./dates/formatter.ts";
import { formattable, type Moment, momentOf } from "./dates/moments.ts";
import { type FieldSet, nearestSet } from "./dates/patterns.ts";
import { anonymous, defined, installCallable } from "./intl.ts";
import { asObjects, from, joined, type Part } from "./parts.ts";

const ranges = new Service<{
  format(tag: string, fields: FieldSet, start: number, end: number): Part[];
}>("IcuDateRanges");

const DASH: Part = ["literal", "\u2009–\u2009", "shared"];

function momentsOf(formatter: DateFormatter, given: unknown[]): Moment[] {
  const values = given.map(formattable);
  if (values.some((value) => typeof value !== "number" && value.kind === "ZonedDateTime")) {
    throw new TypeError("A Temporal.ZonedDateTime is formatted by its own toLocaleString");
  }
  const kinds = new Set(values.map((value) => typeof value === "number" || value.kind));
  if (kinds.size > 1) throw new TypeError("The ends of a range must be of one kind");
  return values.map((value) => momentOf(formatter, value));
}

/** ICU4X's own pattern for the range, if that shows each field as the formatter does. */
function condensed(formatter: DateFormatter, ends: Moment[], start: Part[], end: Part[]): Part[] | undefined {
  const set = nearestSet(formatter.layoutFor(ends[0][1]).components);
  // In other calendars, ICU4X fails to load the names of the eras that it then wants.
  if (formatter.calendar !== "gregory") return undefined;
  if (set.time && /^(Y|YM|M)$/.test(set.date ?? "")) return undefined;
  const [first, last] = ends.map((moment) => formatter.wallTime(...moment));
  const parts = ranges.call("format", formatter.tag, set, first, last);
  const fields = (all: Part[]): Set<string> =>
    new Set(all.filter((it) => it[0] !== "literal").map((it) => `${it[0]} ${it[1]}`));
  if (fields(parts).symmetricDifference(fields(start.concat(end))).size > 0) return undefined;
  return parts.map(([type, text, source]) => [type, text.replaceAll("\u202f", " "), source]);
}

function range(formatter: DateFormatter, givenStart: unknown, givenEnd: unknown): Part[] {
  if (givenStart === undefined || givenEnd === undefined) throw new TypeError("Invalid start or end : undefined");
  const ends = momentsOf(formatter, [givenStart, givenEnd]);
  const [start, end] = ends.map((moment) => formatter.parts(...moment));
  if (joined(start) === joined(end)) return from(start, "shared");
  return condensed(formatter, ends, start, end) ?? [...from(start, "startRange"), DASH, ...from(end, "endRange")];
}

class DateTimeFormat {
  readonly #formatter: DateFormatter;
  readonly #format = anonymous((date: unknown): string => joined(this.#parts(date)));

  constructor(locales: unknown, options: unknown) {
    this.#formatter = new DateFormatter(locales, options, "either");
  }

  #parts(date: unknown = Date.now()): Part[] {
    return this.#formatter.parts(...momentsOf(this.#formatter, [date])[0]);
  }

  resolvedOptions(): object {
    return defined(this.#formatter.resolved());
  }

  formatToParts(date: unknown): object[] {
    return asObjects(this.#parts(date));
  }

  get format(): (date: unknown) => string {
    return this.#format;
  }

  formatRange(start: unknown, end: unknown): string {
    return joined(range(this.#formatter, start, end));
  }

  formatRangeToParts(start: unknown, end: unknown): object[] {
    return asObjects(range(this.#formatter, start, end), "source");
  }
}
installCallable(DateTimeFormat);
