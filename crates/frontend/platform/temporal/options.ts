// Reads Temporal's options. Each method has its own, which it reads in the order of their names.

import { choiceOption, type Options, optionsObject, ROUNDING_MODES } from "../internal/options.ts";
import { DURATION_UNITS } from "./units.ts";

/** https://tc39.es/proposal-temporal/#sec-tointegerwithtruncation */
export function truncated(given: any): number {
  const number = +given;
  if (Number.isFinite(number)) return Math.trunc(number) + 0;
  throw new RangeError(`Temporal error: Expected a finite number, but got ${number}.`);
}

const UNITS = `auto ${DURATION_UNITS.map((unit) => `${unit} ${unit.slice(0, -1)}`).join(" ")}`;

const CHOICES: Record<string, string> = {
  calendarName: "auto always never critical",
  direction: "next previous",
  disambiguation: "compatible earlier later reject",
  largestUnit: UNITS,
  offset: "prefer use ignore reject",
  overflow: "constrain reject",
  roundingMode: ROUNDING_MODES,
  smallestUnit: UNITS,
  timeZoneName: "auto never critical",
  unit: UNITS,
};

function readOption(options: Options, name: string): unknown {
  if (name === "shownOffset") return choiceOption(options, "offset", "auto never");
  if (Object.hasOwn(CHOICES, name)) return choiceOption(options, name, CHOICES[name]);
  const value = options[name];
  if (value === undefined) return value;
  if (name === "roundingIncrement") {
    const increment = truncated(value);
    if (increment >= 1 && increment <= 1e9) return increment;
  } else if (typeof value === "number") {
    if (value >= 0 && value < 10) return Math.floor(value);
  } else if (`${value}` === "auto") {
    return undefined;
  }
  throw new RangeError(`Temporal error: ${name} value is out of range.`);
}

/** `readers` has a function for each option that is more than a word or a number. */
export function readOptions(
  given: unknown,
  names: string,
  readers?: Record<string, (value: unknown) => unknown>,
): Options {
  const options = optionsObject(given);
  const found: Options = Object.create(null);
  const list = names.split(" ");
  for (let at = 0; at < list.length; at++) {
    const name = list[at];
    const value = readers && Object.hasOwn(readers, name) ? readers[name](options[name]) : readOption(options, name);
    found[name === "shownOffset" ? "offset" : name] = value;
  }
  return found;
}

/** The options of a method that also takes the value of its main one alone. */
export function shorthand(given: unknown, name: string): unknown {
  if (given === undefined) throw new TypeError(`Temporal error: The option ${name} is required.`);
  return typeof given === "string" ? { __proto__: null, [name]: given } : given;
}

export function required(options: Options, name: string): string {
  if (options[name] === undefined) throw new RangeError(`Temporal error: The option ${name} is required.`);
  return options[name];
}
