// `IncomingMessage`: a request that a server has received, or a response that a client has.
//
// Most requests have no body and are never read. So a message gets the state of a stream only when something asks for it,
// and until then it keeps the few facts from which that state can be made.

import { callable } from "../internal/classes.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import { ReadableState } from "../stream/core/reading.ts";
import { hideAccessors } from "../stream/core/setup.ts";
import { finished } from "../stream/finished.ts";
import { Readable } from "../stream/readable.ts";
import { AbortController, type AbortSignal } from "../web/abort.ts";
import { connectionReset } from "./errors.ts";
import { addField, type Fields, joinFields, listFields } from "./received_fields.ts";

/** What a message makes on demand, and what it needs for that. */
class Deferred {
  /** It is `null` while it is being made. */
  stream: ReadableState | null | undefined = undefined;
  /** Whether the parser has reached the end. A program that makes a message by itself may set `complete` sooner. */
  hasEnded: boolean = false;
  isCutShort: boolean = false;
  /** Whether the message would have ended and closed by now, had it been a stream. */
  isSpent: boolean = false;
  /** How many of the raw headers and trailers the parser has given. */
  headerCount: number = 0;
  trailerCount: number = 0;
  headers: Fields | undefined = undefined;
  trailers: Fields | undefined = undefined;
  headersDistinct: Record<string, string[]> | undefined = undefined;
  trailersDistinct: Record<string, string[]> | undefined = undefined;
  controller: AbortController | undefined = undefined;
}

/** An object may inherit from the class without having been through its constructor. */
const deferredOf = (message: Incoming): Deferred => (message._deferred ??= new Deferred());

function initializeIncoming(message: Incoming, socket: StreamLike): void {
  message._events = undefined;
  message._eventsCount = 0;
  message.socket = socket;
  message.complete = false;
  message.rawHeaders = [];
  message.rawTrailers = [];
  message.client = socket;
  message._dumped = false;
  message._deferred = new Deferred();
}

/** The fields that the parser is about to assign, or that seldom change, start as inherited ones. */
const DEFAULTS = {
  httpVersionMajor: null,
  httpVersionMinor: null,
  httpVersion: null,
  joinDuplicateHeaders: false,
  aborted: false,
  upgrade: null,
  url: "",
  method: null,
  statusCode: null,
  statusMessage: null,
  _consuming: false,
};

function becomeStream(message: Incoming, deferred: Deferred): ReadableState {
  deferred.stream = null;
  const state = new ReadableState(message, { highWaterMark: message.client?.readableHighWaterMark });
  deferred.stream = state;
  // Reading ahead would make it seem that the program consumes the body, so that waits until the program has started.
  state.readingMore = true;
  if (deferred.isSpent) {
    state.ended = state.endEmitted = true;
    state.lifecycle.destroyed = state.lifecycle.closed = state.lifecycle.closeEmitted = true;
  } else {
    state.ended = deferred.hasEnded;
    if (message._dumped && state.ended) state.read(0);
  }
  return state;
}

function discardRest(state: ReadableState): void {
  if (state.ended && state.length === 0) state.read(0);
  else state.resume();
}

/** Lets the socket read on, unless the server holds it back because the peer does not take its responses. */
export function resumeSocket(socket: StreamLike): void {
  if (socket?.readableFlowing === false && socket.readable && !socket._paused) socket.resume();
}

const Bare = class IncomingMessage extends Readable {
  declare socket: StreamLike;
  declare client: StreamLike;
  declare httpVersionMajor: number | null;
  declare httpVersionMinor: number | null;
  declare httpVersion: string | null;
  declare complete: boolean;
  declare rawHeaders: string[];
  declare rawTrailers: string[];
  declare joinDuplicateHeaders: boolean;
  declare aborted: boolean;
  declare upgrade: boolean | null;
  declare url: string;
  declare method: string | null;
  declare statusCode: number | null;
  declare statusMessage: string | null;
  /** Only a response has it. */
  declare req?: StreamLike;
  declare _consuming: boolean;
  declare _dumped: boolean;
  declare _deferred: Deferred;

  get connection(): StreamLike {
    return this.socket;
  }

  set connection(socket: StreamLike) {
    this.socket = socket;
  }

  get headers(): Fields {
    const deferred = deferredOf(this);
    return (deferred.headers ??= joinFields(this.rawHeaders, deferred.headerCount, this.joinDuplicateHeaders));
  }

  set headers(headers: Fields) {
    deferredOf(this).headers = headers;
  }

  get headersDistinct(): Record<string, string[]> {
    const deferred = deferredOf(this);
    return (deferred.headersDistinct ??= listFields(this.rawHeaders, deferred.headerCount));
  }

  set headersDistinct(headers: Record<string, string[]>) {
    deferredOf(this).headersDistinct = headers;
  }

  get trailers(): Fields {
    const deferred = deferredOf(this);
    return (deferred.trailers ??= joinFields(this.rawTrailers, deferred.trailerCount, this.joinDuplicateHeaders));
  }

  set trailers(trailers: Fields) {
    deferredOf(this).trailers = trailers;
  }

  get trailersDistinct(): Record<string, string[]> {
    const deferred = deferredOf(this);
    return (deferred.trailersDistinct ??= listFields(this.rawTrailers, deferred.trailerCount));
  }

  set trailersDistinct(trailers: Record<string, string[]>) {
    deferredOf(this).trailersDistinct = trailers;
  }

  /** It is aborted if the exchange is cut short. */
  get signal(): AbortSignal {
    const deferred = deferredOf(this);
    deferred.controller ??= new AbortController();
    if (deferred.isCutShort) deferred.controller.abort();
    return deferred.controller.signal;
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }

  override _read(): void {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    if (!this.complete) resumeSocket(this.socket);
  }

  override _destroy(error: unknown, done: Done): void {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit("aborted");
      cutShort(this);
    }
    const answer = (reason: unknown): void => {
      // A peer that goes away must not bring down a program that does not listen for that.
      process.nextTick(() => done(this.listenerCount("error") > 0 ? reason : null));
    };
    if (!this.aborted || !this.socket || this.socket.destroyed) return answer(error);
    this.socket.destroy(error);
    const stop = finished(this.socket, (failure) => {
      stop();
      answer(failure?.code === "ERR_STREAM_PREMATURE_CLOSE" ? error : (failure ?? error));
    });
  }

  _addHeaderLines(raw: string[] | undefined, count: number): void {
    if (!raw?.length) return;
    const deferred = deferredOf(this);
    const known = this.complete ? deferred.trailers : deferred.headers;
    if (this.complete) {
      this.rawTrailers = raw;
      deferred.trailerCount = count;
      deferred.trailersDistinct = undefined;
    } else {
      this.rawHeaders = raw;
      deferred.headerCount = count;
    }
    for (let at = 0; known && at < count; at += 2) this._addHeaderLine(raw[at], raw[at + 1], known);
  }

  _addHeaderLine(name: string, value: string, fields: Fields): void {
    addField(fields, name, value, this.joinDuplicateHeaders);
  }

  /** Throws the rest of the body away, so that the connection can go on to the next message. */
  _dump(): void {
    if (this._dumped) return;
    this._dumped = true;
    if (this._eventsCount > 0) this.removeAllListeners("data");
    const { stream, hasEnded } = deferredOf(this);
    if (stream || !hasEnded || this._eventsCount > 0) discardRest(this._readableState);
  }
};

export const IncomingMessage = callable(Bare, initializeIncoming);

export type Incoming = InstanceType<typeof Bare>;

hideAccessors(IncomingMessage.prototype);
Object.assign(IncomingMessage.prototype, DEFAULTS);
Object.defineProperty(IncomingMessage.prototype, "_readableState", {
  get(this: Incoming): ReadableState | null {
    const deferred = deferredOf(this);
    return deferred.stream === undefined ? becomeStream(this, deferred) : deferred.stream;
  },
  set(this: Incoming, state: ReadableState): void {
    deferredOf(this).stream = state;
  },
  configurable: true,
});

/** Gives a message what requests and responses have in common. `headers` shows the first `count` of its raw strings. */
export function receiveHead(message: Incoming, head: HttpHead, count: number): void {
  const version = head[2];
  const isUsual = version === 11;
  message.httpVersionMajor = isUsual ? 1 : Math.floor(version / 10);
  message.httpVersionMinor = isUsual ? 1 : version % 10;
  message.httpVersion = isUsual ? "1.1" : `${message.httpVersionMajor}.${message.httpVersionMinor}`;
  message._addHeaderLines(head[1], count);
}

export function receiveBody(message: Incoming, bytes: Uint8Array): void {
  if (!message._dumped && !message.push(bytes)) message.socket?.pause();
}

export function receiveEnd(message: Incoming, rawTrailers: string[] | undefined): void {
  const deferred = deferredOf(message);
  message.complete = deferred.hasEnded = true;
  if (rawTrailers) message._addHeaderLines(rawTrailers, rawTrailers.length);
  if (deferred.stream) message.push(null);
}

/** Lets a message that has been dumped end and close. If nothing listens, it only notes that, and says so. */
export function spend(message: Incoming): boolean {
  const deferred = deferredOf(message);
  if (deferred.stream || deferred.isSpent) return false;
  if (message._eventsCount > 0) becomeStream(message, deferred);
  else deferred.isSpent = true;
  return deferred.isSpent;
}

/** Whether the program has begun to read the body. */
export function isBeingRead(message: Incoming): boolean {
  const { stream } = deferredOf(message);
  return stream
    ? message._consuming || stream.resumeScheduled || stream.readableListening || stream.dataEmitted
    : false;
}

export function cutShort(message: Incoming): void {
  const deferred = deferredOf(message);
  deferred.isCutShort = true;
  deferred.controller?.abort();
}

/** The peer has gone before the exchange was over. */
export function abortIncoming(message: Incoming): void {
  cutShort(message);
  message.destroy(connectionReset("aborted"));
}
