// `Duplex.from`: a duplex stream made of a stream, a pair of streams, an iterable, a promise or a function.

import { isBlob } from "../blob/contents.ts";
import { abortError, wrongType } from "../internal/errors.ts";
import { AbortController } from "../web/abort.ts";
import { findReadable, findWritable } from "../webstreams/brand.ts";
import { destroy } from "./abort.ts";
import { Adapter, forwardReads, forwardWrites } from "./adapter.ts";
import type { Done, StreamLike } from "./base.ts";
import { Duplex, type Duplexer } from "./core/duplex.ts";
import { wrongResult } from "./errors.ts";
import { finished } from "./finished.ts";
import { readableFrom } from "./from.ts";
import { readableFromWeb, writableFromWeb } from "./from_web.ts";
import { wrapOld } from "./iterator.ts";
import { hasReadableSide, hasWritableSide, isIterable, isReadable, isStream, isWritable } from "./status.ts";

function fromPair(given: StreamLike, writable: StreamLike): Duplexer {
  const readable = given && typeof given.read !== "function" ? wrapOld(given) : given;
  const options = {
    readable: Boolean(isReadable(readable)),
    writable: Boolean(isWritable(writable)),
    readableObjectMode: Boolean(readable?.readableObjectMode),
    writableObjectMode: Boolean(writable?.writableObjectMode),
  };
  const adapter = new Adapter(options, (error) => {
    if (!error) return;
    destroy(writable, error);
    destroy(readable, error);
  });
  const watch = (stream: StreamLike, other: StreamLike): void => {
    finished(stream, (error) => {
      if (error) destroy(other, error);
      adapter.settle(error);
    });
  };
  if (options.writable) {
    watch(writable, readable);
    forwardWrites(adapter.stream, writable, (callback) => writable.once("finish", callback));
  }
  if (options.readable) {
    watch(readable, writable);
    forwardReads(adapter.stream, readable);
  }
  if (!options.readable && !options.writable) adapter.settle(undefined);
  return adapter.stream;
}

function fromPromise(promise: PromiseLike<unknown>): Duplexer {
  const stream = new Duplex({ objectMode: true, writable: false, read() {} });
  promise.then(
    (value) => {
      if (value !== undefined && value !== null) stream.push(value);
      stream.push(null);
    },
    (error) => destroy(stream, error),
  );
  return stream;
}

/** A write, or with no chunk the end, on its way to a function. */
interface Handover {
  chunk?: unknown;
  done: Done;
}

/** The writing side of a stream whose chunks a function iterates over. A write completes when it has been taken. */
class Inlet {
  readonly #controller = new AbortController();
  #next = Promise.withResolvers<Handover>();

  get signal(): unknown {
    return this.#controller.signal;
  }

  async *chunks(): AsyncGenerator<unknown> {
    for (;;) {
      const handover = await this.#next.promise;
      this.#next = Promise.withResolvers();
      process.nextTick(handover.done);
      if (!("chunk" in handover)) return;
      if (this.#controller.signal.aborted) throw abortError(this.#controller.signal);
      yield handover.chunk;
    }
  }

  readonly write = (chunk: unknown, _encoding: string, done: Done): void => this.#next.resolve({ chunk, done });
  readonly final = (done: Done): void => this.#next.resolve({ done });

  /** Wakes the function if it waits for a chunk, so that it can end. */
  abort(reason: unknown): void {
    this.#controller.abort(reason ?? undefined);
    this.#next.resolve({ chunk: undefined, done() {} });
  }
}

/** The stream of a function that makes an iterable of what is written. */
function fromGenerator(inlet: Inlet, output: unknown): Duplexer {
  const stream = readableFrom(output, { write: inlet.write, final: inlet.final }, Duplex);
  const closeOutput = stream._destroy;
  stream._destroy = (error, done) => {
    inlet.abort(error);
    closeOutput(error, done);
  };
  return stream;
}

/** The stream of an async function that consumes what is written. It finishes when that returns. */
function fromConsumer(inlet: Inlet, result: PromiseLike<unknown>, name: string): Duplexer {
  const outcome = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null) throw wrongResult("nully", name, value);
  });
  let onReturn: Done | undefined;
  const stream = new Duplex({
    objectMode: true,
    readable: false,
    write: inlet.write,
    final(done: Done) {
      onReturn = done;
      inlet.final(() => {});
    },
    destroy(error: unknown, done: Done) {
      inlet.abort(error);
      done(error);
    },
  });
  // If the function returns before the end, nothing would take further writes.
  outcome.then(
    () => (onReturn ? process.nextTick(onReturn) : destroy(stream)),
    (error) => destroy(stream, error),
  );
  return stream;
}

function fromFunction(body: Callback, name: string): Duplexer {
  const inlet = new Inlet();
  const result: any = body(inlet.chunks(), { signal: inlet.signal });
  if (hasReadableSide(result) && hasWritableSide(result)) return result;
  if (isIterable(result)) return fromGenerator(inlet, result);
  if (typeof result?.then === "function") return fromConsumer(inlet, result, name);
  throw wrongResult("Iterable, AsyncIterable or AsyncFunction", name, result);
}

/** One half of a pair, as a stream that has the side in question. */
function halfOf(half: unknown, hasSide: (value: unknown) => boolean, name: string): StreamLike {
  if (!half) return undefined;
  return hasSide(half) ? half : duplexFrom(half, name);
}

export function duplexFrom(body: any, name = "body"): Duplexer {
  const canRead = hasReadableSide(body);
  const canWrite = hasWritableSide(body);
  if (canRead && canWrite) return body;
  if (isStream(body)) return fromPair(canRead ? body : undefined, canWrite ? body : undefined);
  if (typeof body === "function") return fromFunction(body, name);
  if (findReadable(body)) return fromPair(readableFromWeb(body), undefined);
  if (findWritable(body)) return fromPair(undefined, writableFromWeb(body));
  if (isBlob(body)) return fromPromise(body.arrayBuffer());
  if (isIterable(body)) return readableFrom(body, { writable: false }, Duplex);
  if (typeof body?.readable === "object" || typeof body?.writable === "object") {
    return fromPair(halfOf(body.readable, hasReadableSide, name), halfOf(body.writable, hasWritableSide, name));
  }
  if (typeof body?.then === "function") return fromPromise(body);
  const kinds = "Blob, ReadableStream, WritableStream, Stream, Iterable, AsyncIterable, or Promise";
  throw wrongType(name, `of type function or an instance of ${kinds} or { readable, writable } pair`, body);
}
