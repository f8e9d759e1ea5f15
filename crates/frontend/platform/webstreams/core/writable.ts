// https://streams.spec.whatwg.org/#ws-abstract-ops: the state of a writable stream, and what drives its sink.

import { Queue } from "../../internal/queue.ts";
import { AbortController, type AbortSignal } from "../../web/abort.ts";
import { checkSize, countOne, ignore, invalidState, type Size } from "../arguments.ts";
import { Settlement } from "./settlement.ts";
import type { WriterLock } from "./writer.ts";

/** Each method may throw, or give a promise. */
export interface Sink {
  write(chunk: any): unknown;
  close(): unknown;
  abort(reason: unknown): unknown;
}

/** It takes the place of a sink that is done with, so that the stream does not keep that alive. */
const NO_SINK: Sink = { write: ignore, close: ignore, abort: ignore };

type Outcome = PromiseWithResolvers<void>;

export class WritableCore {
  readonly side = "writable";
  /** A stream is `erroring` until the sink has finished what it is doing. */
  status: "writable" | "erroring" | "errored" | "closed" = "writable";
  error: unknown;
  lock: WriterLock | undefined;
  /** It settles as the stream ends, whoever has the lock. */
  readonly ended = new Settlement();
  #sink: Sink;
  readonly #size: Size;
  readonly #highWaterMark: number;
  /** The first of these stays while the sink has it. */
  readonly #writes = new Queue<{ chunk: unknown; size: number; outcome: Outcome }>();
  #queuedSize = 0;
  /** Whether the sink is starting, writing or closing. */
  #isBusy = true;
  #closing: Outcome | undefined;
  /** An abort that comes after another error does not reach the sink. */
  #aborting: { outcome: Outcome; isLate: boolean } | undefined;
  #aborter: AbortController | undefined;

  constructor(sink: Sink, highWaterMark = 1, size: Size = countOne) {
    this.#sink = sink;
    this.#highWaterMark = highWaterMark;
    this.#size = size;
  }

  /** Lets the sink be used, once what its `start` has given is settled. */
  start(started?: unknown): this {
    new Promise((resolve) => resolve(started)).then(
      () => this.#resume(),
      (error) => this.#resumeAfter(error),
    );
    return this;
  }

  get isLocked(): boolean {
    return this.lock !== undefined;
  }

  get isClosing(): boolean {
    return this.#closing !== undefined;
  }

  get hasFailed(): boolean {
    return this.status === "erroring" || this.status === "errored";
  }

  get hasEnded(): boolean {
    return this.status === "closed" || this.status === "errored";
  }

  get hasBackpressure(): boolean {
    return this.#queuedSize >= this.#highWaterMark;
  }

  get desiredSize(): number | null {
    if (this.hasFailed) return null;
    return this.status === "closed" ? 0 : this.#highWaterMark - this.#queuedSize;
  }

  get signal(): AbortSignal {
    return (this.#aborter ??= new AbortController()).signal;
  }

  /** The size of a chunk. If that cannot be told, the stream fails. */
  measure(chunk: unknown): number {
    try {
      return this.#sink === NO_SINK ? 1 : checkSize(this.#size.call(undefined, chunk));
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  write(chunk: unknown, size: number): Promise<void> {
    if (this.status === "errored") return Promise.reject(this.error);
    if (this.isClosing || this.status === "closed") return Promise.reject(invalidState("WritableStream is closed"));
    if (this.status === "erroring") return Promise.reject(this.error);
    const outcome = Promise.withResolvers<void>();
    this.#writes.push({ chunk, size, outcome });
    this.#resize(size);
    this.#advance();
    return outcome.promise;
  }

  /** It must not be closing already. */
  close(): Promise<void> {
    if (this.hasEnded) return Promise.reject(invalidState("WritableStream is closed"));
    const { promise } = (this.#closing = Promise.withResolvers());
    if (this.status === "writable") this.lock?.ready.fulfil();
    this.#advance();
    return promise;
  }

  abort(reason: unknown): Promise<void> {
    if (!this.hasEnded) (this.#aborter ??= new AbortController()).abort(reason);
    // A listener of the signal may have ended the stream.
    if (this.hasEnded) return Promise.resolve();
    const { outcome } = (this.#aborting ??= { outcome: Promise.withResolvers(), isLate: this.status === "erroring" });
    this.fail(reason);
    return outcome.promise;
  }

  fail(error: unknown): void {
    if (this.status !== "writable") return;
    this.status = "erroring";
    this.error = error;
    this.lock?.ready.reject(() => error);
    this.#advance();
  }

  #resize(change: number): void {
    this.#queuedSize = Math.max(this.#queuedSize + change, 0);
    if (this.status !== "writable" || this.isClosing) return;
    if (this.hasBackpressure) this.lock?.ready.reset();
    else this.lock?.ready.fulfil();
  }

  #resume(): void {
    this.#isBusy = false;
    this.#advance();
  }

  #resumeAfter(error: unknown): void {
    this.fail(error);
    this.#resume();
  }

  /** Gives the sink its next piece of work. */
  #advance(): void {
    if (this.#isBusy) return;
    if (this.status === "erroring") this.#finishFailing();
    else if (this.#writes.size > 0) this.#writeFirst().then(this.#onWritten, this.#onWriteFailed);
    else if (this.#closing) this.#closeSink(this.#closing);
  }

  async #writeFirst(): Promise<unknown> {
    this.#isBusy = true;
    return this.#sink.write(this.#writes.first.chunk);
  }

  readonly #onWritten = (): void => {
    const { size, outcome } = this.#writes.shift();
    outcome.resolve();
    this.#resize(-size);
    this.#resume();
  };

  readonly #onWriteFailed = (error: unknown): void => {
    this.#writes.shift().outcome.reject(error);
    this.#resumeAfter(error);
  };

  #takeSink(): Sink {
    const sink = this.#sink;
    this.#sink = NO_SINK;
    this.#isBusy = true;
    return sink;
  }

  #closeSink(outcome: Outcome): void {
    const sink = this.#takeSink();
    const onClosed = (): void => {
      outcome.resolve();
      this.#aborting?.outcome.resolve();
      this.#closing = this.#aborting = this.error = undefined;
      this.status = "closed";
      this.ended.fulfil();
      this.lock?.closed.fulfil();
    };
    const onFailed = (error: unknown): void => {
      outcome.reject(error);
      this.#aborting?.outcome.reject(error);
      this.#closing = this.#aborting = undefined;
      this.#resumeAfter(error);
    };
    Promise.try(() => sink.close()).then(onClosed, onFailed);
  }

  #finishFailing(): void {
    const sink = this.#takeSink();
    const { error } = this;
    this.status = "errored";
    for (const { outcome } of this.#writes.takeAll()) outcome.reject(error);
    const aborting = this.#aborting;
    const announce = (settleAbort: Callback, value?: unknown): void => {
      settleAbort(value);
      this.#closing?.reject(error);
      this.#closing = undefined;
      this.ended.reject(() => error);
      this.lock?.closed.reject(() => error);
    };
    if (!aborting) return announce(ignore);
    const { resolve, reject } = aborting.outcome;
    if (aborting.isLate) return announce(reject, error);
    Promise.try(() => sink.abort(error)).then(
      () => announce(resolve),
      (failure) => announce(reject, failure),
    );
  }
}
