// https://streams.spec.whatwg.org/#readable-stream-pipe-to

import { addAbortListener } from "../../events/abort.ts";
import type { AbortSignal } from "../../web/abort.ts";
import { ignore, invalidState } from "../arguments.ts";
import { DefaultLock, type ReadableCore, type ReadRequest } from "./readable.ts";
import type { WritableCore } from "./writable.ts";
import { WriterLock } from "./writer.ts";

export interface PipeOptions {
  preventAbort?: boolean;
  preventCancel?: boolean;
  preventClose?: boolean;
  signal?: AbortSignal;
}

/** It is boxed since anything may be thrown, even `undefined`. */
type Failure = { error: unknown } | undefined;

class Pipe implements ReadRequest {
  readonly outcome = Promise.withResolvers<void>();
  readonly #source: ReadableCore;
  readonly #target: WritableCore;
  readonly #reader: DefaultLock;
  readonly #writer: WriterLock;
  readonly #options: PipeOptions;
  #abortListener: Disposable | undefined;
  #isStopping = false;
  /** A chunk that has been read and is about to be written. */
  #held: { chunk: unknown } | undefined;
  #lastWrite: Promise<void> | undefined;

  constructor(source: ReadableCore, target: WritableCore, options: PipeOptions) {
    this.#source = source;
    this.#target = target;
    this.#options = options;
    this.#reader = new DefaultLock(source);
    this.#writer = new WriterLock(target);
    source.isDisturbed = true;
  }

  start(): void {
    const { signal } = this.#options;
    if (signal?.aborted) return this.#abort(signal.reason);
    if (signal) this.#abortListener = addAbortListener(signal, () => this.#abort(signal.reason));
    this.#reader.closed.promise.then(this.#review, this.#review);
    this.#writer.closed.promise.catch(this.#review);
    this.#review();
    this.#writer.ready.promise.then(this.#read, ignore);
  }

  /** Passes the end of either stream on to the other. */
  readonly #review = (): void => {
    if (this.#isStopping) return;
    const source = this.#source;
    const target = this.#target;
    const { preventAbort, preventCancel, preventClose } = this.#options;
    const failBackward = (error: unknown): unknown =>
      this.#stop({ error }, () => preventCancel || source.cancel(error));
    if (source.status === "errored") {
      this.#stop({ error: source.error }, () => preventAbort || target.abort(source.error));
    } else if (target.status === "errored") {
      failBackward(target.error);
    } else if (source.status === "closed") {
      this.#stop(undefined, () => preventClose || this.#closeTarget());
    } else if (target.isClosing || target.status === "closed") {
      failBackward(invalidState("Destination WritableStream is closed"));
    }
  };

  #closeTarget(): Promise<void> | undefined {
    const target = this.#target;
    if (target.status === "errored") throw target.error;
    return target.isClosing || target.status === "closed" ? undefined : target.close();
  }

  #abort(error: unknown): void {
    const { preventAbort, preventCancel } = this.#options;
    this.#stop({ error }, () =>
      Promise.all([
        !preventAbort && this.#target.status === "writable" && this.#target.abort(error),
        !preventCancel && this.#source.status === "readable" && this.#source.cancel(error),
      ]),
    );
  }

  readonly #read = (): void => {
    if (!this.#isStopping) this.#reader.read(this);
  };

  // The sink must not run inside the source's call of `enqueue`.
  chunk(chunk: unknown): void {
    this.#held = { chunk };
    queueMicrotask(this.#write);
  }

  close(): void {}
  fail(): void {}

  readonly #write = (): void => {
    const held = this.#held;
    this.#held = undefined;
    if (!held || !this.#writer.stream) return;
    this.#lastWrite = this.#writer.write(held.chunk).catch(ignore);
    if (this.#target.hasFailed) return;
    if (this.#writer.ready.isPending) this.#writer.ready.promise.then(this.#read, ignore);
    else this.#read();
  };

  /** Writes what has been read, takes a last action, and lets go of both streams. */
  async #stop(failure: Failure, action: () => unknown): Promise<void> {
    if (this.#isStopping) return;
    this.#isStopping = true;
    if (this.#target.status === "writable" && !this.#target.isClosing) {
      this.#write();
      // A read that was waiting may yet give one more chunk.
      for (let awaited: unknown = null; awaited !== this.#lastWrite; this.#write()) await (awaited = this.#lastWrite);
    }
    try {
      await action();
    } catch (error) {
      failure = { error };
    }
    this.#writer.release();
    this.#reader.release();
    this.#abortListener?.[Symbol.dispose]();
    if (failure) this.outcome.reject(failure.error);
    else this.outcome.resolve();
  }
}

export function pipe(source: ReadableCore, target: WritableCore, options: PipeOptions): Promise<void> {
  if (source.isLocked) throw invalidState("The ReadableStream is locked");
  if (target.isLocked) throw invalidState("The WritableStream is locked");
  const pipe = new Pipe(source, target, options);
  pipe.start();
  return pipe.outcome.promise;
}
