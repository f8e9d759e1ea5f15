// One operation in its three forms: synchronous, with a callback, and with a promise.
//
// An operation is a function that checks its arguments and gives the work that they ask for. So a bad argument is
// refused before anything is touched, and is told apart from a failure of the work, which goes to a callback.
// The asynchronous forms do the work at once, and report it in the event loop's next round.

import { checkFunction } from "../internal/checks.ts";
import { abortError } from "../internal/errors.ts";

export interface Signal {
  aborted: boolean;
  reason: unknown;
}

/** Work that has to wait gives a promise, and has no synchronous form. */
export type Work<T = void> = (() => T) & { signal?: Signal };

type Operation<Values extends unknown[], T> = (...values: Values) => Work<T>;

/** Lets a signal call off the work, in the asynchronous forms. */
export function abortable<T>(signal: Signal | undefined, work: Work<T>): Work<T> {
  return signal ? Object.assign(work, { signal }) : work;
}

export function checkNotAborted(signal: Signal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}

function perform(work: Work<unknown>, succeed: (result: any) => void, fail: (error: unknown) => void): void {
  const report = (result: unknown): void => $Platform.later(() => succeed(result));
  const reportFailure = (error: unknown): void => $Platform.later(() => fail(error));
  const start = (): void => {
    try {
      checkNotAborted(work.signal);
      const result = work();
      if (result instanceof Promise) result.then(report, reportFailure);
      else report(result);
    } catch (error) {
      reportFailure(error);
    }
  };
  // Work that can be called off waits for a round, since programs abort just after they have asked for it.
  if (work.signal) $Platform.later(start);
  else start();
}

function named<Made extends object>(made: Made, name: string, length: number): Made {
  return Object.defineProperties(made, { name: { value: name }, length: { value: length } });
}

export function synchronous<Values extends unknown[], T>(operation: Operation<Values, T>): (...values: Values) => T {
  return named((...values: Values) => operation(...values)(), `${operation.name}Sync`, operation.length);
}

/**
 * If there are `fields`, the work gives an object, and the callback gets those of its fields in turn.
 * `role` is what an error calls the callback.
 */
export function withCallback(operation: Operation<any[], unknown>, fields?: string[], role = "cb"): Callback {
  function call(...values: unknown[]): void {
    const place = values.findLastIndex((value) => typeof value === "function");
    const work = operation(...(place < 0 ? values : values.slice(0, place)));
    const callback = checkFunction(values.at(place), role);
    const succeed = (result: any): unknown => {
      if (fields) return callback(null, ...fields.map((field) => result[field]));
      return result === undefined ? callback(null) : callback(null, result);
    };
    perform(work, succeed, callback);
  }
  if (fields) Object.defineProperty(call, Symbol.for("nodejs.util.promisify.results"), { value: fields });
  return named(call, operation.name, operation.length + 1);
}

export function promiseOf<T>(prepare: () => Work<T>): Promise<Awaited<T>> {
  return new Promise((resolve, reject) => perform(prepare(), resolve, reject));
}

export function withPromise<Values extends unknown[], T>(
  operation: Operation<Values, T>,
): (...values: Values) => Promise<Awaited<T>> {
  return named((...values: Values) => promiseOf(() => operation(...values)), operation.name, operation.length);
}
