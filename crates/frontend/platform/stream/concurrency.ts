// Calls a function on the values of an async iterable, several at a time, and gives the results in order.

import { checkFunction, checkInteger, checkObject, checkSignal } from "../internal/checks.ts";
import { abortError } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import { AbortSignal } from "../web/abort.ts";

export interface OperatorOptions {
  signal?: AbortSignal;
  /** How many calls may be under way at once. */
  concurrency?: number;
  /** How many results may wait for the consumer, besides those calls. */
  highWaterMark?: number;
}

/** The result that stands for no value. */
export const SKIP: unique symbol = Symbol("skip");

export function checkOperatorOptions(options: unknown): OperatorOptions {
  const checked: OperatorOptions = checkObject(options ?? {}, "options");
  checkSignal(checked.signal ?? undefined, "options.signal");
  return checked;
}

/** Lets one task sleep until another has changed what it waits for. */
class Alarm {
  #wake: (() => void) | undefined;

  wait(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  ring(): void {
    this.#wake?.();
    this.#wake = undefined;
  }
}

/** A feeder starts calls ahead of the consumer, as far as the limits allow, and queues the promises of their results. */
class Mapping {
  readonly #change: Callback;
  readonly #concurrency: number;
  readonly #capacity: number;
  readonly #signal: AbortSignal;
  readonly #results = new Queue<Promise<unknown>>();
  readonly #feeder = new Alarm();
  readonly #consumer = new Alarm();
  #running = 0;
  /** Whether no further call may start. */
  #isStopped = false;
  #isFed = false;

  constructor(change: Callback, { signal, concurrency, highWaterMark }: OperatorOptions) {
    this.#change = change;
    this.#concurrency = checkInteger(Math.floor(concurrency ?? 1), "options.concurrency", 1);
    const waiting = checkInteger(Math.floor(highWaterMark ?? this.#concurrency - 1), "options.highWaterMark");
    this.#capacity = this.#concurrency + waiting;
    this.#signal = AbortSignal.any(signal ? [signal] : []);
  }

  #hasRoom(): boolean {
    return this.#running < this.#concurrency && this.#results.size < this.#capacity;
  }

  #wakeFeeder(): void {
    if (!this.#isStopped && this.#hasRoom()) this.#feeder.ring();
  }

  #enqueue(result: Promise<unknown>): void {
    this.#running++;
    result.then(
      () => {
        this.#running--;
        this.#wakeFeeder();
      },
      () => {
        this.#isStopped = true;
      },
    );
    this.#results.push(result);
    this.#consumer.ring();
  }

  async #feed(source: AsyncIterable<unknown>): Promise<void> {
    const options = { signal: this.#signal };
    try {
      for await (const value of source) {
        if (this.#isStopped) return;
        if (this.#signal.aborted) throw abortError();
        try {
          this.#enqueue(Promise.resolve(this.#change(value, options)));
        } catch (error) {
          this.#enqueue(Promise.reject(error));
        }
        if (!this.#isStopped && !this.#hasRoom()) await this.#feeder.wait();
      }
    } catch (error) {
      this.#enqueue(Promise.reject(error));
    } finally {
      this.#isFed = true;
      this.#consumer.ring();
    }
  }

  async *results(source: AsyncIterable<unknown>): AsyncGenerator<unknown> {
    this.#feed(source);
    try {
      while (this.#results.size > 0 || !this.#isFed) {
        if (this.#results.size === 0) {
          await this.#consumer.wait();
          continue;
        }
        const result = await this.#results.first;
        if (this.#signal.aborted) throw abortError();
        if (result !== SKIP) yield result;
        this.#results.shift();
        this.#wakeFeeder();
      }
    } finally {
      this.#isStopped = true;
      this.#feeder.ring();
    }
  }
}

export function mapConcurrently(
  source: AsyncIterable<unknown>,
  change: Callback,
  options?: unknown,
): AsyncGenerator<any> {
  return new Mapping(checkFunction(change, "fn"), checkOperatorOptions(options)).results(source);
}
