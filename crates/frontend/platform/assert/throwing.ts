// Assertions about what a function throws, or a promise is rejected with.

import { checkFunction } from "../internal/checks.ts";
import { coded, received, wrongType, wrongValue } from "../internal/errors.ts";
import { deeplyEqual } from "../util/equality.ts";
import { AssertionError, ambiguous, raise } from "./error.ts";
import { describe } from "./messages.ts";
import { settingsOf } from "./settings.ts";

type Outcome = { error: any } | undefined;

const isRegExp = (value: unknown): value is RegExp => $Platform.classOf(value) === "RegExp";
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;
const isErrorClass = (value: Callback): boolean => Object.prototype.isPrototypeOf.call(Error, value);

function isPromise(value: any): boolean {
  return isObject(value) && typeof value.then === "function" && typeof value.catch === "function";
}

function outcomeOf(work: unknown): Outcome {
  const run = checkFunction(work, "fn");
  try {
    run();
  } catch (error) {
    return { error };
  }
  return undefined;
}

async function settlementOf(work: unknown): Promise<Outcome> {
  const promise = typeof work === "function" ? work() : work;
  if (!isPromise(promise)) {
    if (typeof work !== "function") throw wrongType("promiseFn", "of type function or an instance of Promise", work);
    const message = `Expected instance of Promise to be returned from the "promiseFn" function but got ${received(promise)}.`;
    throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }
  try {
    await promise;
  } catch (error) {
    return { error };
  }
  return undefined;
}

// Each of the next functions says why an error is not what was expected, if it is not.

function patternMismatch(error: unknown, pattern: RegExp): string | undefined {
  const text = String(error);
  if (pattern.test(text)) return undefined;
  return `The input did not match the regular expression ${pattern}. Input:\n\n${$Platform.inspect(text, {})}\n`;
}

function classMismatch(error: unknown, Class: Callback): string {
  const start = `The error is expected to be an instance of "${Class.name}". Received`;
  if (!(error instanceof Error)) return `${start} "${$Platform.inspect(error, { depth: -1 })}"`;
  const name = error.constructor?.name || error.name;
  const got = name === Class.name ? "an error with identical name but a different prototype." : `"${name}"`;
  return `${start} ${got}${error.message ? `\n\nError message:\n\n${error.message}` : ""}`;
}

function functionMismatch(error: unknown, expected: Callback): string | undefined {
  if (expected.prototype !== undefined && error instanceof expected) return undefined;
  if (isErrorClass(expected)) return classMismatch(error, expected);
  const verdict = Reflect.apply(expected, {}, [error]);
  if (verdict === true) return undefined;
  const subject = expected.name ? `"${expected.name}" validation function` : "validation function";
  const caught = error instanceof Error ? `\n\nCaught error:\n\n${error}` : "";
  return `The ${subject} is expected to return "true". Received ${$Platform.inspect(verdict, {})}${caught}`;
}

/** Its name heads the two sides of a difference in properties. */
class Comparison {}

function propertyMismatch(error: any, expected: any): string | undefined {
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  if (keys.length === 0) throw wrongValue("error", expected, "may not be an empty object");
  const matches = (key: string): boolean =>
    typeof error[key] === "string" && isRegExp(expected[key]) && expected[key].test(error[key]);
  if (keys.every((key) => matches(key) || (key in error && deeplyEqual(error[key], expected[key], "strict")))) {
    return undefined;
  }
  const side = (of: any): object => {
    const entries = keys.filter((key) => key in of).map((key) => [key, (matches(key) ? error : of)[key]]);
    return Object.assign(new Comparison(), Object.fromEntries(entries));
  };
  return describe({ actual: side(error), expected: side(expected), operator: "deepStrictEqual" });
}

function mismatch(error: unknown, expected: unknown): string | undefined {
  if (typeof expected === "function") return functionMismatch(error, expected as Callback);
  return isRegExp(expected) ? patternMismatch(error, expected) : propertyMismatch(error, expected);
}

/** A string in the place of what is expected is the message. One that the error has too was surely meant otherwise. */
function checkMessage(message: string, outcome: Outcome): string {
  const said = isObject(outcome?.error) ? outcome!.error.message : outcome?.error;
  if (said !== message) return message;
  const what = isObject(outcome!.error) ? "error message" : "error";
  throw ambiguous("error/message", `The ${what} "${message}" is identical to the message.`);
}

function expect(receiver: unknown, operator: string, outcome: Outcome, given: any[]): void {
  const isMessage = typeof given[0] === "string" && given.length === 1;
  const [expected, message] = isMessage ? [undefined, checkMessage(given[0], outcome)] : given;
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw wrongType("error", "of type function or an instance of Error, RegExp, or Object", expected);
  }
  const failure = { actual: outcome?.error, expected, operator, diff: settingsOf(receiver).diff };
  if (!outcome) {
    const missing = `Missing expected ${operator === "throws" ? "exception" : "rejection"}`;
    const name = expected?.name ? ` (${expected.name})` : "";
    raise({ ...failure, message: missing + name + (message ? `: ${message}` : ".") });
  }
  if (!expected) return;
  if (isObject(expected) && !isRegExp(expected) && !isObject(outcome.error)) {
    throw Object.assign(new AssertionError({ ...failure, message, operator: "deepStrictEqual" }), { operator });
  }
  const fault = mismatch(outcome.error, expected);
  if (fault) raise({ ...failure, message: message || undefined }, fault);
}

function isOfKind(error: unknown, kind: any): boolean {
  if (isRegExp(kind)) return kind.test(String(error));
  if (typeof kind !== "function") throw wrongType("expected", "of type function or an instance of RegExp", kind);
  if (kind.prototype !== undefined && error instanceof kind) return true;
  return !isErrorClass(kind) && Reflect.apply(kind, {}, [error]) === true;
}

function forbid(receiver: unknown, operator: string, outcome: Outcome, given: unknown[]): void {
  if (!outcome) return;
  const [expected, message] = typeof given[0] === "string" ? [undefined, given[0]] : given;
  if (expected && !isOfKind(outcome.error, expected)) throw outcome.error;
  const unwanted = `Got unwanted ${operator === "doesNotThrow" ? "exception" : "rejection"}`;
  const whole = `${unwanted}${message ? `: ${message}` : "."}\nActual message: "${outcome.error?.message}"`;
  raise({ actual: outcome.error, expected, operator, message: whole, diff: settingsOf(receiver).diff });
}

export function throws(this: unknown, work: unknown, ...given: unknown[]): void {
  expect(this, "throws", outcomeOf(work), given);
}

export function doesNotThrow(this: unknown, work: unknown, ...given: unknown[]): void {
  forbid(this, "doesNotThrow", outcomeOf(work), given);
}

export async function rejects(this: unknown, work: unknown, ...given: unknown[]): Promise<void> {
  expect(this, "rejects", await settlementOf(work), given);
}

export async function doesNotReject(this: unknown, work: unknown, ...given: unknown[]): Promise<void> {
  forbid(this, "doesNotReject", await settlementOf(work), given);
}
