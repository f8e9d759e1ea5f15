// The units of a duration.

import { isObject } from "../internal/options.ts";

export const DURATION_UNITS =
  "years months weeks days hours minutes seconds milliseconds microseconds nanoseconds".split(" ");

const IN_ORDER_OF_READING = DURATION_UNITS.toSorted();

/** https://tc39.es/proposal-temporal/#sec-tointegerifintegral */
export function integral(given: any): number {
  const number = +given;
  if (Number.isInteger(number)) return number + 0;
  throw new RangeError(`Temporal error: Expected an integer, but got ${number}.`);
}

/** https://tc39.es/proposal-temporal/#sec-temporal-totemporalpartialdurationrecord. It gives them from the years down. */
export function readDurationUnits(bag: unknown): (number | undefined)[] {
  if (!isObject(bag)) throw new TypeError("Temporal error: A duration must be an object or a string.");
  const found: Record<string, number> = Object.create(null);
  for (let at = 0; at < IN_ORDER_OF_READING.length; at++) {
    const value = bag[IN_ORDER_OF_READING[at]];
    if (value !== undefined) found[IN_ORDER_OF_READING[at]] = integral(value);
  }
  if (Object.keys(found).length === 0) throw new TypeError("Temporal error: A duration must have at least one unit.");
  return DURATION_UNITS.map((name) => found[name]);
}
