// Listening for an `AbortSignal`, in a way that the signal's other listeners cannot prevent.

import { checkFunction } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";

/** An option of `addEventListener`: the listener is called even after `stopImmediatePropagation`. */
export const INSISTS: unique symbol = Symbol("insists");

export function addAbortListener(signal: AbortSignal, listener: Callback): Disposable {
  if (typeof signal !== "object" || signal === null || !("aborted" in signal)) {
    throw wrongType("signal", "an instance of AbortSignal", signal);
  }
  checkFunction(listener, "listener");
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener("abort", listener, { once: true, [INSISTS]: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}
