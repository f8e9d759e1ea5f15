// https://tc39.es/proposal-temporal/#sec-temporal-objects

import { hide } from "../internal/classes.ts";
import { Zone } from "../locale/dates/zones.ts";
import { toZone } from "./bags.ts";
import { Duration } from "./duration.ts";
import { Instant, instantOfMilliseconds, ZonedDateTime } from "./exact.ts";
import { type Item, type Kind, temporal, wrap } from "./items.ts";
import { PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth } from "./plain.ts";

function namespace(name: string, members: object): object {
  const object = Object.defineProperty({}, Symbol.toStringTag, { value: name, configurable: true });
  for (const [key, member] of Object.entries(members)) hide(object, key, member);
  return object;
}

const { now } = Date;

const timeZoneId = (): string => new Zone(undefined).name;

function nowIn(zone: unknown = timeZoneId()): Item {
  const identifier = toZone(zone);
  return temporal.call("inZone", instantOfMilliseconds(now()), identifier, undefined, {});
}

const partOfNow = (kind: Kind, zone: unknown): object => wrap(kind, temporal.call("convert", nowIn(zone), kind));

const Now = namespace("Temporal.Now", {
  instant: () => wrap("Instant", instantOfMilliseconds(now())),
  timeZoneId,
  plainDateTimeISO: (zone = undefined) => partOfNow("PlainDateTime", zone),
  zonedDateTimeISO: (zone = undefined) => wrap("ZonedDateTime", nowIn(zone)),
  plainDateISO: (zone = undefined) => partOfNow("PlainDate", zone),
  plainTimeISO: (zone = undefined) => partOfNow("PlainTime", zone),
});

export const Temporal = namespace("Temporal", {
  ...{ Now, PlainDate, PlainTime, PlainDateTime, ZonedDateTime },
  ...{ Duration, Instant, PlainYearMonth, PlainMonthDay },
});

$Platform.provide("Date.toTemporalInstant", (time: number): object => wrap("Instant", instantOfMilliseconds(time)));
