// From a readable stream to an asynchronous iterator, and back.

import { coded } from "../internal/errors.ts";
import { invalidState } from "./arguments.ts";
import { DefaultController } from "./core/controller.ts";
import { DefaultLock, type ReadableCore, type ReadResult } from "./core/readable.ts";

/** https://streams.spec.whatwg.org/#rs-asynciterator */
export class StreamIterator {
  readonly #lock: DefaultLock;
  readonly #cancels: boolean;
  /** How many calls have not settled. Each waits for the one before it. */
  #pending = 0;
  #last: Promise<ReadResult> | undefined;

  constructor(stream: ReadableCore, cancels: boolean) {
    this.#lock = new DefaultLock(stream);
    this.#cancels = cancels;
  }

  next(): Promise<ReadResult> {
    return this.#inTurn(() => this.#read());
  }

  return(value?: unknown): Promise<ReadResult> {
    return this.#inTurn(() => this.#stop(value));
  }

  #inTurn(step: () => Promise<ReadResult>): Promise<ReadResult> {
    const outcome = this.#pending++ === 0 ? step() : this.#last!.then(step, step);
    return (this.#last = outcome.then(this.#onResult, this.#onFailure));
  }

  readonly #onResult = (result: ReadResult): ReadResult => {
    this.#pending--;
    if (result.done) this.#lock.release();
    return result;
  };

  readonly #onFailure = (error: unknown): never => {
    this.#pending--;
    this.#lock.release();
    throw error;
  };

  #read(): Promise<ReadResult> {
    return this.#lock.stream ? this.#lock.next() : Promise.resolve({ value: undefined, done: true });
  }

  async #stop(value: unknown): Promise<ReadResult> {
    const cancelled = this.#cancels && this.#lock.stream?.cancel(value);
    this.#lock.release();
    await cancelled;
    return { value, done: true };
  }
}

const generators = Object.getPrototypeOf(async function* (): AsyncGenerator<never> {}).prototype;
Object.setPrototypeOf(StreamIterator.prototype, Object.getPrototypeOf(generators));
Reflect.deleteProperty(StreamIterator.prototype, "constructor");
Object.defineProperties(StreamIterator.prototype, {
  next: { enumerable: true },
  return: { enumerable: true },
  [Symbol.toStringTag]: { value: "ReadableStream AsyncIterator", configurable: true },
});

function checkResult(result: any, what: string): any {
  if (Object(result) !== result) throw invalidState(what);
  return result;
}

/** https://streams.spec.whatwg.org/#readable-stream-from-iterable */
export function streamOfIterable(iterable: any): ReadableCore {
  const openAsync = iterable?.[Symbol.asyncIterator];
  const isAsync = openAsync !== undefined && openAsync !== null;
  const open = openAsync ?? iterable?.[Symbol.iterator];
  if (typeof open !== "function") {
    throw coded(TypeError, "ERR_ARG_NOT_ITERABLE", `${$Platform.inspect(iterable, {})} must be iterable`);
  }
  const iterator = checkResult(open.call(iterable), "The iterator method must return an object");
  const { next } = iterator;
  const resultOf = (name: string, result: unknown): any =>
    checkResult(result, `The promise returned by the iterator.${name}() method must fulfill with an object`);
  const pull = async (): Promise<void> => {
    const result = resultOf("next", await next.call(iterator));
    if (result.done) controller.close();
    else controller.enqueue(isAsync ? result.value : await result.value);
  };
  const cancel = async (reason: unknown): Promise<void> => {
    const stop = iterator.return;
    if (stop !== undefined && stop !== null) resultOf("return", await stop.call(iterator, reason));
  };
  const controller = new DefaultController({ pull, cancel }, 0);
  return controller.start().stream;
}
