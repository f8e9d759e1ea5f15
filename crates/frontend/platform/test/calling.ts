// How the function of a test or of a hook is called, and how long it may take.

import { addAbortListener } from "../events/abort.ts";
import { checkNumber, checkSignal } from "../internal/checks.ts";
import type { AbortSignal } from "../web/abort.ts";
import { type Failure, failure } from "./failure.ts";

export interface Limits {
  timeout?: number | null;
  signal?: AbortSignal;
}

export function checkLimits<Options extends Limits>(options: Options): Options {
  const { timeout, signal } = options;
  checkSignal(signal, "options.signal");
  if (timeout !== undefined && timeout !== null && timeout !== Infinity) {
    checkNumber(timeout, "options.timeout", 0, 2 ** 31 - 1);
  }
  return options;
}

/** Calls `stop` when a limit is reached. The result ends the watch. */
export function enforce({ timeout, signal }: Limits, stop: (reason: Failure) => void): () => void {
  const expire = (): void => stop(failure(`test timed out after ${timeout}ms`, "testTimeoutFailure"));
  const timer = (timeout ?? Infinity) === Infinity ? undefined : $setTimeout(expire, timeout!);
  const listener = signal && addAbortListener(signal, () => stop(failure(signal.reason, "testAborted")));
  return () => {
    $clearTimeout(timer);
    listener?.[Symbol.dispose]();
  };
}

/** A function that takes a second argument is given a callback, and ends by calling that. */
export async function callBody(body: Callback, context: object): Promise<unknown> {
  if (body.length !== 2) return await body.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let calls = 0;
  const done = (error: unknown): void => {
    if (++calls === 2) throw failure("callback invoked multiple times", "multipleCallbackInvocations");
    if (error) reject(error);
    else resolve();
  };
  if (!(body.call(context, context, done) instanceof Promise)) return await promise;
  throw failure("passed a callback but also returned a Promise", "callbackAndPromisePresent");
}

export interface Hook extends Limits {
  body: Callback;
}

export type HookKind = "before" | "after" | "beforeEach" | "afterEach";

/** Runs hooks in turn, until one fails. */
export async function runHooks(hooks: Hook[], context: object): Promise<void> {
  for (const hook of hooks) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const release = enforce(hook, (reason) => reject(reason.cause));
    callBody(hook.body, context).then(resolve, reject);
    try {
      await promise;
    } catch (error) {
      throw failure(error, "hookFailed");
    } finally {
      release();
    }
  }
}
