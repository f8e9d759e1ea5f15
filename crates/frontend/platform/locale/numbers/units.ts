// The units that a number can have: https://tc39.es/ecma402/#sec-measurement-unit-identifiers

import { Service } from "../../internal/annex.ts";
import { unsupported } from "../../internal/errors.ts";
import { factOf } from "../supplement/lookup.ts";
import type { Shown } from "./service.ts";

export const units = new Service<{
  pattern(tag: string, unit: string, width: string, shown: Shown): string | undefined;
  perPattern(tag: string, width: string): string | undefined;
  timeSeparator(tag: string): string;
}>("IcuUnits");

export const UNITS =
  `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram
  hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian
  milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte week
  yard year`.split(/\s+/);

export function isUnit(text: string): boolean {
  const simple = text.split("-per-");
  return simple.length <= 2 && simple.every((unit) => UNITS.includes(unit));
}

/** What follows the number in English, for the units that ICU4X lacks: for one, for more, when short, and when narrow. */
const ENGLISH = new Map([
  ["bit", " bit| bits| bit|bit"],
  ["byte", " byte| bytes| byte|B"],
  ["celsius", " degree Celsius| degrees Celsius|°C|°C"],
  ["degree", " degree| degrees| deg|°"],
  ["fahrenheit", " degree Fahrenheit| degrees Fahrenheit|°F|°"],
  ["mile-per-gallon", " mile per gallon| miles per gallon| mpg|mpg"],
  ["mile-per-hour", " mile per hour| miles per hour| mph|mph"],
  ["percent", " percent| percent|%|%"],
]);

/** What a short or narrow unit is divided by in English, where that is not its narrow name. */
const DIVISORS = new Map([
  ["foot", "ft"],
  ["gallon", "gal US"],
  ["inch", "in"],
  ["minute", "min"],
  ["pound", "lb"],
]);

function englishEndings(unit: string): string | undefined {
  const [, prefix, rest] = /^(kilo|mega|giga|tera|peta)(bit|byte)$/.exec(unit) ?? [];
  if (!prefix) return ENGLISH.get(unit);
  const symbol = (prefix === "kilo" ? "k" : prefix[0].toUpperCase()) + (rest === "bit" ? "b" : "B");
  return ` ${unit}| ${unit}s| ${symbol}|${symbol}`;
}

const ONE: Shown = ["1", 0];

/** The pattern that goes around a number. */
export function unitPattern(tag: string, unit: string, width: string, shown: Shown): string {
  const whole = factOf(`${width} ${unit}`, tag);
  if (whole) return whole;
  const isEnglish = /^en\b/.test(tag);
  const endings = isEnglish ? englishEndings(unit)?.split("|") : undefined;
  const plural = shown[0] === "1" && shown[1] === 0 ? 0 : 1;
  if (endings) return `{0}${endings[width === "long" ? plural : width === "short" ? 2 : 3]}`;
  const [dividend, divisor] = unit.split("-per-");
  const pattern = divisor === undefined ? units.call("pattern", tag, unit, width, shown) : undefined;
  if (pattern !== undefined) return pattern;
  if (divisor === undefined) throw unsupported(`The unit "${unit}" in a language other than English`);
  const name = unitPattern(tag, divisor, width === "long" ? width : "narrow", ONE)
    .replace("{0}", "")
    .trim();
  const per = units.call("perPattern", tag, width) ?? "{0}/{1}";
  const shortName = isEnglish && width !== "long" ? DIVISORS.get(divisor) : undefined;
  return per.replace("{1}", shortName ?? name).replace("{0}", unitPattern(tag, dividend, width, shown));
}
