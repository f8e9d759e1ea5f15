// https://tc39.es/proposal-temporal/#sec-temporal-duration-objects

import { DurationFormatter } from "../locale/durations.ts";
import { joined } from "../locale/parts.ts";
import { toItem, toRelativeTo } from "./coercion.ts";
import { own, stamp, temporal, wrap } from "./items.ts";
import { complete } from "./methods.ts";
import { readOptions, required, shorthand } from "./options.ts";
import { DURATION_UNITS, integral, readDurationUnits } from "./units.ts";

const RELATIVE = { relativeTo: toRelativeTo };

function unitsOf(receiver: unknown): number[] {
  const { fields } = own(receiver, "Duration");
  return DURATION_UNITS.map((name) => fields[name]);
}

const durationOf = (units: number[]): object => wrap("Duration", temporal.call("duration", units));

export class Duration {
  constructor(...values: unknown[]) {
    const units = DURATION_UNITS.map((_, at) => (values[at] === undefined ? 0 : integral(values[at])));
    stamp(this, "Duration", temporal.call("duration", units));
  }

  static compare(left: unknown, right: unknown, options = undefined): number {
    return temporal.call(
      "compare",
      toItem(left, "Duration"),
      toItem(right, "Duration"),
      readOptions(options, "relativeTo", RELATIVE),
    );
  }

  with(bag: unknown): object {
    const units = unitsOf(this);
    return durationOf(readDurationUnits(bag).map((value, at) => value ?? units[at]));
  }

  negated(): object {
    return durationOf(unitsOf(this).map((value) => -value));
  }

  abs(): object {
    return durationOf(unitsOf(this).map(Math.abs));
  }

  round(given: unknown): object {
    const { item } = own(this, "Duration");
    const names = "largestUnit relativeTo roundingIncrement roundingMode smallestUnit";
    const options = readOptions(shorthand(given, "smallestUnit"), names, RELATIVE);
    if (options.largestUnit === undefined) required(options, "smallestUnit");
    return wrap("Duration", temporal.call("round", item, options));
  }

  total(given: unknown): number {
    const { item } = own(this, "Duration");
    const options = readOptions(shorthand(given, "unit"), "relativeTo unit", RELATIVE);
    return temporal.call("total", item, required(options, "unit"), options);
  }

  toLocaleString(locales = undefined, options = undefined): string {
    const units = unitsOf(this);
    return joined(new DurationFormatter(locales, options).parts(units));
  }
}
complete(Duration, {
  getters: `${DURATION_UNITS.join(" ")} sign blank`,
  methods: "add subtract",
  textOptions: "fractionalSecondDigits roundingMode smallestUnit",
});
