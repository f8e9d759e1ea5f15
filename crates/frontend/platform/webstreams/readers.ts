// https://streams.spec.whatwg.org/#default-reader-class and #byob-reader-class

import { checkView } from "../buffer/encodings.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, outOfRange, wrongType, wrongValue } from "../internal/errors.ts";
import { checkOptions, invalidState, rejecting } from "./arguments.ts";
import { CORE, coreOf, findReadable } from "./brand.ts";
import { ByobLock, ByteController } from "./core/bytes.ts";
import { elementSizeOf } from "./core/pull_into.ts";
import { DefaultLock, PromisedRead, type ReadableCore, type ReadResult } from "./core/readable.ts";

function checkStream(stream: unknown): ReadableCore {
  const core = findReadable(stream);
  if (!core) throw wrongType("stream", "an instance of ReadableStream", stream);
  return core;
}

const defaultLock = (reader: unknown): DefaultLock => coreOf(reader, DefaultLock, "ReadableStreamDefaultReader");

export class ReadableStreamDefaultReader {
  readonly [CORE]: DefaultLock;
  readonly #stream: unknown;

  constructor(stream: unknown) {
    this[CORE] = new DefaultLock(checkStream(stream));
    this.#stream = stream;
  }

  read(): Promise<ReadResult> {
    return new Promise((resolve, reject) => defaultLock(this).read(new PromisedRead(resolve, reject)));
  }

  releaseLock(): void {
    defaultLock(this).release();
  }

  get closed(): Promise<void> {
    return rejecting(() => defaultLock(this).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => defaultLock(this).attached.cancel(reason));
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { stream, requests, closed } = defaultLock(this);
    const shown = { stream: stream && this.#stream, readRequests: requests.size, close: closed.promise };
    return showWith(this, shown, depth, options);
  }
}
webInterface(ReadableStreamDefaultReader);

/** How many elements a read into a view waits for. */
function leastOf(view: ArrayBufferView, options: unknown): number {
  if (checkView(view, "view").length === 0) throw invalidState("View or Viewed ArrayBuffer is zero-length or detached");
  const { min = 1 } = checkOptions(options, "options");
  if (typeof min !== "number") throw wrongType("options.min", "of type number", min);
  if (!Number.isInteger(min)) throw wrongValue("options.min", min, "must be an integer");
  if (min <= 0) throw wrongValue("options.min", min, "must be greater than 0");
  if (min * elementSizeOf(view) <= view.byteLength) return min;
  throw outOfRange("options.min", view instanceof DataView ? "<= view.byteLength" : "<= view.length", min);
}

const byobLock = (reader: unknown): ByobLock => coreOf(reader, ByobLock, "ReadableStreamBYOBReader");

export class ReadableStreamBYOBReader {
  readonly [CORE]: ByobLock;
  readonly #stream: unknown;

  constructor(stream: unknown) {
    const core = checkStream(stream);
    const isUnfit = !core.isLocked && !(core.controller instanceof ByteController);
    if (isUnfit) throw wrongValue("stream", stream, "must be a byte stream");
    this[CORE] = new ByobLock(core);
    this.#stream = stream;
  }

  read(view: ArrayBufferView, options: unknown = undefined): Promise<ReadResult> {
    return new Promise((resolve, reject) => {
      byobLock(this).read(view, leastOf(view, options), new PromisedRead(resolve, reject));
    });
  }

  releaseLock(): void {
    byobLock(this).release();
  }

  get closed(): Promise<void> {
    return rejecting(() => byobLock(this).closed.promise);
  }

  cancel(reason: unknown = undefined): Promise<void> {
    return rejecting(() => byobLock(this).attached.cancel(reason));
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { stream, requests, closed } = byobLock(this);
    const shown = { stream: stream && this.#stream, readIntoRequests: requests.size, close: closed.promise };
    return showWith(this, shown, depth, options);
  }
}
webInterface(ReadableStreamBYOBReader);
