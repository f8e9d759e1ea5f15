// `util.debounce` and `util.throttle`: functions that put off their calls, and give promises of the results.

import { addAbortListener } from "../events/abort.ts";
import {
  checkBoolean,
  checkFunction,
  checkInt32,
  checkInteger,
  checkObject,
  checkOneOf,
  checkSignal,
} from "../internal/checks.ts";
import { abortError, coded } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import type { AbortSignal } from "../web/abort.ts";
import { markPromiseAsHandled } from "./promises.ts";

/** A call that has been asked for. */
interface Request extends PromiseWithResolvers<unknown> {
  run(): unknown;
}

/** Decides when the requests of one function run. */
abstract class Pacer {
  protected readonly waiting = new Queue<Request>();
  #latest: Request | undefined;
  #timer: Timer | undefined;
  #isReferenced = true;

  abstract accept(request: Request): void;

  get pending(): Promise<unknown> | null {
    return this.waiting.size > 0 ? this.#latest!.promise : null;
  }

  get pendingCount(): number {
    return this.waiting.size;
  }

  protected get isTiming(): boolean {
    return this.#timer !== undefined;
  }

  protected enqueue(request: Request): void {
    this.waiting.push((this.#latest = request));
  }

  protected startTimer(delay: number, callback: () => void): void {
    this.stopTimer();
    this.#timer = $setTimeout(() => {
      this.#timer = undefined;
      callback();
    }, delay);
    this.setReferenced(this.#isReferenced);
  }

  protected stopTimer(): void {
    $clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  setReferenced(isReferenced: boolean): void {
    this.#isReferenced = isReferenced;
    if (isReferenced) this.#timer?.ref();
    else this.#timer?.unref();
  }

  cancel(reason: unknown): void {
    this.stopTimer();
    for (const request of this.waiting.takeAll())
      request.reject(abortError(reason === undefined ? reason : { reason }));
  }
}

/** Runs the last of a burst of calls once there has been a pause, and gives its result to them all. */
class Debouncer extends Pacer {
  readonly #leading: boolean;
  readonly #rejectsOnCancel: boolean;

  constructor(
    readonly wait: number,
    { leading = false, rejectOnCancel = false }: Record<string, unknown>,
  ) {
    super();
    this.#leading = checkBoolean(leading, "options.leading");
    this.#rejectsOnCancel = checkBoolean(rejectOnCancel, "options.rejectOnCancel");
  }

  accept(request: Request): void {
    const runsAtOnce = this.#leading && !this.isTiming;
    for (const earlier of this.#rejectsOnCancel ? this.waiting.takeAll() : []) {
      earlier.reject(Object.assign(abortError(), { message: "The debounced call was superseded" }));
    }
    this.startTimer(this.wait, () => this.flush());
    if (runsAtOnce) request.resolve(Promise.try(request.run));
    else this.enqueue(request);
  }

  flush(): void {
    this.stopTimer();
    const requests = this.waiting.takeAll();
    const result = requests.length > 0 && Promise.try(requests.at(-1)!.run);
    for (const request of requests) request.resolve(result);
  }
}

/** Starts at most some number of calls in each interval, and keeps the others in line. */
class Throttler extends Pacer {
  readonly #concurrency: number;
  readonly #mostWaiting: number;
  /** Whether the limit holds for every span of the interval's length, and not just from one interval to the next. */
  readonly #slides: boolean;
  /** When each call that still counts against the limit was started. */
  readonly #starts = new Queue<number>();
  activeCount = 0;

  constructor(
    readonly limit: number,
    readonly interval: number,
    { concurrency = Infinity, maxPending = Infinity, overflow = "queue", strict = false }: Record<string, unknown>,
  ) {
    super();
    this.#concurrency = concurrency === Infinity ? concurrency : checkInteger(concurrency, "options.concurrency", 1);
    const mostWaiting = maxPending === Infinity ? maxPending : checkInteger(maxPending, "options.maxPending");
    this.#mostWaiting = checkOneOf(overflow, "options.overflow", ["queue", "drop"]) === "drop" ? 0 : mostWaiting;
    this.#slides = checkBoolean(strict, "options.strict");
  }

  /** How long it is until the limit allows another call. */
  #delay(): number {
    const now = performance.now();
    while (this.#starts.size > 0 && this.#starts.first + this.interval <= now) {
      if (this.#slides) this.#starts.shift();
      else this.#starts.takeAll();
    }
    return this.#starts.size < this.limit ? 0 : this.#starts.first + this.interval - now;
  }

  hasImmediateCapacity(): boolean {
    return this.waiting.size === 0 && this.activeCount < this.#concurrency && this.#delay() === 0;
  }

  accept(request: Request): void {
    if (this.hasImmediateCapacity()) return this.#start(request);
    if (this.waiting.size < this.#mostWaiting) {
      this.enqueue(request);
      if (!this.isTiming) this.#advance();
    } else {
      markPromiseAsHandled(request.promise);
      request.reject(coded(Error, "ERR_THROTTLED", "The call was dropped by the throttled function"));
    }
  }

  #advance(): void {
    while (this.waiting.size > 0 && this.activeCount < this.#concurrency) {
      const delay = this.#delay();
      if (delay > 0) return this.startTimer(Math.ceil(delay), () => this.#advance());
      this.#start(this.waiting.shift());
    }
  }

  #start(request: Request): void {
    this.#starts.push(performance.now());
    this.activeCount++;
    const finish = (): void => {
      this.activeCount--;
      this.#advance();
    };
    request.resolve(Promise.try(request.run).finally(finish));
  }

  override cancel(reason: unknown): void {
    this.#starts.takeAll();
    super.cancel(reason);
  }
}

/** The function that hands its calls to a pacer. `members` are what it has besides those that all such functions have. */
function paced(original: Callback, pacer: Pacer, given: AbortSignal | undefined, members: object): Callback {
  const signal = checkSignal(given, "options.signal");
  if (signal?.aborted) throw abortError(signal);
  if (signal) addAbortListener(signal, () => pacer.cancel(signal.reason));
  function request(...values: unknown[]): Promise<unknown> {
    if (signal?.aborted) return Promise.reject(abortError(signal));
    const made = { ...Promise.withResolvers(), run: () => Reflect.apply(original, request, values) };
    pacer.accept(made);
    return made.promise;
  }
  const setReferenced = (isReferenced: boolean): Callback => {
    pacer.setReferenced(isReferenced);
    return request;
  };
  Object.assign(request, {
    cancel: (reason?: unknown): void => pacer.cancel(reason),
    ref: (): Callback => setReferenced(true),
    unref: (): Callback => setReferenced(false),
  });
  return Object.defineProperties(request, {
    ...Object.getOwnPropertyDescriptors(members),
    name: { value: original.name },
    length: { value: original.length },
    pending: { get: () => pacer.pending },
    pendingCount: { get: () => pacer.pendingCount },
  });
}

export function debounce(original: Callback, wait: number, given: object = {}): Callback {
  checkFunction(original, "fn");
  const options = checkObject(given, "options");
  const debouncer = new Debouncer(checkInt32(wait, "wait", 0), options);
  return paced(original, debouncer, options.signal, { flush: (): void => debouncer.flush() });
}

export function throttle(original: Callback, limit: number, interval: number, given: object = {}): Callback {
  checkFunction(original, "fn");
  const options = checkObject(given, "options");
  const throttler = new Throttler(checkInteger(limit, "limit", 1), checkInt32(interval, "interval", 0), options);
  return paced(original, throttler, options.signal, {
    hasImmediateCapacity: (): boolean => throttler.hasImmediateCapacity(),
    get activeCount(): number {
      return throttler.activeCount;
    },
  });
}
