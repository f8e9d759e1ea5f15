import { AssertionError } from "../assert/error.ts";
import * as throwing from "../assert/throwing.ts";
import * as values from "../assert/values.ts";

export { AssertionError };
export * from "../assert/throwing.ts";
export * from "../assert/values.ts";

const all = { AssertionError, ...values, ...throwing };

export const strict = Object.assign((...given: unknown[]) => values.ok(...given), all, {
  equal: values.strictEqual,
  notEqual: values.notStrictEqual,
  deepEqual: values.deepStrictEqual,
  notDeepEqual: values.notDeepStrictEqual,
});

Object.assign(strict, { strict });

export default Object.assign(values.ok, all, { strict });
