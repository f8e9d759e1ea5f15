// Assertions about values.

import { wrongType } from "../internal/errors.ts";
import { deeplyEqual } from "../util/equality.ts";
import { raise } from "./error.ts";

export function ok(...values: unknown[]): void {
  if (values[0]) return;
  const generated =
    values.length > 0 ? "The expression evaluated to a falsy value" : "No value argument passed to `assert.ok()`";
  raise({ actual: values[0], expected: true, operator: "==", message: values[1] }, generated);
}

export function fail(message?: unknown): never {
  raise({ operator: "fail", message }, "Failed");
}

export function ifError(actual: any): void {
  if (actual === null || actual === undefined) return;
  const shown =
    typeof actual.message === "string" ? actual.message || actual.constructor.name : $Library.inspect(actual, {});
  raise({ actual, expected: null, operator: "ifError", message: `ifError got unwanted exception: ${shown}` });
}

function comparison(operator: string, holds: (actual: unknown, expected: unknown) => boolean) {
  return (actual: unknown, expected: unknown, message?: unknown): void => {
    if (!holds(actual, expected)) raise({ actual, expected, operator, message });
  };
}

// biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
const looselyEqual = (left: unknown, right: unknown): boolean => left == right || Object.is(left, right);

export const equal = comparison("==", looselyEqual);
export const notEqual = comparison("!=", (left, right) => !looselyEqual(left, right));
export const strictEqual = comparison("strictEqual", Object.is);
export const notStrictEqual = comparison("notStrictEqual", (left, right) => !Object.is(left, right));
export const deepEqual = comparison("deepEqual", (left, right) => deeplyEqual(left, right, "loose"));
export const notDeepEqual = comparison("notDeepEqual", (left, right) => !deeplyEqual(left, right, "loose"));
export const deepStrictEqual = comparison("deepStrictEqual", (left, right) => deeplyEqual(left, right, "strict"));
export const notDeepStrictEqual = comparison(
  "notDeepStrictEqual",
  (left, right) => !deeplyEqual(left, right, "strict"),
);
export const partialDeepStrictEqual = comparison("partialDeepStrictEqual", (left, right) =>
  deeplyEqual(left, right, "partial"),
);

function matching(operator: string, shouldMatch: boolean, complaint: string) {
  return (actual: unknown, expected: RegExp, message?: unknown): void => {
    if (!(expected instanceof RegExp)) throw wrongType("regexp", "an instance of RegExp", expected);
    const failure = { actual, expected, operator, message };
    if (typeof actual !== "string") raise(failure, wrongType("string", "of type string", actual).message);
    if (expected.test(actual) === shouldMatch) return;
    raise(
      failure,
      `The input ${complaint} the regular expression ${expected}. Input:\n\n${$Library.inspect(actual, {})}\n`,
    );
  };
}

export const match = matching("match", true, "did not match");
export const doesNotMatch = matching("doesNotMatch", false, "was expected to not match");
