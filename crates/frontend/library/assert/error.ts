// The error of a failed assertion, and its message.

import { hide } from "../internal/classes.ts";
import { difference } from "./difference.ts";

const SHOWING = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  sorted: true,
  getters: true,
};
/** Two values that are this short together are shown on one line. */
const SHORT = 12;

const show = (value: unknown): string => $Library.inspect(value, SHOWING);
const isObject = (value: unknown): boolean => Object(value) === value;

const EQUAL: Record<string, string> = {
  strictEqual: "Expected values to be strictly equal:",
  deepStrictEqual: "Expected values to be strictly deep-equal:",
  partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
};

function inequality(actual: unknown, expected: unknown, operator: string, message?: string): string {
  const [left, right] = [show(actual), show(expected)];
  const areObjects = isObject(actual) && isObject(expected);
  if (left === right && areObjects)
    return `${message || "Values have same structure but are not reference-equal:"}\n\n${left}\n`;
  const heading =
    message ||
    (areObjects && operator === "strictEqual"
      ? 'Expected "actual" to be reference-equal to "expected":'
      : EQUAL[operator]);
  const quotes = 2 * [actual, expected].filter((value) => typeof value === "string").length;
  const isSimple = !left.includes("\n") && !right.includes("\n");
  if (isSimple && left.length + right.length - quotes <= SHORT && (actual !== 0 || expected !== 0)) {
    return `${heading}\n\n${left} !== ${right}\n`;
  }
  const first = left.split("").findIndex((character, at) => character !== right[at]);
  const points = isSimple && quotes === 4 && left.length + right.length <= 80 && first >= 3;
  return `${heading}\n${difference(left, right)}${points ? `\n${" ".repeat(first + 2)}^` : ""}\n`;
}

export function describe(actual: unknown, expected: unknown, operator: string, message?: string): string {
  if (operator in EQUAL) return inequality(actual, expected, operator, message);
  if (message !== undefined) return message;
  const shown = show(actual);
  const after = (heading: string): string =>
    shown.includes("\n") ? `${heading}\n\n${shown}\n` : heading + (shown.length > 5 ? "\n\n" : " ") + shown;
  switch (operator) {
    case "notStrictEqual":
      return after(
        `Expected "actual" ${isObject(actual) ? 'not to be reference-equal to "expected"' : "to be strictly unequal to"}:`,
      );
    case "notDeepStrictEqual":
      return after('Expected "actual" not to be strictly deep-equal to:');
    case "deepEqual":
      return `Expected values to be loosely deep-equal:\n\n${shown}\n\nshould loosely deep-equal\n\n${show(expected)}`;
    case "notDeepEqual":
      return `Expected "actual" not to be loosely deep-equal to:\n\n${shown}`;
  }
  return `${shown} ${operator} ${show(expected)}`;
}

export interface Failure {
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
}

export class AssertionError extends Error {
  constructor({ message, actual, expected, operator }: Failure) {
    super(
      describe(actual, expected, operator!, message === undefined || message === null ? undefined : String(message)),
    );
    hide(this, "name", "AssertionError");
    Object.assign(this, {
      generatedMessage: !message,
      code: "ERR_ASSERTION",
      actual,
      expected,
      operator,
      diff: "simple",
    });
    this.stack = this.stack?.replace(/^AssertionError/, "$& [ERR_ASSERTION]");
  }

  override toString(): string {
    return `${this.name} [ERR_ASSERTION]: ${this.message}`;
  }
}

/** Throws the caller's message if that is an error. `generated` is the message for when there is none. */
export function raise(failure: Failure, generated?: string): never {
  if (failure.message instanceof Error) throw failure.message;
  throw Object.assign(new AssertionError({ ...failure, message: failure.message ?? generated }), {
    generatedMessage: !failure.message,
  });
}
