// A readable stream as an async iterator.

import { Queue } from "../internal/queue.ts";
import { destroy } from "./abort.ts";
import type { StreamLike } from "./base.ts";
import { Readable, type Reader } from "./core/readable.ts";
import { bothErrors } from "./errors.ts";
import { finished } from "./finished.ts";

type Result = IteratorResult<any, unknown>;

/** A call of the iterator that waits its turn. One with `leave` is a `return` or a `throw`. */
interface Request extends PromiseWithResolvers<Result> {
  leave?: () => Result;
}

const ASYNC_ITERATOR: object = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

class Iteration {
  readonly #stream: StreamLike;
  readonly #destroysOnReturn: boolean;
  readonly #requests = new Queue<Request>();
  #phase: "unstarted" | "running" | "over" = "unstarted";
  /** It is `undefined` while the stream goes on, and `null` if it has ended well. */
  #outcome: unknown;
  /** Whether the first request has found nothing, and waits for an event. */
  #isAsleep = false;
  #stopWatching: (() => void) | undefined;

  constructor(stream: Reader, destroysOnReturn: boolean) {
    this.#stream = stream;
    this.#destroysOnReturn = destroysOnReturn;
  }

  request(leave?: () => Result): Promise<Result> {
    const request: Request = Promise.withResolvers();
    request.leave = leave;
    this.#requests.push(request);
    if (this.#requests.size === 1) this.#serve();
    return request.promise;
  }

  /** Answers requests in order, until one has to wait. */
  #serve(): void {
    while (this.#requests.size > 0) {
      const { resolve, reject, leave } = this.#requests.first;
      try {
        if (leave) this.#stop(undefined);
        const result = leave ? leave() : this.#step();
        if (!result) return;
        if (typeof result.value?.then === "function") return this.#serveWhenSettled(result);
        resolve(result);
      } catch (error) {
        this.#stop(error);
        reject(error);
      }
      this.#requests.shift();
    }
  }

  /** A promise among the chunks is awaited, as it would be by an async generator. */
  #serveWhenSettled({ value, done }: Result): void {
    const { resolve, reject } = this.#requests.first;
    const answer = (settle: () => void): void => {
      settle();
      this.#requests.shift();
      this.#serve();
    };
    Promise.resolve(value).then(
      (value) => answer(() => resolve({ value, done } as Result)),
      (error) => {
        this.#stop(error);
        answer(() => reject(error));
      },
    );
  }

  /** The next result, if there is one yet. */
  #step(): Result | undefined {
    if (this.#phase === "unstarted") this.#start();
    if (this.#phase === "running") {
      const value = this.#stream.destroyed ? null : this.#stream.read();
      if (value !== null) return { value, done: false };
      if (this.#outcome) throw this.#outcome;
      this.#isAsleep = this.#outcome === undefined;
      if (this.#isAsleep) return undefined;
      this.#stop(null);
    }
    return { value: undefined, done: true };
  }

  #start(): void {
    this.#phase = "running";
    this.#stream.on("readable", this.#wake);
    this.#stopWatching = finished(this.#stream, { writable: false }, (error) => {
      this.#outcome = error ? bothErrors(error, this.#outcome) : null;
      this.#wake();
    });
  }

  readonly #wake = (): void => {
    if (!this.#isAsleep) return;
    this.#isAsleep = false;
    queueMicrotask(() => this.#serve());
  };

  /** `outcome` is as the field is, so it is `undefined` if the consumer leaves early. */
  #stop(outcome: unknown): void {
    const isRunning = this.#phase === "running";
    this.#phase = "over";
    if (!isRunning) return;
    if (outcome === undefined) outcome = this.#outcome;
    const isAllowed = outcome === undefined || this.#stream._readableState?.autoDestroy;
    if (isAllowed && (outcome || this.#destroysOnReturn)) {
      destroy(this.#stream, null);
    } else {
      this.#stream.off("readable", this.#wake);
      this.#stopWatching!();
    }
  }
}

export function iterate(source: StreamLike, options?: { destroyOnReturn?: boolean }): AsyncIterableIterator<any> {
  const stream = typeof source.read === "function" ? source : wrapOld(source, { objectMode: true });
  const iteration = new Iteration(stream, options?.destroyOnReturn !== false);
  return Object.assign(Object.create(ASYNC_ITERATOR), {
    next: () => iteration.request(),
    return: (value: unknown) => iteration.request(() => ({ value, done: true })),
    throw: (error: unknown) =>
      iteration.request(() => {
        throw error;
      }),
    stream,
  });
}

/** A readable stream of the data of one of the oldest kind, which is destroyed with it. */
export function wrapOld(old: StreamLike, options?: object): Reader {
  const stream = new Readable({
    objectMode: old.readableObjectMode ?? old.objectMode ?? true,
    ...options,
    destroy(error: unknown, done: Callback) {
      destroy(old, error);
      done(error);
    },
  });
  return stream.wrap(old);
}
