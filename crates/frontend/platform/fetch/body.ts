// https://fetch.spec.whatwg.org/#concept-body

import { CONTENTS, Contents, decodeText, isBlob } from "../blob/contents.ts";
import { bytesOfView, isArrayBuffer, joinBytes } from "../buffer/encodings.ts";
import { isDisturbed } from "../stream/status.ts";
import { URLSearchParams } from "../web/search_params.ts";
import { CORE, findReadable } from "../webstreams/brand.ts";
import { ByteController } from "../webstreams/core/bytes.ts";
import { DefaultLock, type ReadableCore } from "../webstreams/core/readable.ts";
import { tee } from "../webstreams/core/tee.ts";
import { StreamIterator, streamOfIterable } from "../webstreams/iteration.ts";
import { ReadableStream } from "../webstreams/readable.ts";
import { streamOfBytes } from "../webstreams/sources.ts";
import { findEntries } from "./form_data.ts";
import type { HeaderList } from "./header_list.ts";
import { encodeMultipart, newBoundary } from "./multipart.ts";

/** Bytes that can be read any number of times. Text is kept as it is, since it is mostly wanted back as text. */
export type Source = string | Contents;

const encode = (text: string): Uint8Array<ArrayBuffer> => new Uint8Array($Bytes.encode(text, "utf8"));

function streamOfSource(source: Source): ReadableCore {
  if (typeof source !== "string") return streamOfBytes(source.chunks());
  const pull = (): void => {
    if (source !== "") controller.enqueue(encode(source));
    controller.end();
  };
  const controller = new ByteController({ pull, cancel() {} });
  return controller.start().stream;
}

/** The bytes of a body, as a source or as a stream. One that has a source makes its stream only if that is asked for. */
export class Body {
  readonly source: Source | undefined;
  #stream: ReadableStream | undefined;
  /** Whether the source has been read in the stream's place. */
  #isTaken = false;

  constructor(content: Source | ReadableStream) {
    if (typeof content === "string" || content instanceof Contents) this.source = content;
    else this.#stream = content;
  }

  get stream(): ReadableStream {
    if (!this.#stream) {
      this.#stream = new ReadableStream(streamOfSource(this.source!));
      if (this.#isTaken) this.takeSource();
    }
    return this.#stream;
  }

  get isUsed(): boolean {
    return this.#stream ? this.#stream[CORE].isDisturbed : this.#isTaken;
  }

  get isUnusable(): boolean {
    return this.isUsed || (this.#stream?.[CORE].isLocked ?? false);
  }

  /** Uses up a body that has a source. Its stream then looks as if it had been read to the end. */
  takeSource(): Source {
    this.#isTaken = true;
    if (this.#stream) new DefaultLock(this.#stream[CORE]).attached.cancel(undefined);
    return this.source!;
  }

  /** Uses it up, and gives a body that has its bytes. */
  transfer(): Body {
    if (this.source !== undefined) return new Body(this.takeSource());
    this.stream[CORE].isDisturbed = true;
    return new Body(ReadableStream.from({ [Symbol.asyncIterator]: () => this.chunks() }));
  }

  clone(): Body {
    if (this.source !== undefined) return new Body(this.source);
    const [kept, given] = tee(this.stream[CORE]);
    this.#stream = new ReadableStream(kept);
    return new Body(new ReadableStream(given));
  }

  chunks(): StreamIterator {
    return new StreamIterator(this.stream[CORE], true);
  }

  bytes(): Promise<ArrayBuffer> | ArrayBuffer {
    if (this.source === undefined) return readAll(new DefaultLock(this.stream[CORE]));
    const source = this.takeSource();
    return typeof source === "string" ? $Bytes.encode(source, "utf8") : source.read();
  }

  async text(): Promise<string> {
    const { source } = this;
    if (typeof source !== "string") return decodeText(new Uint8Array(await this.bytes()));
    this.takeSource();
    return (source.charCodeAt(0) === 0xfeff ? source.slice(1) : source).toWellFormed();
  }
}

export function checkChunk(chunk: unknown): Uint8Array {
  if (!(chunk instanceof Uint8Array)) throw new TypeError("Received non-Uint8Array chunk");
  return chunk;
}

async function readAll(lock: DefaultLock): Promise<ArrayBuffer> {
  const chunks = [];
  for (let next = await lock.next(); !next.done; next = await lock.next()) chunks.push(checkChunk(next.value));
  return joinBytes(chunks);
}

/** A stream of an iterable's chunks as bytes. Cancelling it reaches the iterator even while that is being waited for. */
function streamOfChunks(iterable: AsyncIterable<unknown>): ReadableStream {
  const iterator = iterable[Symbol.asyncIterator]();
  const next = async (): Promise<IteratorResult<unknown>> => {
    const { value, done } = await iterator.next();
    if (done) return { value, done };
    const bytes = typeof value === "string" ? encode(value) : new Uint8Array(value as Uint8Array);
    return bytes.length > 0 ? { value: bytes } : next();
  };
  const stop = async (): Promise<unknown> => (await iterator.return?.()) ?? {};
  return new ReadableStream(streamOfIterable({ [Symbol.asyncIterator]: () => ({ next, return: stop }) }));
}

const unusable = (): TypeError => new TypeError("Response body object should not be disturbed or locked");

const copyOf = (bytes: Uint8Array): Body => new Body(new Contents([new Uint8Array(bytes)]));

/** https://fetch.spec.whatwg.org/#concept-bodyinit-extract. It gives the headers the body's type, if they have none. */
export function extractBody(given: any, headers: HeaderList): Body {
  const typed = (source: Source, type: string): Body => {
    if (type) headers.offer("content-type", type);
    return new Body(source);
  };
  if (typeof given === "string") return typed(given, "text/plain;charset=UTF-8");
  if (ArrayBuffer.isView(given)) return copyOf(bytesOfView(given));
  if (isArrayBuffer(given)) return copyOf(new Uint8Array(given));
  if (isBlob(given)) return typed(given[CONTENTS], given.type);
  if (given instanceof URLSearchParams) return typed(`${given}`, "application/x-www-form-urlencoded;charset=UTF-8");
  const entries = findEntries(given);
  if (entries) {
    const boundary = newBoundary();
    return typed(encodeMultipart(entries, boundary), `multipart/form-data; boundary=${boundary}`);
  }
  if (typeof given[Symbol.asyncIterator] !== "function") return extractBody(`${given}`, headers);
  if (isDisturbed(given) || given.locked) throw unusable();
  return new Body(findReadable(given) ? given : streamOfChunks(given));
}
