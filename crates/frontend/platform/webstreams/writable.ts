// https://streams.spec.whatwg.org/#ws-class, with its writer and its controller.

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, wrongType } from "../internal/errors.ts";
import { transferBy } from "../messaging/transfer.ts";
import type { AbortSignal } from "../web/abort.ts";
import { wrongThis } from "../web/event.ts";
import {
  checkDictionary,
  checkStrategy,
  highWaterMarkOf,
  illegalConstructor,
  invalidState,
  methodOf,
  rejecting,
  type Strategy,
  wrongRange,
} from "./arguments.ts";
import { CORE, coreOf, findWritable } from "./brand.ts";
import { relay, writableTo } from "./core/relay.ts";
import { WritableCore } from "./core/writable.ts";
import { WriterLock } from "./core/writer.ts";

const core = (stream: unknown): WritableCore => coreOf(stream, WritableCore, "WritableStream");

function unlocked(stream: unknown): WritableCore {
  if (core(stream).isLocked) throw invalidState("WritableStream is locked");
  return core(stream);
}

export class WritableStream {
  [CORE]!: WritableCore;

  /** The platform may give it a core in place of a sink. */
  constructor(sink: unknown = {}, strategy: unknown = {}) {
    if (sink instanceof WritableCore) this[CORE] = sink;
    else this.#open(checkDictionary(sink, "sink"), checkStrategy(strategy, "strategy"));
  }

  #open(given: Record<string, any>, strategy: Strategy): void {
    const abort = methodOf(given, "sink", "abort");
    const close = methodOf(given, "sink", "close");
    const start = methodOf(given, "sink", "start");
    const write = methodOf(given, "sink", "write");
    if (given.type !== undefined) throw wrongRange("type", given.type);
    const sink = { write: (chunk: unknown) => write(chunk, controller), close, abort };
    this[CORE] = new WritableCore(sink, highWaterMarkOf(strategy, 1), strategy.size);
    const controller = new WritableStreamDefaultController(PERMIT, this);
    this[CORE].start(start(controller));
  }

  get locked(): boolean {
    return core(this).isLocked;
  }

  abort(reason: unknown = undefined): Promise<void> {
    return rejecting(() => unlocked(this).abort(reason));
  }

  close(): Promise<void> {
    return rejecting(() => {
      if (unlocked(this).isClosing) throw invalidState("Failure closing WritableStream");
      return core(this).close();
    });
  }

  getWriter(): WritableStreamDefaultWriter {
    core(this);
    return new WritableStreamDefaultWriter(this);
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { isLocked, status } = core(this);
    return showWith(this, { locked: isLocked, state: status }, depth, options);
  }
}
webInterface(WritableStream);
transferBy(
  WritableStream,
  (stream) => relay(core(stream)),
  (port) => new WritableStream(writableTo(port)),
);

const lock = (writer: unknown): WriterLock => coreOf(writer, WriterLock, "WritableStreamDefaultWriter");

export class WritableStreamDefaultWriter {
  readonly [CORE]: WriterLock;
  readonly #stream: unknown;

  constructor(stream: unknown) {
    const target = findWritable(stream);
    if (!target) throw wrongType("stream", "an instance of WritableStream", stream);
    this[CORE] = new WriterLock(target);
    this.#stream = stream;
  }

  get closed(): Promise<void> {
    return rejecting(() => lock(this).closed.promise);
  }

  get desiredSize(): number | null {
    return lock(this).attached.desiredSize;
  }

  get ready(): Promise<void> {
    return rejecting(() => lock(this).ready.promise);
  }

  abort(reason: unknown = undefined): Promise<void> {
    return rejecting(() => lock(this).attached.abort(reason));
  }

  close(): Promise<void> {
    return rejecting(() => {
      const stream = lock(this).attached;
      if (stream.isClosing) throw invalidState("Failure to close WritableStream");
      return stream.close();
    });
  }

  releaseLock(): void {
    lock(this).release();
  }

  write(chunk: unknown = undefined): Promise<void> {
    return rejecting(() => lock(this).write(chunk));
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { stream, closed, ready } = lock(this);
    const promises = { close: closed.promise, ready: ready.promise };
    const shown = { stream: stream && this.#stream, ...promises, desiredSize: stream?.desiredSize };
    return showWith(this, shown, depth, options);
  }
}
webInterface(WritableStreamDefaultWriter);

const PERMIT = Symbol();

export class WritableStreamDefaultController {
  readonly #stream: WritableStream;

  constructor(permit: unknown = undefined, stream: unknown = undefined) {
    if (permit !== PERMIT) throw illegalConstructor();
    this.#stream = stream as WritableStream;
  }

  static #streamOf(controller: any): WritableStream {
    if (!(#stream in Object(controller))) throw wrongThis("WritableStreamDefaultController");
    return controller.#stream;
  }

  get signal(): AbortSignal {
    return WritableStreamDefaultController.#streamOf(this)[CORE].signal;
  }

  error(error: unknown = undefined): void {
    WritableStreamDefaultController.#streamOf(this)[CORE].fail(error);
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { stream: WritableStreamDefaultController.#streamOf(this) }, depth, options);
  }
}
webInterface(WritableStreamDefaultController);
