// https://fetch.spec.whatwg.org/#http-network-fetch: one request and its response, over `http` or `https`.

import { addAbortListener } from "../events/abort.ts";
import type { StreamLike } from "../stream/base.ts";
import { ignore } from "../webstreams/arguments.ts";
import { ByteController } from "../webstreams/core/bytes.ts";
import type { ReadableCore } from "../webstreams/core/readable.ts";
import { ReadableStream } from "../webstreams/readable.ts";
import { Body, checkChunk } from "./body.ts";
import { decode } from "./decoding.ts";
import { failure, translate } from "./failures.ts";
import { fromUtf8, HeaderList } from "./header_list.ts";
import { frame, headersFor, isSecure, lengthOf, open, wrongLength } from "./outgoing.ts";
import type { RequestRecord } from "./request_record.ts";
import { forbidsBody, ResponseRecord } from "./response.ts";

// These are in milliseconds.
const CONNECT_TIMEOUT = 10_000;
const SILENCE_TIMEOUT = 300_000;

/** So much of a body is read before anyone asks, so that a small one that is never read frees its connection. */
const READ_AHEAD = 64 * 1024;

/** Closes the connection of a body that nobody can read any more. */
const abandoned = new FinalizationRegistry<ReadableCore>((stream) => {
  if (!stream.isLocked) stream.cancel(undefined).catch(ignore);
});

class Exchange {
  readonly response = Promise.withResolvers<ResponseRecord>();
  readonly #request: RequestRecord;
  readonly #outgoing: StreamLike;
  readonly #abortListener: Disposable | undefined;
  #connectTimer: Timer | undefined;
  /** The chunks of the request's body, while they are being sent. */
  #upload: AsyncIterator<unknown> | undefined;
  /** The stream of the response's body, once there is one. */
  #download: ByteController | undefined;
  #isComplete = false;

  constructor(request: RequestRecord) {
    const { method, url, signal, body } = request;
    signal?.throwIfAborted();
    const headers = headersFor(request);
    const length = lengthOf(request);
    frame(headers, method, length);
    this.#request = request;
    this.#outgoing = open(method, url, headers)
      .on("socket", (socket: StreamLike) => this.#awaitConnection(socket))
      .on("response", (message: StreamLike) => this.#receive(message))
      .on("error", (error: unknown) => this.#fail(translate(error)))
      .on("close", () => this.#onClose());
    this.#abortListener = signal ? addAbortListener(signal, () => this.#stop(signal.reason, signal.reason)) : undefined;
    if (!body || typeof body.source === "string") this.#outgoing.end(body?.source);
    else this.#send(body.source?.chunks() ?? body.chunks(), length).catch((error) => this.#fail(error));
  }

  #awaitConnection(socket: StreamLike): void {
    const watchSilence = (): void => {
      clearTimeout(this.#connectTimer);
      this.#outgoing.setTimeout(SILENCE_TIMEOUT, () => this.#onSilence());
    };
    if (!socket.connecting) return watchSilence();
    const { url } = this.#request;
    const message = `Connect Timeout Error (attempted address: ${url.hostAndPort}, timeout: ${CONNECT_TIMEOUT}ms)`;
    this.#connectTimer = $setTimeout(
      () => this.#fail(failure("ConnectTimeoutError", message)),
      CONNECT_TIMEOUT,
    ).unref();
    socket.once(isSecure(url) ? "secureConnect" : "connect", watchSilence);
  }

  #onSilence(): void {
    if (!this.#download) this.#fail(failure("HeadersTimeoutError", "Headers Timeout Error"));
    else if (this.#download.wantsChunk) this.#fail(failure("BodyTimeoutError", "Body Timeout Error"));
  }

  async #send(chunks: AsyncIterator<unknown>, length: number | undefined): Promise<void> {
    const outgoing = this.#outgoing;
    let sent = 0;
    this.#upload = chunks;
    for (let next = await chunks.next(); !next.done && this.#upload; next = await chunks.next()) {
      const chunk = typeof next.value === "string" ? new Uint8Array($Bytes.encode(next.value, "utf8")) : next.value;
      sent += checkChunk(chunk).length;
      if (sent > (length ?? Infinity)) throw wrongLength();
      if (!outgoing.write(chunk)) await new Promise((resolve) => outgoing.once("drain", resolve));
    }
    if (!this.#upload) return;
    this.#upload = undefined;
    if (sent < (length ?? 0)) throw wrongLength();
    outgoing.end();
  }

  #receive(message: StreamLike): void {
    const { statusCode, statusMessage, rawHeaders } = message;
    const response = new ResponseRecord(statusCode, fromUtf8(statusMessage), new HeaderList());
    for (let at = 0; at < rawHeaders.length; at += 2)
      response.headers.append(rawHeaders[at].toLowerCase(), rawHeaders[at + 1]);
    message.on("error", (error: unknown) => this.#fail(translate(error)));
    try {
      // There is nobody to ask for a proxy's password.
      if (statusCode === 407) throw new Error();
      if (this.#request.method === "HEAD" || forbidsBody(statusCode)) message.on("end", () => this.#finish()).resume();
      else response.body = this.#bodyOf(message, decode(message, response.headers.get("content-encoding")));
      this.response.resolve(response);
    } catch (error) {
      this.#fail(error);
    }
  }

  #bodyOf(message: StreamLike, content: StreamLike): Body {
    const cancel = (reason: unknown): void => {
      // A message that has all arrived leaves its connection fit for another.
      if (message.complete && content === message) content.resume();
      else this.#stop(reason, reason);
      if (content !== message) content.destroy();
    };
    const controller = new ByteController({ pull: () => void content.resume(), cancel }, READ_AHEAD).start();
    this.#download = controller;
    content.on("data", (chunk: Uint8Array) => {
      // The chunk shares its memory with others, which the reader must neither see nor take away.
      if (chunk.length > 0) controller.enqueue(new Uint8Array(chunk));
      if (controller.isOpen && controller.desiredSize! <= 0) content.pause();
    });
    content.on("error", (error: unknown) => this.#fail(translate(error)));
    content.on("end", () => this.#finish());
    // The signal can spoil the body until all of that has been read.
    if (this.#abortListener) controller.stream.ended.promise.then(this.#abortListener[Symbol.dispose], ignore);
    const stream = new ReadableStream(controller.stream);
    abandoned.register(stream, controller.stream);
    return new Body(stream);
  }

  /** The response has all come. If the request has not all gone, the server does not want the rest. */
  #finish(): void {
    this.#isComplete = true;
    if (!this.#download) this.#abortListener?.[Symbol.dispose]();
    if (this.#upload) this.#hangUp(undefined);
    try {
      this.#download?.end();
    } catch {
      // A reader has part of an element, and the stream has told it so.
    }
  }

  /** `http` closes a request with no other event if the server switches protocols unasked. */
  #onClose(): void {
    if (!this.#outgoing.res || this.#outgoing.res.upgrade) this.#fail(failure("SocketError", "bad upgrade"));
  }

  #fail(cause: unknown): void {
    if (!this.#isComplete) this.#stop(cause, new TypeError("terminated", { cause }));
  }

  /** Fails whichever is awaited: the response with one error, or its body with the other. */
  #stop(ofResponse: unknown, ofBody: unknown): void {
    clearTimeout(this.#connectTimer);
    this.#abortListener?.[Symbol.dispose]();
    this.response.reject(ofResponse);
    this.#download?.fail(ofBody);
    // By now the connection may be another request's.
    if (!this.#isComplete) this.#hangUp(ofResponse);
  }

  #hangUp(reason: unknown): void {
    this.#upload?.return?.(reason).catch(ignore);
    this.#upload = undefined;
    this.#outgoing.destroy();
  }
}

export const exchange = (request: RequestRecord): Promise<ResponseRecord> => new Exchange(request).response.promise;
