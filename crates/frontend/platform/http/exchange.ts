// A client's request for as long as it has a socket: it is sent, its response is read, and the socket is given back.

import type { Bytes } from "../buffer/buffer.ts";
import type { Coded } from "../internal/errors.ts";
import type { StreamLike } from "../stream/base.ts";
import { requestFailed, responseReceived } from "./channels.ts";
import { connectionReset } from "./errors.ts";
import * as incoming from "./incoming.ts";
import { type Incoming, IncomingMessage } from "./incoming.ts";
import { drain, flush } from "./outbox.ts";
import { closeOutgoing, giveSocket } from "./outgoing.ts";
import { KEEPS_ALIVE, Parser, type Sink, UPGRADES } from "./parser.ts";
import type { Request } from "./request.ts";

export function reportError(request: Request, error: unknown): void {
  if (requestFailed.hasSubscribers) requestFailed.publish({ request, error });
  request.emit("error", error);
}

function ignore(): void {}

export class Exchange implements Sink {
  readonly #request: Request;
  readonly #socket: StreamLike;
  readonly #parser: Parser;
  #listeners: [string, Callback][] = [];
  /** The response that is coming in, which may be an interim one. */
  #message: Incoming | undefined = undefined;
  #passesTimeoutsOn: boolean = false;
  #isOver: boolean = false;

  constructor(request: Request, socket: StreamLike) {
    this.#request = request;
    this.#socket = socket;
    this.#parser = new Parser(this, "responses", request, Infinity);
    // The socket may fail before the tick in which the exchange starts.
    this.#listen("error", (error) => this.#failed(error));
  }

  /** The request's listeners run in the request's asynchronous context, whoever has opened the socket. */
  #listen(name: string, action: (value: any) => void): void {
    const listener = (value: unknown): void => {
      const outer = $Platform.enterFrame(this.#request._frame);
      try {
        action(value);
      } finally {
        $Platform.enterFrame(outer);
      }
    };
    this.#listeners.push([name, listener]);
    this.#socket.on(name, listener);
  }

  #unlisten(...names: string[]): void {
    const isMeant = ([name]: [string, Callback]): boolean => names.length === 0 || names.includes(name);
    for (const [name, listener] of this.#listeners.filter(isMeant)) this.#socket.removeListener(name, listener);
    this.#listeners = this.#listeners.filter((each) => !isMeant(each));
  }

  start(): void {
    const request = this.#request;
    const socket = this.#socket;
    request._exchange = this;
    giveSocket(request, socket);
    this.#listen("data", (bytes) => this.#received(bytes));
    this.#listen("end", () => this.#ended());
    this.#listen("close", () => this.#closed());
    this.#listen("drain", () => drain(request));
    if (request._heedsTimeouts || request.timeout !== undefined || request.agent?.options?.timeout)
      this.passTimeoutsOn();
    request.emit("socket", socket);
    flush(request);
    if (socket.closed && socket._readableState?.closeEmitted) this.#closed();
  }

  /** Gives the socket back unused. */
  cancel(): StreamLike {
    this.#unlisten();
    return this.#socket;
  }

  /** As in Node, a request hears of only the first timeout. */
  passTimeoutsOn(): void {
    if (this.#passesTimeoutsOn || this.#isOver) return;
    this.#passesTimeoutsOn = true;
    const request = this.#request;
    const listener = (): unknown => request.emit("timeout");
    this.#listeners.push(["timeout", listener]);
    this.#socket.once("timeout", listener);
  }

  // Receiving.

  #received(bytes: Bytes): void {
    this.#parser.feed(bytes);
    if (this.#request.res?.complete) this.#unlisten("data", "end");
  }

  head(head: HttpHead): boolean {
    const request = this.#request;
    if (request.res) {
      // Nothing has asked for this one. The first is still delivered, but the connection cannot be trusted.
      this.#parser.stop();
      request.shouldKeepAlive = false;
      this.#socket.destroy();
      return false;
    }
    const status = head[5] as number;
    const response = new IncomingMessage(this.#socket);
    incoming.receiveHead(response, head, Math.min(head[1].length, 2 * (request.maxHeadersCount ?? 1000) || Infinity));
    response.statusCode = status;
    response.statusMessage = head[6];
    response.joinDuplicateHeaders = request.joinDuplicateHeaders === true;
    response.upgrade = request.method === "CONNECT" || (status === 101 && (head[3] & UPGRADES) !== 0);
    this.#message = response;
    if (response.upgrade) return false;
    if (status >= 100 && status < 200 && status !== 101) {
      this.#inform(response);
      return false;
    }
    if (!(head[3] & KEEPS_ALIVE) || status === 101) request.shouldKeepAlive = false;
    this.#announce(response);
    return request.method !== "HEAD" && status !== 101 && status !== 204 && status !== 304;
  }

  #inform(interim: Incoming): void {
    const { statusCode, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor, headers, rawHeaders } = interim;
    const information = {
      statusCode,
      statusMessage,
      httpVersion,
      httpVersionMajor,
      httpVersionMinor,
      headers,
      rawHeaders,
    };
    if (statusCode === 100) this.#request.emit("continue");
    this.#request.emit("information", information);
  }

  #announce(response: Incoming): void {
    const request = this.#request;
    request.res = response;
    response.req = request;
    response.on("end", () => this.#responseEnded());
    this.#listen("timeout", () => response.emit("timeout"));
    if (responseReceived.hasSubscribers) responseReceived.publish({ request, response });
    if (request.aborted || !request.emit("response", response)) response._dump();
  }

  body(bytes: Bytes): void {
    incoming.receiveBody(this.#message!, bytes);
  }

  complete(rawTrailers: string[] | undefined): void {
    const response = this.#message!;
    incoming.receiveEnd(response, rawTrailers);
    if (response.upgrade) this.#handOver(response);
    else if (response.statusCode === 101) this.#parser.stop();
    else incoming.resumeSocket(this.#socket);
  }

  /** Gives the socket to the program, which speaks another protocol on it from now on. */
  #handOver(response: Incoming): void {
    const request = this.#request;
    const socket = this.#socket;
    const rest = this.#parser.stop();
    const event = request.method === "CONNECT" ? "connect" : "upgrade";
    request.res = response;
    if (request.listenerCount(event) === 0) return void socket.destroy();
    this.#isOver = request.upgradeOrConnect = true;
    this.#unlisten();
    socket.emit("agentRemove");
    socket._httpMessage = socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    closeOutgoing(request);
  }

  // Ending.

  #responseEnded(): void {
    const request = this.#request;
    const socket = this.#socket;
    if (!request.shouldKeepAlive) {
      if (!socket.writable) return;
      if (typeof socket.destroySoon === "function") socket.destroySoon();
      else socket.end();
    } else if (request.writableFinished) {
      this.#release();
    } else {
      request.once("finish", () => this.#release());
    }
  }

  /** Both messages are complete, so the socket can serve another request. */
  #release(): void {
    const request = this.#request;
    const socket = this.#socket;
    if (this.#isOver || request.destroyed || socket.destroyed) return;
    this.#isOver = request.destroyed = true;
    if (this.#passesTimeoutsOn) socket.setTimeout?.(0);
    this.#unlisten();
    request.res!.socket = null;
    socket.on("error", ignore);
    process.nextTick(() => {
      closeOutgoing(request);
      socket.removeListener("error", ignore);
      socket.emit("free");
    });
  }

  fault(error: Coded): void {
    this.#unlisten("data", "end");
    this.#socket.destroy();
    this.#report(error);
  }

  #report(error: unknown): void {
    this.#socket._hadError = true;
    reportError(this.#request, error);
  }

  /** A response that runs until the connection closes is complete now. Any other stays incomplete. */
  #stopParsing(): void {
    this.#parser.finish();
    this.#parser.stop();
  }

  #failed(error: unknown): void {
    this.#report(error);
    this.#stopParsing();
    this.#unlisten("data", "end");
  }

  #ended(): void {
    this.#reportHangUp();
    this.#stopParsing();
    this.#socket.destroy();
  }

  #reportHangUp(): void {
    if (!this.#request.res && !this.#socket._hadError) this.#report(connectionReset("socket hang up"));
  }

  #closed(): void {
    const request = this.#request;
    if (this.#isOver) return;
    this.#isOver = request.destroyed = true;
    // What the socket had buffered while the response was paused would be lost with it.
    for (const bytes of this.#socket.readableBuffer ?? []) this.#parser.feed(bytes);
    this.#parser.stop();
    if (request.res && !request.res.complete) incoming.abortIncoming(request.res);
    this.#reportHangUp();
    request.outputData.length = 0;
    closeOutgoing(request);
  }
}
