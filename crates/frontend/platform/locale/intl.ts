// The parts of `Intl` that do the work of `localeCompare` and `toLocaleString`, and its splitting into graphemes.

import { hide } from "../internal/classes.ts";
import { dateFormatter } from "./dates.ts";
import { numberFormatter } from "./numbers.ts";
import { choice, type Options } from "./options.ts";

/** A class whose instances have one function, which `make` makes from their arguments. */
function service(
  name: string,
  member: string,
  make: (locales: unknown, options: Options) => unknown,
  defaults = (): Options => ({}),
) {
  const states = new WeakMap<object, { run: unknown; options: Options }>();
  function Service(this: object, locales?: unknown, options: Options = {}): object {
    const instance = new.target ? this : Object.create(Service.prototype);
    states.set(instance, { run: make(locales, options), options: { locale: "en-US", ...defaults(), ...options } });
    return instance;
  }
  Object.defineProperties(Service.prototype, {
    [member]: {
      get(this: object) {
        return states.get(this)!.run;
      },
      configurable: true,
    },
    [Symbol.toStringTag]: { value: `Intl.${name}`, configurable: true },
  });
  hide(Service.prototype, "resolvedOptions", function (this: object) {
    return { ...states.get(this)!.options };
  });
  return Object.defineProperty(Service, "name", { value: name });
}

function segmenter(_locales: unknown, options: Options): Callback {
  choice(options, "granularity", "grapheme");
  return (text: unknown) => {
    const input = `${text}`;
    let next = 0;
    const all = $Collation
      .graphemes(input)
      .map((segment) => ({ segment, index: (next += segment.length) - segment.length, input }));
    return {
      containing: (at = 0) => all.find(({ segment, index }) => at >= index && at < index + segment.length),
      [Symbol.iterator]: () => all.values(),
    };
  };
}

const services = {
  Collator: service("Collator", "compare", $Collation.comparison),
  NumberFormat: service("NumberFormat", "format", (locales, options) => {
    const format = numberFormatter(locales, options);
    return (value: unknown) => format(typeof value === "bigint" ? value : Number(value));
  }),
  DateTimeFormat: service(
    "DateTimeFormat",
    "format",
    (locales, options) => {
      const format = dateFormatter("either", locales, options);
      return (date: unknown = Date.now()) => {
        if (Number.isNaN(new Date(Number(date)).getTime())) throw new RangeError("Invalid time value");
        return format(Number(date));
      };
    },
    () => ({ calendar: "gregory", numberingSystem: "latn", timeZone: $Zones.local() }),
  ),
  Segmenter: service("Segmenter", "segment", segmenter),
};

export const Intl = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });

for (const [name, Service] of Object.entries(services)) {
  hide(Intl, name, Service);
  $Platform.refuse(Service, `Intl.${name}`, "supportedLocalesOf", "");
  if (name.endsWith("Format")) {
    $Platform.refuse(Service.prototype, `Intl.${name}.prototype`, "formatRange formatRangeToParts formatToParts", "");
  }
}
