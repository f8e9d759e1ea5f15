// Assertions about what a function throws, or a promise is rejected with.

import { checkFunction } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { deeplyEqual } from "../util/equality.ts";
import { describe, raise } from "./error.ts";

type Outcome = { error: any } | undefined;

function outcomeOf(work: unknown): Outcome {
  checkFunction(work, "fn");
  try {
    (work as Callback)();
  } catch (error) {
    return { error };
  }
  return undefined;
}

async function settlementOf(work: any): Promise<Outcome> {
  const promise = typeof work === "function" ? work() : work;
  if (typeof promise?.then !== "function")
    throw wrongType("promiseFn", "of type function or an instance of Promise", work);
  return promise.then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
}

class Comparison {}

/** Why an error is not what was expected, if it is not. */
function mismatch(error: any, expected: any): string | undefined {
  if (expected instanceof RegExp) {
    if (expected.test(String(error))) return undefined;
    return `The input did not match the regular expression ${expected}. Input:\n\n${$Library.inspect(String(error), {})}\n`;
  }
  if (typeof expected === "function") {
    if (expected.prototype && error instanceof expected) return undefined;
    if (expected === Error || expected.prototype instanceof Error) {
      const got =
        error instanceof Error
          ? `"${error.constructor.name}"\n\nError message:\n\n${error.message}`
          : `"${$Library.inspect(error, { depth: -1 })}"`;
      return `The error is expected to be an instance of "${expected.name}". Received ${got}`;
    }
    const verdict = expected.call({}, error);
    if (verdict === true) return undefined;
    const subject = expected.name ? `"${expected.name}" validation function` : "validation function";
    return `The ${subject} is expected to return "true". Received ${$Library.inspect(verdict, {})}\n\nCaught error:\n\n${error}`;
  }
  if (Object(error) !== error) return describe(error, expected, "deepStrictEqual");
  const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
  const fits = (key: string): boolean =>
    (typeof error[key] === "string" && expected[key] instanceof RegExp && expected[key].test(error[key])) ||
    (key in error && deeplyEqual(error[key], expected[key], "strict"));
  const part = (of: any): object =>
    Object.assign(
      new Comparison(),
      ...keys.filter((key) => key in of).map((key) => ({ [key]: (fits(key) ? error : of)[key] })),
    );
  return keys.every(fits) ? undefined : describe(part(error), part(expected), "deepStrictEqual");
}

function expect(outcome: Outcome, operator: string, expected: any, message?: unknown): void {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (!outcome) {
    const missing = `Missing expected ${operator === "throws" ? "exception" : "rejection"}${expected?.name ? ` (${expected.name})` : ""}`;
    raise({ expected, operator, message: missing + (message ? `: ${message}` : ".") });
  }
  const fault = expected ? mismatch(outcome.error, expected) : undefined;
  if (fault) raise({ actual: outcome.error, expected, operator, message }, fault);
}

function forbid(outcome: Outcome, operator: string, expected: any, message?: unknown): void {
  if (typeof expected === "string") [expected, message] = [undefined, expected];
  if (!outcome) return;
  if (expected && mismatch(outcome.error, expected)) throw outcome.error;
  const unwanted = `Got unwanted ${operator === "doesNotThrow" ? "exception" : "rejection"}${message ? `: ${message}` : "."}`;
  raise({
    actual: outcome.error,
    expected,
    operator,
    message: `${unwanted}\nActual message: "${outcome.error?.message}"`,
  });
}

export function throws(work: unknown, expected?: unknown, message?: unknown): void {
  expect(outcomeOf(work), "throws", expected, message);
}

export function doesNotThrow(work: unknown, expected?: unknown, message?: unknown): void {
  forbid(outcomeOf(work), "doesNotThrow", expected, message);
}

export async function rejects(work: unknown, expected?: unknown, message?: unknown): Promise<void> {
  expect(await settlementOf(work), "rejects", expected, message);
}

export async function doesNotReject(work: unknown, expected?: unknown, message?: unknown): Promise<void> {
  forbid(await settlementOf(work), "doesNotReject", expected, message);
}
