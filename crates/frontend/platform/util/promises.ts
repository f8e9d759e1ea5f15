// The functions of `node:util` that make or mark promises.

import { addAbortListener } from "../events/abort.ts";
import { checkSignal } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";

export function markPromiseAsHandled(promise: Promise<unknown>): void {
  if ($Platform.classOf(promise) !== "Promise") throw wrongType("promise", "an instance of Promise", promise);
  Promise.prototype.then.call(promise, undefined, () => {});
}

/** Waits for a signal. The promise stays pending if the resource has been collected by then. */
export async function aborted(signal: AbortSignal, resource: object): Promise<unknown> {
  if (checkSignal(signal, "signal") === undefined) throw wrongType("signal", "an instance of AbortSignal", signal);
  if (Object(resource) !== resource) throw wrongType("resource", "of type object", resource);
  return signal.aborted ? undefined : abortion(signal, new WeakRef(resource));
}

function abortion(signal: AbortSignal, resource: WeakRef<object>): Promise<unknown> {
  return new Promise((resolve) => {
    addAbortListener(signal, (event: unknown) => resource.deref() && resolve(event));
  });
}
