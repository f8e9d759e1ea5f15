// Functions that make functions of others.

import { hide } from "../internal/classes.ts";
import { checkFunction, checkString } from "../internal/checks.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import * as timers from "../timers/promises.ts";

const CUSTOM = Symbol.for("nodejs.util.promisify.custom");
/** Names the results of a function that has several. */
const RESULTS = Symbol.for("nodejs.util.promisify.results");

hide(setTimeout, CUSTOM, timers.setTimeout);
hide(setImmediate, CUSTOM, timers.setImmediate);

type Promisifiable = Callback & { [CUSTOM]?: Callback; [RESULTS]?: string[] };

function promising(original: Promisifiable): Callback {
  const names = original[RESULTS];
  function promised(this: unknown, ...values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const settle = (error: unknown, ...results: unknown[]): void => {
        if (error) reject(error);
        else if (names && results.length > 1) resolve(Object.fromEntries(names.map((name, at) => [name, results[at]])));
        else resolve(results[0]);
      };
      if ($Platform.classOf(Reflect.apply(original, this, [...values, settle])) !== "Promise") return;
      const message = "Calling promisify on a function that returns a Promise is likely a mistake.";
      emitWarning(message, "DeprecationWarning", "DEP0174");
    });
  }
  Object.setPrototypeOf(promised, Object.getPrototypeOf(original));
  return Object.defineProperties(promised, Object.getOwnPropertyDescriptors<object>(original));
}

export function promisify(original: Promisifiable): Callback {
  const custom = (checkFunction(original, "original") as Promisifiable)[CUSTOM];
  const made = custom ? checkFunction(custom, "util.promisify.custom") : promising(original);
  return Object.defineProperty(made, CUSTOM, { value: made, configurable: true });
}
promisify.custom = CUSTOM;

export function callbackify(original: (...values: unknown[]) => Promise<unknown>): Callback {
  checkFunction(original, "original");
  function callbackified(this: unknown, ...values: unknown[]): void {
    const callback = checkFunction(values.pop(), "last argument").bind(this);
    const falsy = (reason: unknown): Error =>
      Object.assign(coded(Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value"), { reason });
    Reflect.apply(original, this, values).then(
      (result: unknown) => process.nextTick(callback, null, result),
      (reason: unknown) => process.nextTick(callback, reason || falsy(reason)),
    );
  }
  const members: PropertyDescriptorMap = Object.getOwnPropertyDescriptors<object>(original);
  if (typeof members.length?.value === "number") members.length.value++;
  if (typeof members.name?.value === "string") members.name.value += "Callbackified";
  return Object.defineProperties(callbackified, members);
}

/** The codes of the deprecations that have been warned of. Functions that share one warn once between them. */
const warnedCodes = new Set<string | undefined>();

export function deprecate(
  original: Callback,
  message: string,
  code?: string,
  { modifyPrototype = true } = {},
): Callback {
  if (code !== undefined) checkString(code, "code");
  let hasWarned = false;
  function deprecated(this: unknown, ...values: unknown[]): unknown {
    if (!hasWarned && !process.noDeprecation) {
      hasWarned = true;
      if (code === undefined || !warnedCodes.has(code)) emitWarning(message, "DeprecationWarning", code);
      warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(original, values, new.target) : Reflect.apply(original, this, values);
  }
  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, original);
    if (original.prototype) deprecated.prototype = original.prototype;
  }
  return Object.defineProperty(deprecated, "length", { value: original.length });
}

export function inherits(Child: Callback, Parent: Callback): void {
  if (Child === undefined || Child === null) throw wrongType("ctor", "of type function", Child);
  if (Parent === undefined || Parent === null) throw wrongType("superCtor", "of type function", Parent);
  if (Parent.prototype === undefined) throw wrongType("superCtor.prototype", "of type object", undefined);
  hide(Child, "super_", Parent);
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

/** `onFirstUse` is handed the function that does the logging. */
export function debuglog(section: string, onFirstUse?: Callback): Callback {
  const patterns = (process.env.NODE_DEBUG ?? "")
    .split(",")
    .map((name) => name.split("*").map(RegExp.escape).join(".*"));
  const enabled = new RegExp(`^(${patterns.join("|")})$`, "i").test(section);
  const log = (...values: unknown[]): void => {
    if (enabled) process.stderr.write(`${section.toUpperCase()} ${process.pid}: ${$Platform.format({}, ...values)}\n`);
  };
  const logger = (...values: unknown[]): void => {
    const callback = onFirstUse;
    onFirstUse = undefined;
    if (typeof callback === "function") callback(Object.assign(log, { enabled }));
    log(...values);
  };
  return Object.assign(logger, { enabled });
}
