import { AssertionError } from "../assert/error.ts";
import { type Settings, settings } from "../assert/settings.ts";
import * as throwing from "../assert/throwing.ts";
import * as values from "../assert/values.ts";
import { checkOneOf } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";

export { AssertionError };
export * from "../assert/throwing.ts";
export * from "../assert/values.ts";

const methods = { ...values, ...throwing };

const strictMethods = {
  equal: values.strictEqual,
  notEqual: values.notStrictEqual,
  deepEqual: values.deepStrictEqual,
  notDeepEqual: values.notDeepStrictEqual,
};

export function Assert(this: object, options?: Settings & { strict?: boolean }): void {
  if (!new.target) {
    throw coded(TypeError, "ERR_CONSTRUCT_CALL_REQUIRED", "Class constructor Assert cannot be invoked without `new`");
  }
  const { diff, skipPrototype, strict } = { strict: true, ...options };
  if (diff !== undefined) checkOneOf(diff, "options.diff", ["simple", "full"]);
  settings.set(this, { diff, skipPrototype });
  Object.assign(this, { AssertionError }, strict ? strictMethods : {});
}
Object.assign(Assert.prototype, methods);

function assert(...given: unknown[]): void {
  values.ok(...given);
}

export function strict(...given: unknown[]): void {
  values.ok(...given);
}

Object.assign(assert, { AssertionError, ...methods, strict, Assert });
Object.assign(strict, assert, strictMethods);

export default assert;
