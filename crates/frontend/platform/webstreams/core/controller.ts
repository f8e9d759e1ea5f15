// What drives the source of a readable stream, and queues what that gives.

import { Queue } from "../../internal/queue.ts";
import { checkSize, countOne, ignore, type Size } from "../arguments.ts";
import { ReadableCore, type ReadRequest } from "./readable.ts";

/** Either method may throw, or give a promise. */
export interface Source {
  pull(): unknown;
  cancel(reason: unknown): unknown;
}

/** It takes the place of a source that is done with, so that the stream does not keep that alive. */
export const NO_SOURCE: Source = { pull: ignore, cancel: ignore };

export abstract class Controller {
  readonly stream: ReadableCore = new ReadableCore(this);
  #source: Source;
  readonly #highWaterMark: number;
  protected queuedSize = 0;
  protected isClosing = false;
  #hasStarted = false;
  #isPulling = false;
  #pullsAgain = false;

  constructor(source: Source, highWaterMark: number) {
    this.#source = source;
    this.#highWaterMark = highWaterMark;
  }

  /** Takes a read by a default reader, while the stream is readable. */
  abstract read(request: ReadRequest): void;
  abstract enqueue(chunk: any): void;
  abstract close(): void;
  protected abstract clearQueue(): void;

  /** It is told when a reader lets go. */
  release(): void {}

  /** Whether it takes further chunks. */
  get isOpen(): boolean {
    return !this.isClosing && this.stream.status === "readable";
  }

  get desiredSize(): number | null {
    if (this.stream.status === "readable") return this.#highWaterMark - this.queuedSize;
    return this.stream.status === "closed" ? 0 : null;
  }

  get wantsChunk(): boolean {
    return this.isOpen && this.#hasStarted && (this.stream.isAwaited || this.queuedSize < this.#highWaterMark);
  }

  /** Lets the source be pulled, once what its `start` has given is settled. */
  start(started?: unknown): this {
    const begin = (): void => {
      this.#hasStarted = true;
      this.pullIfWanted();
    };
    new Promise((resolve) => resolve(started)).then(begin, this.#onFailure);
    return this;
  }

  protected pullIfWanted(): void {
    if (!this.wantsChunk) return;
    this.#pullsAgain = this.#isPulling;
    if (this.#isPulling) return;
    this.#isPulling = true;
    this.#pull().then(this.#onPulled, this.#onFailure);
  }

  async #pull(): Promise<unknown> {
    return this.#source.pull();
  }

  readonly #onPulled = (): void => {
    this.#isPulling = false;
    if (this.#pullsAgain) this.pullIfWanted();
  };

  readonly #onFailure = (error: unknown): void => this.fail(error);

  async cancel(reason: unknown): Promise<unknown> {
    const source = this.#source;
    this.clearQueue();
    this.#source = NO_SOURCE;
    return source.cancel(reason);
  }

  fail(error: unknown): void {
    if (this.stream.status !== "readable") return;
    this.clearQueue();
    this.#source = NO_SOURCE;
    this.stream.fail(error);
  }

  /** Closes the stream, whose queue is empty. */
  protected finish(): void {
    this.#source = NO_SOURCE;
    this.stream.close();
  }
}

/** https://streams.spec.whatwg.org/#rs-default-controller-abstract-ops */
export class DefaultController extends Controller {
  readonly #queue = new Queue<{ chunk: unknown; size: number }>();
  readonly #size: Size;

  constructor(source: Source, highWaterMark: number, size: Size = countOne) {
    super(source, highWaterMark);
    this.#size = size;
  }

  read(request: ReadRequest): void {
    if (this.#queue.size === 0) {
      this.stream.lock!.requests.push(request);
      return this.pullIfWanted();
    }
    const { chunk, size } = this.#queue.shift();
    // Rounding may leave a sum of fractions below zero.
    this.queuedSize = Math.max(this.queuedSize - size, 0);
    if (this.isClosing && this.#queue.size === 0) this.finish();
    else this.pullIfWanted();
    request.chunk(chunk);
  }

  enqueue(chunk: unknown): void {
    if (!this.isOpen) return;
    if (this.stream.isAwaited) this.stream.lock!.requests.shift().chunk(chunk);
    else this.#keep(chunk);
    this.pullIfWanted();
  }

  #keep(chunk: unknown): void {
    try {
      const size = checkSize(this.#size.call(undefined, chunk));
      this.#queue.push({ chunk, size });
      this.queuedSize += size;
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  close(): void {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.#queue.size === 0) this.finish();
  }

  protected clearQueue(): void {
    this.#queue.takeAll();
    this.queuedSize = 0;
  }
}
