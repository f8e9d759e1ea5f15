// Work on files, written once and run in either of two ways: blocking, or on the pool while the event loop goes on.
//
// Work is a generator that yields a step wherever it has to wait, and is resumed with that step's result or its failure.

import { abortError } from "../internal/errors.ts";

export interface Signal {
  aborted: boolean;
  reason: unknown;
}

/** With no callback it blocks and gives its result. With one it returns at once, and reports in a later task. */
type Step = (report: ((error: unknown, result?: unknown) => void) | undefined) => unknown;

export type Work<T = void> = Generator<Step, T, any> & { signal?: Signal };

/** One call of `$Files`. */
export function* system<Values extends unknown[], T>(call: (...values: Values) => T, ...values: Values): Work<T> {
  return yield (report) => call.apply(report, values);
}

export function* pause(milliseconds: number): Work {
  yield (report) => (report ? $setTimeout(report, milliseconds) : $Files.sleep(milliseconds));
}

/** Work that uses this has no synchronous form. */
export function* awaiting<T>(value: T): Work<Awaited<T>> {
  const [outcome]: PromiseSettledResult<Awaited<T>>[] = yield (report) =>
    Promise.allSettled([value]).then((outcomes) => $Platform.later(() => report!(null, outcomes)));
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** The same work, with its result changed. */
export function* giving<T, Changed>(work: Work<T>, change: (result: T) => Changed): Work<Changed> {
  return change(yield* work);
}

/** Work that has nothing to wait for. */
// biome-ignore lint/correctness/useYield: it takes no step
export function* instant<T>(compute: () => T): Work<T> {
  return compute();
}

/** Lets a signal call off the work in its asynchronous forms. Once it has started, only its result is withheld. */
export function abortable<T>(signal: Signal | undefined, work: Work<T>): Work<T> {
  return signal ? Object.assign(work, { signal }) : work;
}

export function checkNotAborted(signal: Signal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}

/** Does some work before it returns. */
export function now<T>(work: Work<T>): T {
  let state = work.next();
  while (!state.done) {
    let result: unknown;
    try {
      result = state.value(undefined);
    } catch (error) {
      state = work.throw(error);
      continue;
    }
    state = work.next(result);
  }
  return state.value;
}

/** Starts some work. Neither callback is called before this has returned. */
export function later<T>(work: Work<T>, succeed: (result: T) => void, fail: (error: unknown) => void): void {
  const { signal } = work;
  let isStarting = true;
  const conclude = (callback: (outcome: any) => void, outcome: unknown): void =>
    isStarting ? $Platform.later(() => callback(outcome)) : callback(outcome);
  const resume = (failure?: unknown, result?: unknown): void => {
    let state: IteratorResult<Step, T>;
    try {
      state = failure ? work.throw(failure) : work.next(result);
    } catch (error) {
      return conclude(fail, error);
    }
    if (state.done) return signal?.aborted ? conclude(fail, abortError(signal)) : conclude(succeed, state.value);
    try {
      state.value(resume);
    } catch (error) {
      resume(error);
    }
  };
  // Work that can be called off waits for a round, since programs abort just after they have asked for it.
  if (signal) $Platform.later(() => resume(signal.aborted && abortError(signal)));
  else resume();
  isStarting = false;
}
