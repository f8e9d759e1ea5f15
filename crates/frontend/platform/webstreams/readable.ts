// https://streams.spec.whatwg.org/#rs-class

import { checkSignal } from "../internal/checks.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, wrongType, wrongValue } from "../internal/errors.ts";
import { link } from "../internal/linked.ts";
import { transferBy } from "../messaging/transfer.ts";
import {
  checkDictionary,
  checkOptions,
  checkStrategy,
  highWaterMarkOf,
  ignore,
  invalidState,
  methodOf,
  rejecting,
  type Strategy,
  wrongRange,
} from "./arguments.ts";
import { CORE, coreOf, findReadable, findWritable } from "./brand.ts";
import { ReadableByteStreamController } from "./byte_controller.ts";
import { ByteController } from "./core/bytes.ts";
import { type Controller, DefaultController, type Source } from "./core/controller.ts";
import { type PipeOptions, pipe } from "./core/pipe.ts";
import { ReadableCore } from "./core/readable.ts";
import { readableFrom, relay } from "./core/relay.ts";
import { tee } from "./core/tee.ts";
import { ReadableStreamDefaultController } from "./default_controller.ts";
import { StreamIterator, streamOfIterable } from "./iteration.ts";
import { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from "./readers.ts";
import { streamOfBytes, streamOfText } from "./sources.ts";

function controllerFor(given: Record<string, any>, source: Source, strategy: Strategy): Controller {
  const { type } = given;
  if (type === undefined) return new DefaultController(source, highWaterMarkOf(strategy, 1), strategy.size);
  if (`${type}` !== "bytes") throw wrongValue("source.type", type);
  if (strategy.size !== undefined) throw wrongRange("strategy.size", strategy.size);
  const { autoAllocateChunkSize: size } = given;
  if (size !== undefined && !(size >= 1 && size < Infinity)) throw wrongValue("source.autoAllocateChunkSize", size);
  return new ByteController(source, highWaterMarkOf(strategy, 0), Math.trunc(size ?? 0));
}

function open(given: Record<string, any>, strategy: Strategy): ReadableCore {
  const cancel = methodOf(given, "source", "cancel");
  const pull = methodOf(given, "source", "pull");
  const start = methodOf(given, "source", "start");
  const controller = controllerFor(given, { pull: () => pull(shell), cancel }, strategy);
  const shell =
    controller instanceof ByteController
      ? new ReadableByteStreamController(controller)
      : new ReadableStreamDefaultController(controller);
  return controller.start(start(shell)).stream;
}

function pipeOptionsOf(given: unknown): PipeOptions {
  const { preventAbort, preventCancel, preventClose, signal } = checkOptions(given, "options");
  return { preventAbort, preventCancel, preventClose, signal: checkSignal(signal, "options.signal") };
}

function pipeTo(source: ReadableCore, writable: unknown, options: unknown): Promise<void> {
  const target = findWritable(writable);
  if (!target) throw wrongType("transform.writable", "an instance of WritableStream", writable);
  return pipe(source, target, pipeOptionsOf(options));
}

const core = (stream: unknown): ReadableCore => coreOf(stream, ReadableCore, "ReadableStream");

export class ReadableStream {
  readonly [CORE]: ReadableCore;

  /** The platform may give it a core in place of a source. */
  constructor(source: unknown = {}, strategy: unknown = {}) {
    if (source instanceof ReadableCore) this[CORE] = source;
    else this[CORE] = open(checkDictionary(source, "source"), checkStrategy(strategy, "strategy"));
  }

  static from(iterable: unknown): ReadableStream {
    return new ReadableStream(streamOfIterable(iterable));
  }

  get locked(): boolean {
    return core(this).isLocked;
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => {
      if (core(this).isLocked) throw invalidState("ReadableStream is locked");
      return core(this).cancel(reason);
    });
  }

  getReader(options: unknown = undefined): any {
    core(this);
    const { mode } = checkOptions(options, "options");
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== "byob") throw wrongValue("options.mode", mode);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform: any, options: unknown = undefined): ReadableStream {
    const source = core(this);
    const readable = transform?.readable;
    if (!findReadable(readable)) throw wrongType("transform.readable", "an instance of ReadableStream", readable);
    pipeTo(source, transform.writable, options).catch(ignore);
    return readable;
  }

  pipeTo(destination: unknown, options: unknown = undefined): Promise<void> {
    return rejecting(() => pipeTo(core(this), destination, options));
  }

  tee(): ReadableStream[] {
    return tee(core(this)).map((branch) => new ReadableStream(branch));
  }

  values(options: unknown = undefined): StreamIterator {
    return new StreamIterator(core(this), !checkOptions(options, "options").preventCancel);
  }

  declare [Symbol.asyncIterator]: () => AsyncIterator<any>;

  [inspectCustom](depth: number, options: object): unknown {
    const { isLocked, status, controller } = core(this);
    const supportsBYOB = controller instanceof ByteController;
    return showWith(this, { locked: isLocked, state: status, supportsBYOB }, depth, options);
  }
}
webInterface(ReadableStream);
Object.defineProperty(ReadableStream, "from", { enumerable: true });
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});
transferBy(
  ReadableStream,
  (stream) => relay(core(stream)),
  (port) => new ReadableStream(readableFrom(port)),
);
link({
  ReadableStream,
  byteStreamOf: (chunks) => new ReadableStream(streamOfBytes(chunks)),
  textStreamOf: (chunks) => new ReadableStream(streamOfText(chunks)),
});

/** Node's own export: `tee`, with the choice of a deep copy of each chunk for the second branch. */
export function ReadableStreamTee(stream: unknown, copies: unknown = false): ReadableStream[] {
  const source = findReadable(stream);
  if (!source) throw wrongType("stream", "an instance of ReadableStream", stream);
  return tee(source, copies ? structuredClone : undefined).map((branch) => new ReadableStream(branch));
}
