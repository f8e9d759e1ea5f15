// `process` as an emitter: of signals, of warnings, and of the exceptions that nothing has caught.

import { type Emitter, EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { checkFunction } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { signals } from "../internal/signals.ts";

const prototype: object = Object.create(EventEmitter.prototype);
hide(
  prototype,
  "constructor",
  Object.assign(function process(): void {}, { prototype }),
);

export const emitter: Emitter = Object.setPrototypeOf(process, prototype);
initializeEmitter(emitter);

const isUnheard = (name: string): boolean => name in signals && emitter.listenerCount(name) === 0;

emitter.on("newListener", (name) => {
  if (isUnheard(name)) $System.onSignal(signals[name], () => emitter.emit(name, name, signals[name]));
});
emitter.on("removeListener", (name) => {
  if (isUnheard(name)) $System.onSignal(signals[name], undefined);
});
emitter.on("warning", function onWarning(warning: unknown): void {
  if (warning instanceof Error) $Platform.printWarning(warning);
});

/** What takes the place of the listeners of `uncaughtException`. */
let capture: Callback | null = null;
/** Functions that are asked before those listeners, the latest first. One takes an exception by giving `true`. */
const claimants: Callback[] = [];

$Platform.provide("uncaught", (error: unknown, origin: string): boolean => {
  emitter.emit("uncaughtExceptionMonitor", error, origin);
  if (!capture) {
    return claimants.some((claim) => claim(error) === true) || emitter.emit("uncaughtException", error, origin);
  }
  capture(error);
  return true;
});

export function setUncaughtExceptionCaptureCallback(callback: Callback | null): void {
  if (callback !== null && typeof callback !== "function") throw wrongType("fn", "of type function or null", callback);
  if (callback && capture) {
    const message = "`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active";
    throw coded(Error, "ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET", message);
  }
  capture = callback;
}

export function addUncaughtExceptionCaptureCallback(callback: Callback): void {
  claimants.unshift(checkFunction(callback, "fn"));
}

export const hasUncaughtExceptionCaptureCallback = (): boolean => capture !== null;
