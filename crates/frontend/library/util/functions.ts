// Functions that make functions of others.

import { hide } from "../internal/classes.ts";
import { checkFunction } from "../internal/checks.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import * as timers from "../timers/promises.ts";

const CUSTOM = Symbol.for("nodejs.util.promisify.custom");
/** Names the results of a function that has several. */
const RESULTS = Symbol.for("nodejs.util.promisify.results");

hide(setTimeout, CUSTOM, timers.setTimeout);
hide(setImmediate, CUSTOM, timers.setImmediate);

export const promisify = Object.assign(
  function promisify(original: Callback & { [CUSTOM]?: Callback; [RESULTS]?: string[] }): Callback {
    const names = (checkFunction(original, "original") as typeof original)[RESULTS];
    function promising(this: unknown, ...values: unknown[]): Promise<unknown> {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (error: unknown, ...results: unknown[]) => {
          if (error) reject(error);
          else resolve(names ? Object.fromEntries(names.map((name, at) => [name, results[at]])) : results[0]);
        });
      });
    }
    const made =
      original[CUSTOM] ?? Object.defineProperties(promising, Object.getOwnPropertyDescriptors<object>(original));
    hide(made, CUSTOM, made);
    return made;
  },
  { custom: CUSTOM },
);

export function callbackify(original: (...values: unknown[]) => Promise<unknown>): Callback {
  checkFunction(original, "original");
  return function (this: unknown, ...values: unknown[]): void {
    const callback = checkFunction(values.pop(), "last argument").bind(this);
    const falsy = (reason: unknown): Error =>
      Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    original.apply(this, values).then(
      (result) => process.nextTick(callback, null, result),
      (reason) => process.nextTick(callback, reason || falsy(reason)),
    );
  };
}

export function deprecate(original: Callback, message: string, code?: string): Callback {
  let hasWarned = false;
  function deprecated(this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned) emitWarning(message, "DeprecationWarning", code);
    hasWarned = true;
    return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
  }
  deprecated.prototype = original.prototype;
  return Object.setPrototypeOf(deprecated, original);
}

export function inherits(Child: Callback, Parent: Callback): void {
  checkFunction(Child, "ctor");
  if (!checkFunction(Parent, "superCtor").prototype)
    throw wrongType("superCtor.prototype", "of type object", Parent.prototype);
  hide(Child, "super_", Parent);
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

export function debuglog(section: string): Callback {
  const patterns = (process.env.NODE_DEBUG ?? "")
    .split(",")
    .map((name) => name.trim().split("*").map(RegExp.escape).join(".*"));
  const enabled = new RegExp(`^(${patterns.join("|")})$`, "i").test(section);
  const log = (...values: unknown[]): unknown =>
    enabled && console.error("%s %d: %s", section.toUpperCase(), process.pid, $Library.format({}, ...values));
  return Object.assign(log, { enabled });
}
