// The members that several of Temporal's classes have in common.

import { hide } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { isObject } from "../internal/options.ts";
import { DateFormatter } from "../locale/dates/formatter.ts";
import { momentOf } from "../locale/dates/moments.ts";
import { joined } from "../locale/parts.ts";
import { readSomeFields, toCalendar } from "./bags.ts";
import { FIELDS, readResolution, toItem, toOptionalTime } from "./coercion.ts";
import { type Kind, own, prototypes, stateOf, temporal, wrap } from "./items.ts";
import { readOptions, required, shorthand } from "./options.ts";

function sharedMethods(kind: Kind): Record<string, Callback> {
  const canOverflow = !/^(Duration|Instant|PlainTime)$/.test(kind);
  function add(receiver: unknown, given: unknown, subtracts: boolean, options: unknown): object {
    const { item } = own(receiver, kind);
    const duration = toItem(given, "Duration");
    return wrap(
      kind,
      temporal.call("add", item, duration, subtracts, canOverflow ? readOptions(options, "overflow") : {}),
    );
  }
  function difference(receiver: unknown, given: unknown, isSince: boolean, options: unknown): object {
    const { item, fields } = own(receiver, kind);
    const other = toItem(given, kind);
    if (temporal.call("fields", other).calendarId !== fields.calendarId)
      throw new RangeError("Temporal error: Mismatched calendars.");
    const settings = readOptions(options, "largestUnit roundingIncrement roundingMode smallestUnit");
    return wrap("Duration", temporal.call("difference", item, other, isSince, settings));
  }
  return {
    add(duration: unknown, options = undefined) {
      return add(this, duration, false, options);
    },
    subtract(duration: unknown, options = undefined) {
      return add(this, duration, true, options);
    },
    until(other: unknown, options = undefined) {
      return difference(this, other, false, options);
    },
    since(other: unknown, options = undefined) {
      return difference(this, other, true, options);
    },
    round(given: unknown) {
      const { item } = own(this, kind);
      const options = readOptions(shorthand(given, "smallestUnit"), "roundingIncrement roundingMode smallestUnit");
      required(options, "smallestUnit");
      return wrap(kind, temporal.call("round", item, options));
    },
    equals(other: unknown) {
      return temporal.call("equals", own(this, kind).item, toItem(other, kind));
    },
    with(bag: unknown, given = undefined) {
      const { item, fields } = own(this, kind);
      const isWhole = /^(Plain|Zoned)/.test(stateOf(bag)?.kind ?? "");
      if (!isObject(bag) || isWhole || bag.calendar !== undefined || bag.timeZone !== undefined) {
        throw new TypeError("Temporal error: `with` takes some fields, and no calendar or time zone.");
      }
      const changes = readSomeFields(bag, FIELDS[kind], fields.calendarId);
      const options = readResolution(kind, given);
      options.offset ??= "prefer";
      return wrap(kind, temporal.call("with", item, changes, options));
    },
    withCalendar(calendar: unknown) {
      return wrap(kind, temporal.call("withCalendar", own(this, kind).item, toCalendar(calendar)));
    },
    withPlainTime(time = undefined) {
      return wrap(kind, temporal.call("withTime", own(this, kind).item, toOptionalTime(time)));
    },
    toLocaleString(locales = undefined, options = undefined) {
      const state = own(this, kind);
      const formatter = new DateFormatter(locales, options, kind as "Instant", state.fields.timeZoneId);
      return joined(formatter.parts(...momentOf(formatter, state)));
    },
    toJSON() {
      return temporal.call("text", own(this, kind).item, {});
    },
    valueOf() {
      throw new TypeError(`Do not use Temporal.${kind}.prototype.valueOf; use compare or equals for comparison.`);
    },
  };
}

/** A method such as `toPlainDate`, which gives a part of its receiver. */
function conversion(kind: Kind, name: string): Callback {
  const target = name.slice("to".length) as Kind;
  return {
    [name]() {
      return wrap(target, temporal.call("convert", own(this, kind).item, target));
    },
  }[name];
}

function getter(kind: Kind, name: string): PropertyDescriptor {
  const holder = {
    get [name](): unknown {
      const value = own(this, kind).fields[name];
      return name === "epochNanoseconds" ? BigInt(value) : value;
    },
  };
  return { ...Object.getOwnPropertyDescriptor(holder, name), enumerable: false };
}

interface Members {
  getters: string;
  /** Those of the shared ones, and conversions. */
  methods: string;
  /** The options of `toString`, unless the class has its own. */
  textOptions?: string;
}

/** Gives a class the members that it shares with others, but for any that it has itself. */
export function complete(Class: { name: string; prototype: object }, { getters, methods, textOptions }: Members): void {
  const kind = Class.name as Kind;
  const { prototype } = Class;
  const shared = sharedMethods(kind);
  const others: Record<string, Callback> = {
    from: (value: unknown, options = undefined) => wrap(kind, toItem(value, kind, options)),
    compare: (left: unknown, right: unknown) => temporal.call("compare", toItem(left, kind), toItem(right, kind), {}),
    toString(options = undefined) {
      return temporal.call("text", own(this, kind).item, readOptions(options, textOptions!));
    },
  };
  for (const name of kind === "PlainMonthDay" ? ["from"] : ["from", "compare"]) {
    if (!Object.hasOwn(Class, name)) hide(Class, name, others[name]);
  }
  for (const name of getters.split(/\s+/)) Object.defineProperty(prototype, name, getter(kind, name));
  for (const name of `${methods} toString toLocaleString toJSON valueOf`.split(/\s+/)) {
    const method = name === "toString" ? others[name] : (shared[name] ?? conversion(kind, name));
    if (!Object.hasOwn(prototype, name)) hide(prototype, name, method);
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: `Temporal.${kind}`, configurable: true });
  refuseToClone({ prototype });
  prototypes[kind] = prototype;
}
