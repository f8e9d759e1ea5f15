// Node's streams that stand for the web's. They need none of the code of those, only the instances.

import { findEncoding } from "../buffer/encodings.ts";
import { checkBoolean, checkObject } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { findReadable, findWritable } from "../webstreams/brand.ts";
import type { Done, StreamLike, StreamOptions } from "./base.ts";
import { Duplex, type Duplexer } from "./core/duplex.ts";
import { Readable, type Reader } from "./core/readable.ts";
import { prematureClose } from "./errors.ts";
import { Writable, type Writer } from "./writable.ts";

/** Calls back outside the promise, so that what a listener throws is an uncaught exception and no rejection. */
function whenSettled(promise: Promise<unknown>, done: Done): void {
  promise.then(
    () => process.nextTick(done),
    (error) => process.nextTick(done, error || prematureClose()),
  );
}

/** The web's end of one side of a stream. */
interface Side {
  methods: StreamOptions;
  /** Passes on to the stream what happens at that end. */
  watch(stream: StreamLike): void;
  /** The stream is being destroyed. */
  stop(error: unknown): Promise<unknown> | undefined;
}

function readingSide(web: any): Side {
  const reader = web.getReader();
  const core = findReadable(web)!;
  const read = function (this: Reader): void {
    reader.read().then(
      ({ value, done }: IteratorResult<unknown>) => this.push(done ? null : value),
      (error: unknown) => this.destroy(error || prematureClose()),
    );
  };
  return {
    methods: { read },
    watch: (stream) => reader.closed.catch((error: unknown) => stream.destroy(error || prematureClose())),
    stop: (error) => (core.status === "readable" ? reader.cancel(error) : undefined),
  };
}

function writingSide(web: any): Side {
  const writer = web.getWriter();
  const core = findWritable(web)!;
  const write = (chunk: unknown, _encoding: string, done: Done): void => {
    whenSettled(
      writer.ready.then(() => writer.write(chunk)),
      done,
    );
  };
  const final = (done: Done): void => (core.hasEnded ? done() : whenSettled(writer.close(), done));
  const watch = (stream: StreamLike): void => {
    whenSettled(
      writer.closed,
      (error) => (error || !stream.writableEnded) && stream.destroy(error ?? prematureClose()),
    );
  };
  const stop = (error: unknown): Promise<unknown> | undefined => {
    if (core.hasEnded) return undefined;
    return error ? writer.abort(error) : core.isClosing ? writer.closed : writer.close();
  };
  return { methods: { write, final }, watch, stop };
}

function join<Made>(Class: new (options: unknown) => Made, options: object, sides: Side[]): Made {
  const destroy = (error: unknown, done: Done): void => {
    const stopped = Promise.all(sides.map((side) => side.stop(error)));
    whenSettled(stopped, (failure) => done(error || failure));
  };
  const stream = new Class(Object.assign({ ...options, destroy }, ...sides.map((side) => side.methods)));
  for (const side of sides) side.watch(stream);
  return stream;
}

function optionsOf(given: unknown): Record<string, unknown> {
  const { highWaterMark, encoding, objectMode = false, decodeStrings = true, signal } = checkObject(given, "options");
  if (encoding !== undefined && !findEncoding(encoding)) throw wrongValue("options.encoding", encoding);
  checkBoolean(objectMode, "options.objectMode");
  checkBoolean(decodeStrings, "options.decodeStrings");
  return { highWaterMark, encoding, objectMode, decodeStrings, signal };
}

function checkReadable(web: unknown, name: string): void {
  if (!findReadable(web)) throw wrongType(name, "an instance of ReadableStream", web);
}

function checkWritable(web: unknown, name: string): void {
  if (!findWritable(web)) throw wrongType(name, "an instance of WritableStream", web);
}

export function readableFromWeb(web: unknown, options: unknown = {}): Reader {
  checkReadable(web, "readableStream");
  return join(Readable, optionsOf(options), [readingSide(web)]);
}

export function writableFromWeb(web: unknown, options: unknown = {}): Writer {
  checkWritable(web, "writableStream");
  return join(Writable, optionsOf(options), [writingSide(web)]);
}

function duplexFromWeb(pair: unknown = {}, options: any = {}): Duplexer {
  const { readable, writable } = checkObject(pair, "pair");
  checkReadable(readable, "pair.readable");
  checkWritable(writable, "pair.writable");
  const settings = { ...optionsOf(options), allowHalfOpen: options.allowHalfOpen ?? false };
  return join(Duplex, settings, [writingSide(writable), readingSide(readable)]);
}

Object.assign(Readable, { fromWeb: readableFromWeb });
Object.assign(Writable, { fromWeb: writableFromWeb });
Object.assign(Duplex, { fromWeb: duplexFromWeb });
