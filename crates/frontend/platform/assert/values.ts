// Assertions about values.

import { missingArguments, wrongType } from "../internal/errors.ts";
import { deeplyEqual, looselyEqual } from "../util/equality.ts";
import { messageOf, raise } from "./error.ts";
import { type Settings, settingsOf } from "./settings.ts";

export function ok(...values: unknown[]): void {
  const [actual] = values;
  if (actual) return;
  const generated =
    values.length > 0 ? "The expression evaluated to a falsy value" : "No value argument passed to `assert.ok()`";
  const given = values[1] === undefined || values[1] === null ? [] : values.slice(1);
  raise({ actual, expected: true, operator: "==", message: messageOf(given, actual, true) }, generated);
}

export function fail(this: unknown, message?: unknown): never {
  raise({ operator: "fail", message, diff: settingsOf(this).diff }, "Failed");
}

export function ifError(this: unknown, actual: any): void {
  if (actual === null || actual === undefined) return;
  const hasMessage = typeof actual === "object" && typeof actual.message === "string";
  const shown = hasMessage ? actual.message || (actual.constructor?.name ?? "") : $Platform.inspect(actual, {});
  const message = `ifError got unwanted exception: ${shown}`;
  raise({ actual, expected: null, operator: "ifError", message, diff: settingsOf(this).diff });
}

type Relation = (actual: unknown, expected: unknown, settings: Settings) => boolean;

function comparison(name: string, holds: Relation, operator = name): Callback {
  function assertion(this: unknown, ...values: unknown[]): void {
    if (values.length < 2) throw missingArguments("actual", "expected");
    const [actual, expected] = values;
    const settings = settingsOf(this);
    if (holds(actual, expected, settings)) return;
    raise({ actual, expected, operator, message: messageOf(values.slice(2), actual, expected), diff: settings.diff });
  }
  return Object.defineProperties(assertion, { name: { value: name }, length: { value: 2 } });
}

const not =
  (holds: Relation): Relation =>
  (actual, expected, settings) =>
    !holds(actual, expected, settings);

const isLooselyDeep: Relation = (actual, expected) => deeplyEqual(actual, expected, "loose");
const isPartiallyDeep: Relation = (actual, expected) => deeplyEqual(actual, expected, "partial");
const isStrictlyDeep: Relation = (actual, expected, { skipPrototype }) =>
  deeplyEqual(actual, expected, skipPrototype ? "structural" : "strict");

export const equal = comparison("equal", looselyEqual, "==");
export const notEqual = comparison("notEqual", not(looselyEqual), "!=");
export const strictEqual = comparison("strictEqual", Object.is);
export const notStrictEqual = comparison("notStrictEqual", not(Object.is));
export const deepEqual = comparison("deepEqual", isLooselyDeep);
export const notDeepEqual = comparison("notDeepEqual", not(isLooselyDeep));
export const deepStrictEqual = comparison("deepStrictEqual", isStrictlyDeep);
export const notDeepStrictEqual = comparison("notDeepStrictEqual", not(isStrictlyDeep));
export const partialDeepStrictEqual = comparison("partialDeepStrictEqual", isPartiallyDeep);

function matching(operator: string, shouldMatch: boolean, complaint: string): Callback {
  function assertion(this: unknown, actual: unknown, expected: RegExp, ...given: unknown[]): void {
    if ($Platform.classOf(expected) !== "RegExp") throw wrongType("regexp", "an instance of RegExp", expected);
    if (typeof actual === "string" && expected.test(actual) === shouldMatch) return;
    const shown = $Platform.inspect(actual, {});
    const generated =
      typeof actual === "string"
        ? `The input ${complaint} the regular expression ${expected}. Input:\n\n${shown}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${shown})`;
    const message = messageOf(given, actual, expected);
    raise({ actual, expected, operator, message, diff: settingsOf(this).diff }, generated);
  }
  return Object.defineProperty(assertion, "name", { value: operator });
}

export const match = matching("match", true, "did not match");
export const doesNotMatch = matching("doesNotMatch", false, "was expected to not match");
