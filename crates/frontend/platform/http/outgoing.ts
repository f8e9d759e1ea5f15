// `OutgoingMessage`: what a server's response and a client's request have in common.
//
// It acts as a writable stream without being one. Packages read and assign many of its fields, so those that Node has go by
// Node's names, and none is private, since packages also construct messages with `ServerResponse.call(this)`.

import { captureRejectionSymbol } from "../events/emitter.ts";
import { callable } from "../internal/classes.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { type Done, Stream, type StreamLike } from "../stream/base.ts";
import { borrowMembers } from "../stream/core/closing.ts";
import { hideAccessors } from "../stream/core/setup.ts";
import { getDefaultHighWaterMark } from "../stream/core/side.ts";
import { afterDestruction, notImplemented, nullValue } from "../stream/errors.ts";
import { forEachField, type GivenFields, Head } from "./head.ts";
import { Headed } from "./headed.ts";
import {
  type Batch,
  type Data,
  flush,
  type Piece,
  send,
  sendBatch,
  sendBody,
  sendLast,
  sendRaw,
  sizeOf,
} from "./outbox.ts";
import { STRICT } from "./syntax.ts";

/** The server's connection that a response belongs to. */
export interface Owner {
  /** The response has queued this many more bytes, or fewer. */
  queued(change: number): void;
  /** All of the response has been written. */
  sent(message: Outgoing): void;
}

export interface OutgoingOptions {
  highWaterMark?: number;
  rejectNonStandardBodyWrites?: boolean;
}

export function initializeOutgoing(message: Outgoing, options?: OutgoingOptions): void {
  message._events = undefined;
  message._eventsCount = 0;
  message.socket = null;
  message.outputData = [];
  message.outputSize = 0;
  message.writable = true;
  message.destroyed = false;
  message.finished = false;
  message.chunkedEncoding = false;
  message.shouldKeepAlive = true;
  message.useChunkedEncodingByDefault = true;
  message.sendDate = false;
  message._last = false;
  message._hasBody = true;
  message._contentLength = null;
  message._header = null;
  message._headerSent = false;
  message._closed = false;
  message._isFlushed = false;
  message._keepAliveTimeout = 0;
  message._fields = undefined;
  message._batch = undefined;
  message._corks = 0;
  message._owner = undefined;
  message._options = options;
}

/** The fields that few messages change are inherited, which makes a message quicker to create. */
const DEFAULTS = {
  maxRequestsOnConnectionReached: false,
  strictContentLength: false,
  _bodySize: 0,
  _defaultKeepAlive: true,
  _error: null,
  _leniency: STRICT,
  _needsDrain: false,
  _removedConnection: false,
  _removedContLen: false,
  _removedTE: false,
  _trailer: "",
  _uniqueFields: undefined,
};

function checkData(data: unknown): void {
  if (typeof data === "string" || data instanceof Uint8Array) return;
  throw data === null ? nullValue() : wrongType("chunk", "of type string or an instance of Buffer or Uint8Array", data);
}

/** Reports a write that comes too late. */
function refuse(message: Outgoing, callback: Done | undefined): void {
  const error = message.finished
    ? coded(Error, "ERR_STREAM_WRITE_AFTER_END", "write after end")
    : afterDestruction("write");
  const wasDestroyed = message.destroyed;
  process.nextTick(() => {
    callback?.(error);
    if (!wasDestroyed && !message._closed) message.emit("error", error);
  });
}

/** Holds the body to the length that the program has declared, if it has asked for that. */
function countStrictly(message: Outgoing, size: number, isLast: boolean): void {
  const declared = message._header ? message._contentLength : Number(message.getHeader("content-length") ?? NaN);
  const total = message._bodySize + size;
  const isBound = message._hasBody && !message.chunkedEncoding && !message.hasHeader("transfer-encoding");
  if (isBound && declared !== null && (total > declared || (isLast && total < declared))) {
    const text = `Response body's content-length of ${total} byte(s) does not match the content-length of ${declared} byte(s) set in header`;
    throw coded(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", text);
  }
  message._bodySize = total;
}

/** Says whether what is written is to be sent, which it is not in a response to `HEAD`, for one. */
function takesBody(message: Outgoing): boolean {
  if (message._hasBody || !message._options?.rejectNonStandardBodyWrites) return message._hasBody;
  const text = "Adding content for this request method or response status is not allowed.";
  throw coded(Error, "ERR_HTTP_BODY_NOT_ALLOWED", text);
}

function lastWritten(message: Outgoing, error: unknown, callback: Done | undefined): void {
  if (error || message.socket?._hadError) {
    callback?.(error ?? message._error ?? afterDestruction("end"));
    return;
  }
  message._isFlushed = true;
  message._owner?.sent(message);
  callback?.(null);
  message.emit("finish");
}

function endAgain(message: Outgoing, callback: Done): void {
  if (!message._isFlushed) message.once("finish", callback);
  else callback(coded(Error, "ERR_STREAM_ALREADY_FINISHED", "Cannot call end after a stream was finished"));
}

const Bare = class OutgoingMessage extends (Stream as unknown as typeof Headed) {
  declare socket: StreamLike;
  declare outputData: Piece[];
  declare outputSize: number;
  declare writable: boolean;
  declare destroyed: boolean;
  /** Whether `end` has been called. */
  declare finished: boolean;
  declare chunkedEncoding: boolean;
  declare shouldKeepAlive: boolean;
  declare useChunkedEncodingByDefault: boolean;
  declare maxRequestsOnConnectionReached: boolean;
  declare strictContentLength: boolean;
  /** Whether the connection closes after this message. */
  declare _last: boolean;
  declare _hasBody: boolean;
  declare _contentLength: number | null;
  declare _headerSent: boolean;
  declare _closed: boolean;
  declare _keepAliveTimeout: number;
  declare _defaultKeepAlive: boolean;
  declare _isFlushed: boolean;
  declare _needsDrain: boolean;
  declare _bodySize: number;
  declare _batch: Batch | undefined;
  declare _corks: number;
  declare _error: unknown;
  declare _owner: Owner | undefined;
  declare _options: OutgoingOptions | undefined;
  /** Only a response has the first two, and only a request the third. */
  declare statusCode?: number;
  declare _maxRequestsPerSocket?: number;
  declare agent?: StreamLike;

  get connection(): StreamLike {
    return this.socket;
  }

  set connection(socket: StreamLike) {
    this.socket = socket;
  }

  get closed(): boolean {
    return this._closed;
  }

  get errored(): unknown {
    return this._error;
  }

  get writableCorked(): number {
    return this._corks;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableFinished(): boolean {
    return this._isFlushed;
  }

  get writableHighWaterMark(): number {
    return this.socket?.writableHighWaterMark ?? this._options?.highWaterMark ?? getDefaultHighWaterMark(false);
  }

  get writableLength(): number {
    return this.outputSize + (this._batch?.framedSize ?? 0) + (this.socket?.writableLength ?? 0);
  }

  get writableNeedDrain(): boolean {
    return this._needsDrain && !this.destroyed && !this.finished;
  }

  get writableObjectMode(): boolean {
    return false;
  }

  write(data: Data, encoding?: string | Done, callback?: Done): boolean {
    const done = typeof encoding === "function" ? encoding : typeof callback === "function" ? callback : undefined;
    const piece = { data, encoding: typeof encoding === "string" ? encoding : undefined, callback: done };
    checkData(data);
    if (this.finished || this.destroyed) {
      refuse(this, done);
      return false;
    }
    const size = sizeOf(data, piece.encoding);
    if (this.strictContentLength) countStrictly(this, size, false);
    if (!this._header) this._implicitHeader();
    if (!takesBody(this)) {
      if (done) process.nextTick(done);
      return true;
    }
    const isWelcome = sendBody(this, piece, size);
    if (!isWelcome) this._needsDrain = true;
    return isWelcome;
  }

  end(given?: Data | Done | null, encoding?: string | Done, callback?: Done): this {
    const last = typeof given === "function" ? given : typeof encoding === "function" ? encoding : callback;
    const done = typeof last === "function" ? last : undefined;
    const charset = typeof encoding === "string" ? encoding : undefined;
    let data = typeof given === "function" || !given ? "" : given;
    if (this.finished) {
      if (data !== "") refuse(this, done);
      else if (done) endAgain(this, done);
      return this;
    }
    checkData(data);
    if (this.destroyed && data !== "") {
      this.finished = true;
      return this;
    }
    if (this.strictContentLength) countStrictly(this, sizeOf(data, charset), true);
    if (!this._header) {
      this._contentLength = sizeOf(data, charset);
      this._implicitHeader();
    }
    if (data !== "" && !takesBody(this)) data = "";
    this.finished = true;
    sendLast(this, data, charset, (error) => lastWritten(this, error, done));
    if (this.outputData.length === 0 && this.socket?._httpMessage === this) this._finish();
    return this;
  }

  flushHeaders(): void {
    if (!this._header) this._implicitHeader();
    send(this, "", "latin1");
  }

  cork(): void {
    this._corks++;
    this.socket?.cork();
  }

  uncork(): void {
    if (this._corks === 0) return;
    this._corks--;
    sendBatch(this);
    this.socket?.uncork();
  }

  setTimeout(milliseconds: number, callback?: Callback): this {
    if (callback) this.on("timeout", callback);
    if (this.socket) this.socket.setTimeout(milliseconds);
    else this.once("socket", (socket) => socket.setTimeout(milliseconds));
    return this;
  }

  destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._error = error;
    if (this.socket) this.socket.destroy(error);
    else this.once("socket", (socket) => socket.destroy(error));
    return this;
  }

  override pipe(): undefined {
    this.emit("error", coded(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
  }

  override [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }

  /** Settles the head from what the message has been told so far. */
  _implicitHeader(): void {
    throw notImplemented("_implicitHeader");
  }

  /** Settles the head, with the given fields or else with those that have been set. */
  _storeHeader(startLine: string, fields?: GivenFields | null): void {
    const head = new Head(this, startLine);
    if (fields) forEachField(fields, (name, value) => head.add(name, value));
    else this._fields?.forEach((field) => void head.add(field.name, field.value));
    this._header = head.finish();
    this._headerSent = false;
    if (head.isUrgent) send(this, "", "latin1");
  }

  _send(data: Data, encoding?: string, callback?: Done): boolean {
    return send(this, data, encoding, callback);
  }

  _writeRaw(data: Data, encoding?: string | Done, callback?: Done): boolean {
    if (typeof encoding === "function") return sendRaw(this, data, undefined, encoding);
    return sendRaw(this, data, encoding, callback);
  }

  _flush(): void {
    flush(this);
  }

  /** All of the message has been handed to the socket. */
  _finish(): void {
    this.emit("prefinish");
  }
};

export const OutgoingMessage = callable(Bare, initializeOutgoing);

export type Outgoing = InstanceType<typeof Bare>;

hideAccessors(OutgoingMessage.prototype);
borrowMembers(OutgoingMessage.prototype, Headed.prototype);
Object.assign(OutgoingMessage.prototype, DEFAULTS);

/** Gives a message the socket, which takes over its corks. */
export function giveSocket(message: Outgoing, socket: StreamLike): void {
  socket._httpMessage = message;
  if (message.socket === socket) return;
  message.socket = socket;
  for (let corks = message._corks; corks > 0; corks--) socket.cork();
}

/** Nothing more will become of a message. */
export function closeOutgoing(message: Outgoing): void {
  if (message._closed) return;
  message.destroyed = message._closed = true;
  message.emit("close");
}
