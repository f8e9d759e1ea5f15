// `t.assert`: the functions of `node:assert`, which count towards a plan, and those about mocks.

import { AssertionError } from "../assert/error.ts";
import * as throwing from "../assert/throwing.ts";
import * as values from "../assert/values.ts";
import { checkFunction, checkInteger, checkString } from "../internal/checks.ts";
import { unsupported, wrongType } from "../internal/errors.ts";
import { type Call, FunctionMock } from "./mock/functions.ts";

function callsOf(given: any): Call[] {
  if (!(given?.mock instanceof FunctionMock)) throw wrongType("fn", "mock function", given);
  return given.mock.calls;
}

function expect(holds: boolean, message: string): void {
  if (!holds) throw new AssertionError({ message: `Expected mock function to have been ${message}` });
}

function nthCalledWith(mock: unknown, number: number, ...expected: unknown[]): void {
  const calls = callsOf(mock);
  checkInteger(number, "n", 1);
  expect(number <= calls.length, `called at least ${number} times, but it was called ${calls.length} times`);
  const message = `Expected call ${number} of mock function to have been called with:`;
  values.deepStrictEqual(calls[number - 1].arguments, expected, message);
}

const assertions: Record<string, Callback> = {
  ...values,
  ...throwing,
  called: (mock) => expect(callsOf(mock).length > 0, "called"),
  callCount(mock, count) {
    const { length } = callsOf(mock);
    expect(length === checkInteger(count, "count"), `called ${count} times, but it was called ${length} times`);
  },
  lastCalledWith: (mock, ...expected) => nthCalledWith(mock, Math.max(callsOf(mock).length, 1), ...expected),
  nthCalledWith,
  snapshot() {
    throw unsupported("`t.assert.snapshot`");
  },
  fileSnapshot() {
    throw unsupported("`t.assert.fileSnapshot`");
  },
};

export function register(name: unknown, assertion: unknown): void {
  assertions[checkString(name, "name")] = checkFunction(assertion, "fn");
}

export function countedAssertions(context: object, count: () => void): object {
  const counted = Object.create(null);
  for (const [name, assertion] of Object.entries(assertions)) {
    counted[name] = (...given: unknown[]): unknown => {
      count();
      return assertion.apply(context, given);
    };
  }
  return counted;
}
