// The classes of exact times: https://tc39.es/proposal-temporal/#sec-temporal-instant-objects

import { checkText, toZone } from "./bags.ts";
import { type Item, own, stamp, temporal, wrap } from "./items.ts";
import { complete } from "./methods.ts";
import { readOptions, required, shorthand } from "./options.ts";
import { ARITHMETIC, calendarNamed, DATE_GETTERS, TIME_GETTERS } from "./plain.ts";
import { integral } from "./units.ts";

/** https://tc39.es/ecma262/#sec-tobigint, which no other function does alone. Any time that is valid has far fewer bits. */
function instantAt(nanoseconds: any): Item {
  return temporal.call("fromEpoch", `${BigInt.asIntN(2 ** 20, nanoseconds)}`, undefined);
}

export const instantOfMilliseconds = (time: unknown): Item => instantAt(BigInt(integral(time)) * 1000000n);

export class Instant {
  constructor(nanoseconds: unknown) {
    stamp(this, "Instant", instantAt(nanoseconds));
  }

  static fromEpochMilliseconds(milliseconds: unknown): object {
    return wrap("Instant", instantOfMilliseconds(milliseconds));
  }

  static fromEpochNanoseconds(nanoseconds: unknown): object {
    return wrap("Instant", instantAt(nanoseconds));
  }

  toString(given = undefined): string {
    const { item } = own(this, "Instant");
    const options = readOptions(given, "fractionalSecondDigits roundingMode smallestUnit timeZone", {
      timeZone: (it) => it,
    });
    if (options.timeZone !== undefined) options.timeZone = toZone(options.timeZone);
    return temporal.call("text", item, options);
  }

  toZonedDateTimeISO(zone: unknown): object {
    return wrap("ZonedDateTime", temporal.call("inZone", own(this, "Instant").item, toZone(zone), undefined, {}));
  }
}
complete(Instant, { getters: "epochMilliseconds epochNanoseconds", methods: `${ARITHMETIC} round` });

export class ZonedDateTime {
  constructor(nanoseconds: unknown, zone: unknown, calendar = undefined) {
    const { epochNanoseconds } = temporal.call("fields", instantAt(nanoseconds));
    const identifier = temporal.call("zone", checkText(zone, "A time zone"), true);
    stamp(this, "ZonedDateTime", temporal.call("fromEpoch", epochNanoseconds, [identifier, calendarNamed(calendar)]));
  }

  get hoursInDay(): number {
    return temporal.call("hoursInDay", own(this, "ZonedDateTime").item);
  }

  withTimeZone(zone: unknown): object {
    return wrap("ZonedDateTime", temporal.call("inZone", own(this, "ZonedDateTime").item, toZone(zone), undefined, {}));
  }

  startOfDay(): object {
    return wrap("ZonedDateTime", temporal.call("withTime", own(this, "ZonedDateTime").item, undefined));
  }

  getTimeZoneTransition(given: unknown): object | null {
    const { item } = own(this, "ZonedDateTime");
    const direction = required(readOptions(shorthand(given, "direction"), "direction"), "direction");
    const found = temporal.call("transition", item, direction === "next");
    return found ? wrap("ZonedDateTime", found) : null;
  }
}
complete(ZonedDateTime, {
  getters: `${DATE_GETTERS} ${TIME_GETTERS} timeZoneId epochMilliseconds epochNanoseconds offset offsetNanoseconds`,
  methods: `${ARITHMETIC} with withCalendar withPlainTime round toInstant toPlainDate toPlainTime toPlainDateTime`,
  textOptions: "calendarName fractionalSecondDigits shownOffset roundingMode smallestUnit timeZoneName",
});
