// https://streams.spec.whatwg.org/#ts-abstract-ops: a writable stream whose sink feeds a readable one.

import { highWaterMarkOf, invalidState, type Strategy } from "../arguments.ts";
import { DefaultController } from "./controller.ts";
import { Settlement } from "./settlement.ts";
import { WritableCore } from "./writable.ts";

/** Each method may throw, or give a promise. */
export interface Transformer {
  transform(chunk: any): unknown;
  flush?(): unknown;
  cancel?(reason: unknown): unknown;
}

export class TransformCore {
  readonly input: WritableCore;
  readonly output: DefaultController;
  /** It is gone once the transformer has been told of the end, or has failed. */
  #transformer: Transformer | undefined;
  /** It is pending while the readable side wants no chunk. */
  readonly #demand = new Settlement();
  /** The outcome of whichever comes first of closing, aborting and cancelling. */
  #ending: Promise<void> | undefined;

  constructor(transformer: Transformer, writing: Strategy = {}, reading: Strategy = {}) {
    this.#transformer = transformer;
    const source = { pull: () => this.#demand.fulfil(), cancel: (reason: unknown) => this.#cancel(reason) };
    this.output = new DefaultController(source, highWaterMarkOf(reading, 0), reading.size);
    const sink = {
      write: (chunk: unknown) => this.#write(chunk),
      close: () => this.#close(),
      abort: (reason: unknown) => this.#abort(reason),
    };
    this.input = new WritableCore(sink, highWaterMarkOf(writing, 1), writing.size);
  }

  start(started?: unknown): this {
    const promise = new Promise((resolve) => resolve(started));
    this.input.start(promise);
    this.output.start(promise);
    return this;
  }

  get hasBackpressure(): boolean {
    return this.#demand.isPending;
  }

  enqueue(chunk: unknown): void {
    if (!this.output.isOpen) throw invalidState("Unable to enqueue");
    try {
      this.output.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw this.output.stream.error;
    }
    if (!this.output.wantsChunk) this.#demand.reset();
  }

  fail(error: unknown): void {
    this.output.fail(error);
    this.#failInput(error);
  }

  terminate(): void {
    this.output.close();
    this.#failInput(invalidState("TransformStream has been terminated"));
  }

  #failInput(error: unknown): void {
    this.#transformer = undefined;
    this.input.fail(error);
    this.#demand.fulfil();
  }

  #write(chunk: unknown): Promise<unknown> {
    if (!this.hasBackpressure) return this.#transform(chunk);
    return this.#demand.promise.then(() => {
      if (this.input.status === "erroring") throw this.input.error;
      return this.#transform(chunk);
    });
  }

  #transform(chunk: unknown): Promise<unknown> {
    return Promise.try(() => this.#transformer?.transform(chunk)).catch((error) => {
      this.fail(error);
      throw error;
    });
  }

  /** Tells the transformer of the end, once, and then passes that or its failure on to the other side. */
  #end(tell: (transformer: Transformer) => unknown, passOn: () => void, fail: (error: unknown) => void): Promise<void> {
    if (this.#ending) return this.#ending;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const transformer = this.#transformer;
    this.#ending = promise;
    this.#transformer = undefined;
    const onFailure = (error: unknown): never => {
      fail(error);
      throw error;
    };
    Promise.try(() => transformer && tell(transformer))
      .then(passOn, onFailure)
      .then(resolve, reject);
    return promise;
  }

  #endOutput(tell: (transformer: Transformer) => unknown, passOn: () => void): Promise<void> {
    const { output } = this;
    const passOnIfSound = (): void => {
      if (output.stream.status === "errored") throw output.stream.error;
      passOn();
    };
    return this.#end(tell, passOnIfSound, (error) => output.fail(error));
  }

  #close(): Promise<void> {
    return this.#endOutput(
      (transformer) => transformer.flush?.(),
      () => this.output.close(),
    );
  }

  #abort(reason: unknown): Promise<void> {
    return this.#endOutput(
      (transformer) => transformer.cancel?.(reason),
      () => this.output.fail(reason),
    );
  }

  #cancel(reason: unknown): Promise<void> {
    const passOn = (): void => {
      if (this.input.status === "errored") throw this.input.error;
      this.#failInput(reason);
    };
    return this.#end(
      (transformer) => transformer.cancel?.(reason),
      passOn,
      (error) => this.#failInput(error),
    );
  }
}
