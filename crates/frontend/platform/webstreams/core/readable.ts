// https://streams.spec.whatwg.org/#rs-abstract-ops: the state of a readable stream, and the lock that a reader has on it.

import { Queue } from "../../internal/queue.ts";
import { ignore, invalidState } from "../arguments.ts";
import type { Controller } from "./controller.ts";
import { Settlement } from "./settlement.ts";

/** A read that waits. Exactly one of its methods is called. */
export interface ReadRequest {
  chunk(value: any): void;
  /** A reader that brought a buffer gets that back, unless the stream was cancelled. */
  close(rest?: ArrayBufferView): void;
  fail(error: unknown): void;
}

export class ReadableCore {
  readonly side = "readable";
  readonly controller: Controller;
  status: "readable" | "closed" | "errored" = "readable";
  error: unknown;
  isDisturbed = false;
  lock: Lock | undefined;
  /** It settles as the stream ends, whoever has the lock. */
  readonly ended = new Settlement();

  constructor(controller: Controller) {
    this.controller = controller;
  }

  get isLocked(): boolean {
    return this.lock !== undefined;
  }

  get isAwaited(): boolean {
    return this.lock !== undefined && this.lock.requests.size > 0;
  }

  cancel(reason: unknown): Promise<void> {
    this.isDisturbed = true;
    if (this.status === "closed") return Promise.resolve();
    if (this.status === "errored") return Promise.reject(this.error);
    this.close();
    this.#closeRequests();
    return this.controller.cancel(reason).then(ignore);
  }

  close(): void {
    this.status = "closed";
    this.ended.fulfil();
    this.lock?.closed.fulfil();
    // Reads into a buffer go on waiting, since the source has yet to give their buffers back.
    if (this.lock instanceof DefaultLock) this.#closeRequests();
  }

  #closeRequests(): void {
    if (this.isAwaited) for (const request of this.lock!.requests.takeAll()) request.close();
  }

  fail(error: unknown): void {
    this.status = "errored";
    this.error = error;
    this.ended.reject(() => error);
    this.lock?.closed.reject(() => error);
    this.lock?.failRequests(error);
  }
}

export abstract class Lock {
  /** It is gone once the lock is released. */
  stream: ReadableCore | undefined;
  readonly requests = new Queue<ReadRequest>();
  readonly closed = new Settlement();

  constructor(stream: ReadableCore) {
    if (stream.isLocked) throw invalidState("ReadableStream is locked");
    this.stream = stream;
    stream.lock = this;
    if (stream.status === "closed") this.closed.fulfil();
    if (stream.status === "errored") this.closed.reject(() => stream.error);
  }

  get attached(): ReadableCore {
    if (!this.stream) throw invalidState("The reader is not attached to a stream");
    return this.stream;
  }

  failRequests(error: unknown): void {
    for (const request of this.requests.takeAll()) request.fail(error);
  }

  release(): void {
    const { stream } = this;
    if (!stream) return;
    this.closed.reject(() => invalidState("Reader released"));
    stream.controller.release();
    this.stream = stream.lock = undefined;
    if (this.requests.size > 0) this.failRequests(invalidState("Releasing reader"));
  }
}

export class DefaultLock extends Lock {
  read(request: ReadRequest): void {
    const stream = this.attached;
    stream.isDisturbed = true;
    if (stream.status === "readable") stream.controller.read(request);
    else if (stream.status === "closed") request.close();
    else request.fail(stream.error);
  }

  next(): Promise<ReadResult> {
    return new Promise((resolve, reject) => this.read(new PromisedRead(resolve, reject)));
  }
}

export interface ReadResult {
  value: any;
  done: boolean;
}

/** A read that settles a promise. */
export class PromisedRead implements ReadRequest {
  readonly #resolve: (result: ReadResult) => void;
  readonly fail: (error: unknown) => void;

  constructor(resolve: (result: ReadResult) => void, reject: (error: unknown) => void) {
    this.#resolve = resolve;
    this.fail = reject;
  }

  chunk(value: unknown): void {
    this.#resolve({ value, done: false });
  }

  close(value?: ArrayBufferView): void {
    this.#resolve({ value, done: true });
  }
}
