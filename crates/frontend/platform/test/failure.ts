// Why a test has failed, in the shape that Node's reporters are given.

import { type Coded, coded } from "../internal/errors.ts";

export type Failure = Coded & { failureType: string; cause: unknown };

/** The kinds of failure that count as the test being cancelled. */
export const CANCELLATIONS = ["cancelledByParent", "testAborted", "testTimeoutFailure"];

export const isFailure = (error: any): error is Failure => error?.code === "ERR_TEST_FAILURE" && "failureType" in error;

/** The cause is what was thrown, or the runner's own words. */
export function failure(cause: any, failureType: string): Failure {
  if (isFailure(cause)) return cause;
  const text = cause?.message ?? cause;
  const message = typeof text === "string" ? text : $Platform.inspect(text, {});
  return Object.assign(coded(Error, "ERR_TEST_FAILURE", message), { failureType, cause });
}
