// The object `Intl`. Each of its classes is in a file of its own, which is linked only if the program spells its name.

import { hide } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { absent } from "../internal/linked.ts";
import { supportedLocales } from "./negotiation.ts";
import { localeList } from "./tags.ts";

export const Intl = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });

hide(Intl, "getCanonicalLocales", { getCanonicalLocales: (given: unknown) => localeList(given) }.getCanonicalLocales);

const MEMBERS = `supportedValuesOf DateTimeFormat NumberFormat Collator PluralRules RelativeTimeFormat ListFormat Locale
  DisplayNames Segmenter DurationFormat`;
for (const name of MEMBERS.split(/\s+/)) hide(Intl, name, absent(`Intl.${name}`));

type Class = new (locales: any, options: any) => object;

export function installClass(Class: Class): void {
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: `Intl.${Class.name}`, configurable: true });
  refuseToClone(Class);
  hide(Intl, Class.name, Class);
}

export function installFormatter(Class: Class): void {
  const statics = { supportedLocalesOf: (given: unknown, options = undefined) => supportedLocales(given, options) };
  hide(Class, "supportedLocalesOf", statics.supportedLocalesOf);
  installClass(Class);
}

/** The same for the three oldest, which may be called without `new`. */
export function installCallable(Class: Class): void {
  function Callable(locales = undefined, options = undefined): object {
    return Reflect.construct(Class, [locales, options], new.target ?? Callable);
  }
  Object.defineProperties(Callable, {
    name: { value: Class.name },
    prototype: { value: Class.prototype, writable: false },
  });
  Class.prototype.constructor = Callable;
  installFormatter(Callable as unknown as Class);
}

/** A copy of some resolved options, without those that have no value. */
export const defined = (options: object): object =>
  Object.fromEntries(Object.entries(options).filter((entry) => entry[1] !== undefined));

/** Gives a function back. One that is made as an argument has no name, as the specification wants of a bound `format`. */
export const anonymous = <Made extends Callback>(made: Made): Made => made;
