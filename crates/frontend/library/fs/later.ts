// Makes asynchronous functions of synchronous ones. The work is done at once, and its result comes in a later task.

import { checkFunction } from "../internal/checks.ts";
import type { Coded } from "../internal/errors.ts";

/** `results` gives what the callback gets after the error. A mistake in the arguments is thrown. */
export function withCallback(work: Callback, results = (result: unknown, _values: unknown[]) => [result]): Callback {
  return (...values: unknown[]): void => {
    const callback = checkFunction(values.pop(), "cb");
    let outcome: unknown[];
    try {
      const result = work(...values);
      outcome = result === undefined ? [null] : [null, ...results(result, values)];
    } catch (error) {
      if (!(error as Coded).syscall) throw error;
      outcome = [error];
    }
    $Library.later(() => callback(...outcome));
  };
}

export function withPromise<Values extends unknown[], T>(
  work: (...values: Values) => T,
): (...values: Values) => Promise<T> {
  return (...values) =>
    new Promise((resolve, reject) => {
      try {
        const result = work(...values);
        $Library.later(() => resolve(result));
      } catch (error) {
        $Library.later(() => reject(error));
      }
    });
}
