// One connection to a server. It makes a request and a response for each message, and has the responses sent in order.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import { type Coded, coded } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import type { StreamLike } from "../stream/base.ts";
import { admit } from "./admission.ts";
import { requestReceived, responseSent } from "./channels.ts";
import { Deadlines } from "./deadlines.ts";
import * as incoming from "./incoming.ts";
import type { Incoming } from "./incoming.ts";
import { drain } from "./outbox.ts";
import { closeOutgoing, type Outgoing, type Owner } from "./outgoing.ts";
import { ENCODED, KEEPS_ALIVE, Parser, type Sink, UPGRADES } from "./parser.ts";
import { type Response, startSending } from "./response.ts";
import type { HttpServer } from "./server.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { STATUS_CODES } from "./status.ts";
import { leniencyOf, STRICT } from "./syntax.ts";
import { Tunnel } from "./tunnel.ts";

/** No more is read while this many pipelined requests wait for their turn. */
const MOST_WAITING = 1024;

const STATUS_BY_ERROR: Record<string, number | undefined> = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

function refuseEncoding(): never {
  throw coded(Error, "ERR_HTTP_SOCKET_ENCODING", "Changing the socket encoding is not allowed per RFC7230 Section 3.");
}

function closeExchange(response: Response, request: Incoming): void {
  const hasEndedUnheard = incoming.spend(request);
  closeOutgoing(response);
  if (hasEndedUnheard && request._eventsCount > 0) process.nextTick(() => request.emit("close"));
}

export class Connection implements Sink, Owner {
  readonly #server: HttpServer;
  readonly #settings: Settings;
  readonly #socket: StreamLike;
  readonly #parser: Parser;
  readonly #deadlines: Deadlines;
  readonly #leniency: number;
  readonly #listeners: [string, Callback][];
  /** The request that is coming in. */
  #request: Incoming | undefined = undefined;
  /** The response that has the socket, and those that come after it. */
  #response: Response | undefined = undefined;
  readonly #waiting: Queue<Response> = new Queue();
  /** How many bytes those have queued. */
  #backlog: number = 0;
  #requestCount: number = 0;
  #tunnel: Tunnel | undefined = undefined;
  #hasFailed: boolean = false;

  constructor(server: HttpServer, socket: StreamLike) {
    const { maxHeadersCount } = server;
    this.#server = server;
    this.#settings = settingsOf(server);
    this.#socket = socket;
    this.#parser = new Parser(this, "requests", server, (maxHeadersCount ?? 1000) || Infinity);
    this.#deadlines = new Deadlines(server, socket);
    this.#leniency = leniencyOf(server);
    this.#listeners = [
      ["data", (bytes) => this.#received(bytes)],
      ["end", () => this.#ended()],
      ["drain", () => this.#drained()],
      ["timeout", () => this.#timedOut()],
      ["error", (error) => this.#hasFailed || this.fault(error)],
      ["close", () => this.#closed()],
    ];
  }

  open(): void {
    const socket = this.#socket;
    socket.server = this.#server;
    socket.setEncoding = refuseEncoding;
    socket._paused = false;
    socket._httpMessage = null;
    if (this.#server.timeout) socket.setTimeout?.(this.#server.timeout);
    for (const [name, listener] of this.#listeners) socket.on(name, listener);
    this.#settings.connections.add(this);
  }

  destroy(): void {
    this.#socket.destroy();
  }

  /** Whether closing it would cut nothing short. */
  get isIdle(): boolean {
    return !this.#parser.isInMessage && (!this.#response || (this.#response.finished && this.#waiting.size === 0));
  }

  checkDeadlines(): void {
    if (!this.#deadlines.isRequestLate(this.#parser.isInBody)) return;
    this.fault(coded(Error, "ERR_HTTP_REQUEST_TIMEOUT", "Request timeout"));
  }

  // Receiving.

  #received(bytes: Bytes): void {
    this.#parser.feed(bytes);
    if (!this.#parser.isInMessage) return;
    this.#deadlines.requestGoesOn();
    const request = this.#request;
    if (!request?.upgrade || this.#tunnel) return;
    this.#tunnel = new Tunnel(this.#socket, request);
    this.#announceUpgrade(request, this.#tunnel, Buffer.alloc(0));
  }

  head(head: HttpHead): boolean {
    const server = this.#server;
    const flags = head[3];
    const request = new this.#settings.IncomingMessage(this.#socket);
    incoming.receiveHead(request, head, head[1].length);
    request.method = head[5] as string;
    request.url = head[6];
    if (server.joinDuplicateHeaders) request.joinDuplicateHeaders = true;
    this.#request = request;
    this.#deadlines.stopIdling();
    if (request.method === "CONNECT") {
      request.upgrade = true;
      return false;
    }
    request.upgrade = (flags & UPGRADES) !== 0 && Boolean(server.shouldUpgradeCallback(request));
    if (request.upgrade) return true;
    if (this.#settings.optimizesEmptyRequests && head[4] < 0 && !(flags & ENCODED)) {
      request._dumped = true;
      incoming.spend(request);
    }
    const response = this.#responseTo(request, flags);
    if (requestReceived.hasSubscribers) requestReceived.publish({ request, response, socket: this.#socket, server });
    if (this.#response) this.#waiting.push(response);
    else this.#send(response);
    if (this.#isCongested()) this.#holdBack();
    admit(server, request, response, flags, ++this.#requestCount);
    return true;
  }

  #responseTo(request: Incoming, flags: number): Response {
    const settings = this.#settings;
    const response = new settings.ServerResponse(request, settings.responseOptions);
    response.shouldKeepAlive = (flags & KEEPS_ALIVE) !== 0;
    response._keepAliveTimeout = this.#server.keepAliveTimeout;
    response._owner = this;
    if (settings.uniqueFields) response._uniqueFields = settings.uniqueFields;
    if (this.#leniency !== STRICT) response._leniency = this.#leniency;
    return response;
  }

  body(bytes: Bytes): void {
    incoming.receiveBody(this.#request!, bytes);
  }

  complete(rawTrailers: string[] | undefined): void {
    const request = this.#request!;
    this.#request = undefined;
    this.#deadlines.requestEnded();
    incoming.receiveEnd(request, rawTrailers);
    if (request.upgrade) this.#handOver(request);
    else incoming.resumeSocket(this.#socket);
  }

  /** Gives the socket to the program, which speaks another protocol on it from now on. */
  #handOver(request: Incoming): void {
    const socket = this.#socket;
    const rest = this.#parser.stop();
    this.#settings.connections.delete(this);
    for (const [name, listener] of this.#listeners) socket.removeListener(name, listener);
    if (this.#tunnel) return this.#tunnel.open(rest);
    socket.readableFlowing = null;
    this.#announceUpgrade(request, socket, rest);
  }

  #announceUpgrade(request: Incoming, stream: StreamLike, rest: Bytes): void {
    if (!this.#server.emit(request.method === "CONNECT" ? "connect" : "upgrade", request, stream, rest))
      stream.destroy();
  }

  // Sending.

  #send(response: Response): void {
    this.#response = response;
    startSending(response, this.#socket);
  }

  sent(message: Outgoing): void {
    const response = message as Response;
    const request = response.req;
    const socket = this.#socket;
    if (responseSent.hasSubscribers) responseSent.publish({ request, response, socket, server: this.#server });
    if (!incoming.isBeingRead(request)) request._dump();
    socket._httpMessage = response.socket = null;
    this.#response = undefined;
    process.nextTick(closeExchange, response, request);
    if (response._last) {
      if (typeof socket.destroySoon === "function") socket.destroySoon();
      else socket.end();
    } else if (this.#waiting.size > 0) {
      this.#send(this.#waiting.shift());
    } else if (this.#settings.connections.has(this)) {
      this.#deadlines.startIdling();
    }
    this.#readOn();
  }

  queued(change: number): void {
    this.#backlog += change;
    if (change < 0) this.#readOn();
  }

  #drained(): void {
    this.#readOn();
    if (this.#response) drain(this.#response);
  }

  /** Whether the peer sends requests faster than it takes their responses. */
  #isCongested(): boolean {
    if (this.#waiting.size === 0) return false;
    const socket = this.#socket;
    return (
      socket.writableNeedDrain || this.#backlog > socket.writableHighWaterMark || this.#waiting.size >= MOST_WAITING
    );
  }

  #holdBack(): void {
    this.#socket._paused = true;
    this.#socket.pause();
  }

  #readOn(): void {
    if (!this.#socket._paused || this.#isCongested()) return;
    this.#socket._paused = false;
    this.#socket.resume();
  }

  // Ending.

  fault(error: Coded): void {
    const socket = this.#socket;
    this.#hasFailed = true;
    if (this.#server.emit("clientError", error, socket)) return;
    if (socket.writable && !this.#response?._headerSent && !this.#tunnel) {
      const status = STATUS_BY_ERROR[error.code] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  #ended(): void {
    const error = this.#parser.finish();
    if (error) return this.fault(error);
    const last = this.#waiting.toArray().at(-1) ?? this.#response;
    if (last && this.#server.httpAllowHalfOpen) last._last = true;
    else this.#socket.end();
  }

  #timedOut(): void {
    const socket = this.#socket;
    const heeded = [this.#request, this.#response, this.#server].filter((each) => each?.emit("timeout", socket));
    if (heeded.length === 0) socket.destroy();
  }

  #closed(): void {
    const current = this.#response;
    const unanswered = current ? [current, ...this.#waiting.takeAll()] : this.#waiting.takeAll();
    this.#parser.stop();
    this.#settings.connections.delete(this);
    for (const response of unanswered) incoming.abortIncoming(response.req);
    if (this.#tunnel) incoming.abortIncoming(this.#request!);
    for (const response of unanswered) closeOutgoing(response);
  }
}
