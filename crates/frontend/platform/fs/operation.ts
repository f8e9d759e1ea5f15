// One operation in its three forms: synchronous, with a callback, and with a promise.
//
// An operation is a function that checks its arguments and gives the work that they ask for. So a bad argument is
// refused before anything is touched, and is told apart from a failure of the work, which goes to a callback.

import { checkFunction } from "../internal/checks.ts";
import { later, now, type Work } from "./work.ts";

type Operation<Values extends unknown[], T> = (...values: Values) => Work<T>;

function named<Made extends object>(made: Made, name: string, length: number): Made {
  return Object.defineProperties(made, { name: { value: name }, length: { value: length } });
}

export function synchronous<Values extends unknown[], T>(operation: Operation<Values, T>): (...values: Values) => T {
  return named((...values: Values) => now(operation(...values)), `${operation.name}Sync`, operation.length);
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
    later(work, succeed, callback);
  }
  if (fields) Object.defineProperty(call, Symbol.for("nodejs.util.promisify.results"), { value: fields });
  return named(call, operation.name, operation.length + 1);
}

export function promiseOf<T>(prepare: () => Work<T>): Promise<T> {
  return new Promise((resolve, reject) => later(prepare(), resolve, reject));
}

export function withPromise<Values extends unknown[], T>(
  operation: Operation<Values, T>,
): (...values: Values) => Promise<T> {
  return named((...values: Values) => promiseOf(() => operation(...values)), operation.name, operation.length);
}
