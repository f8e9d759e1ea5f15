// Work on files, written once and run in either of two ways: blocking, or on the pool while the event loop goes on.
//
// Work is a generator that yields a step wherever it has to wait, and is resumed with that step's result or its failure.
// A generator costs as much as a quick system call does, so the simplest kinds of work can also run without one.

import { abortError } from "../internal/errors.ts";

export interface Signal {
  aborted: boolean;
  reason: unknown;
}

/** With no callback it blocks and gives its result. With one it returns at once, and reports in a later task. */
type Step = (report: ((error: unknown, result?: unknown) => void) | undefined) => unknown;

export type Steps<T> = Generator<Step, T, any>;

export interface Work<T = void> {
  [Symbol.iterator](): Steps<T>;
  /** A shortcut that does the same as its steps, blocking. */
  directly?(): T;
  signal?: Signal;
}

class SystemCall<Values extends unknown[], T> implements Work<T> {
  readonly #call: (...values: Values) => T;
  readonly #values: Values;

  constructor(call: (...values: Values) => T, values: Values) {
    this.#call = call;
    this.#values = values;
  }

  *[Symbol.iterator](): Steps<T> {
    return yield (report) => this.#call.apply(report, this.#values);
  }

  directly(): T {
    return this.#call.apply(undefined, this.#values);
  }
}

/** One call of `$Files`. */
export function system<Values extends unknown[], T>(call: (...values: Values) => T, ...values: Values): Work<T> {
  return new SystemCall(call, values);
}

class Conversion<T, Changed> implements Work<Changed> {
  readonly #work: Work<T>;
  readonly #change: (result: T) => Changed;
  readonly #recover: ((error: unknown) => Changed) | undefined;

  constructor(work: Work<T>, change: (result: T) => Changed, recover: ((error: unknown) => Changed) | undefined) {
    this.#work = work;
    this.#change = change;
    this.#recover = recover;
  }

  *[Symbol.iterator](): Steps<Changed> {
    try {
      return this.#change(yield* this.#work);
    } catch (error) {
      if (!this.#recover) throw error;
      return this.#recover(error);
    }
  }

  directly(): Changed {
    try {
      return this.#change(now(this.#work));
    } catch (error) {
      if (!this.#recover) throw error;
      return this.#recover(error);
    }
  }
}

/** The same work, with its result changed. `recover` may give a result in place of a failure. */
export function giving<T, Changed>(
  work: Work<T>,
  change: (result: T) => Changed,
  recover?: (error: unknown) => Changed,
): Work<Changed> {
  return new Conversion(work, change, recover);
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
  return work.directly ? work.directly() : takeSteps(work[Symbol.iterator]());
}

function takeSteps<T>(steps: Steps<T>): T {
  let state = steps.next();
  while (!state.done) {
    let result: unknown;
    try {
      result = state.value(undefined);
    } catch (error) {
      state = steps.throw(error);
      continue;
    }
    state = steps.next(result);
  }
  return state.value;
}

/** Starts some work. Neither callback is called before this has returned. */
export function later<T>(work: Work<T>, succeed: (result: T) => void, fail: (error: unknown) => void): void {
  const { signal } = work;
  const steps = work[Symbol.iterator]();
  let isStarting = true;
  const conclude = (callback: (outcome: any) => void, outcome: unknown): void =>
    isStarting ? $Platform.later(() => callback(outcome)) : callback(outcome);
  const resume = (failure?: unknown, result?: unknown): void => {
    let state: IteratorResult<Step, T>;
    try {
      state = failure ? steps.throw(failure) : steps.next(result);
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
