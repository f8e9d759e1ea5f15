// The web's streams that stand for Node's. This file is linked only for a program that spells `toWeb`.

import { bytesOfView, isArrayBuffer } from "../buffer/encodings.ts";
import { checkObject, checkOneOf } from "../internal/checks.ts";
import { abortError, wrongType } from "../internal/errors.ts";
import { checkStrategy, countOne, highWaterMarkOf, ignore, type Size } from "../webstreams/arguments.ts";
import { ByteController } from "../webstreams/core/bytes.ts";
import { type Controller, DefaultController, type Source } from "../webstreams/core/controller.ts";
import { WritableCore } from "../webstreams/core/writable.ts";
import { ReadableStream } from "../webstreams/readable.ts";
import { WritableStream } from "../webstreams/writable.ts";
import { destroy } from "./abort.ts";
import type { StreamLike } from "./base.ts";
import { Duplex } from "./core/duplex.ts";
import { Readable } from "./core/readable.ts";
import { PREMATURE_CLOSE } from "./errors.ts";
import { finished } from "./finished.ts";
import { errorOf, isDestroyed, isReadable, isWritable } from "./status.ts";
import { Writable } from "./writable.ts";

const byLength: Size = (chunk) => chunk?.byteLength ?? chunk?.length ?? 1;

/** To the web, a stream that has been cut short was aborted. */
const asWebError = (error: any): unknown => (error?.code === PREMATURE_CLOSE ? abortError({ reason: error }) : error);

function controllerFor(stream: StreamLike, source: Source, { strategy, type }: Record<string, any>): Controller {
  const { readableHighWaterMark: highWaterMark, readableObjectMode } = stream;
  const usual = { highWaterMark, size: readableObjectMode ? countOne : byLength };
  const chosen = checkStrategy(strategy ?? usual, "strategy");
  if (type === undefined) return new DefaultController(source, highWaterMarkOf(chosen, 1), chosen.size);
  checkOneOf(type, "options.type", ["bytes", undefined]);
  return new ByteController(source, highWaterMarkOf(chosen, 0));
}

function readableToWeb(stream: StreamLike, options: unknown = {}): ReadableStream {
  if (typeof stream?._readableState !== "object") throw wrongType("streamReadable", "an stream.Readable", stream);
  const source = { pull: () => void stream.resume(), cancel: (reason: unknown) => destroy(stream, reason) };
  const controller = controllerFor(stream, source, checkObject(options, "options")).start();
  const end = (error: unknown): void => {
    if (error) controller.fail(asWebError(error));
    else if (controller instanceof ByteController) controller.end();
    else controller.close();
  };
  if (isDestroyed(stream) || !isReadable(stream)) {
    end(errorOf(stream));
    return new ReadableStream(controller.stream);
  }
  stream.pause();
  finished(stream, { writable: false }, end);
  stream.on("data", (chunk: unknown) => {
    // A `Buffer` may share its memory with others, which the reader must neither see nor take away.
    const isCopied =
      chunk instanceof Uint8Array && (!stream.readableObjectMode || controller instanceof ByteController);
    try {
      if (!isCopied) controller.enqueue(chunk);
      else if (chunk.length > 0) controller.enqueue(new Uint8Array(chunk));
    } catch (error) {
      stream.destroy(error);
    }
    if ((controller.desiredSize ?? 0) <= 0 && !controller.stream.isAwaited) stream.pause();
  });
  return new ReadableStream(controller.stream);
}

function writableToWeb(stream: StreamLike): WritableStream {
  if (typeof stream?.write !== "function" || typeof stream.on !== "function") {
    throw wrongType("streamWritable", "an stream.Writable", stream);
  }
  /** The write that waits for `drain`, or the close that waits for `finish`. */
  let waiting: PromiseWithResolvers<void> | undefined;
  const wait = (): Promise<void> => (waiting = Promise.withResolvers()).promise;
  const isOpen = !isDestroyed(stream) && isWritable(stream) !== false;
  const write = (chunk: unknown): unknown => {
    const isBinary = !stream.writableObjectMode && (isArrayBuffer(chunk) || ArrayBuffer.isView(chunk));
    const value = !isBinary ? chunk : isArrayBuffer(chunk) ? new Uint8Array(chunk) : bytesOfView(chunk as DataView);
    return !stream.write(value) && stream.writableNeedDrain !== false && wait();
  };
  const close = (): unknown => {
    if (!isOpen || stream.writableEnded) return undefined;
    stream.end();
    return wait();
  };
  const sink = { write, close, abort: (reason: unknown) => destroy(stream, reason) };
  const core = new WritableCore(sink, stream.writableHighWaterMark, stream.writableObjectMode ? countOne : byLength);
  if (!isOpen) {
    core.close().catch(ignore);
    return new WritableStream(core.start());
  }
  stream.on("drain", () => waiting?.resolve());
  finished(stream, { readable: false }, (error) => {
    if (error) waiting?.reject(asWebError(error));
    else waiting?.resolve();
    if (error || !core.isClosing) core.fail(error ? asWebError(error) : abortError());
  });
  return new WritableStream(core.start());
}

function duplexToWeb(duplex: StreamLike, options: unknown = {}): object {
  if (typeof duplex?._writableState !== "object" || typeof duplex._readableState !== "object") {
    throw wrongType("duplex", "an stream.Duplex", duplex);
  }
  const { readableType, type } = checkObject(options, "options");
  return { writable: writableToWeb(duplex), readable: readableToWeb(duplex, { type: readableType ?? type }) };
}

Object.assign(Readable, { toWeb: readableToWeb });
Object.assign(Writable, { toWeb: writableToWeb });
Object.assign(Duplex, { toWeb: duplexToWeb });
