// `ClientRequest`.

import { Buffer } from "../buffer/buffer.ts";
import { addAbortListener } from "../events/abort.ts";
import { checkBoolean, checkInteger, checkSignal } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { abortError } from "../internal/errors.ts";
import { checkTimeout } from "../net/socket.ts";
import type { StreamLike } from "../stream/base.ts";
import { globalAgents } from "./agent.ts";
import { requestCreated, requestSent } from "./channels.ts";
import { connect, dial, giveUp } from "./dialling.ts";
import { headersSent } from "./errors.ts";
import { Exchange } from "./exchange.ts";
import { uniqueFieldsOf } from "./headed.ts";
import type { Incoming } from "./incoming.ts";
import { initializeOutgoing, OutgoingMessage } from "./outgoing.ts";
import { checkValidation, leniencyOf } from "./syntax.ts";
import * as target from "./target.ts";
import type { RequestOptions } from "./target.ts";

/** A request with one of these is taken to have no body, unless its headers say that it has. */
const WITHOUT_BODY = ["GET", "HEAD", "DELETE", "OPTIONS", "TRACE", "CONNECT"];

function initializeRequest(request: Request, first: unknown, second?: unknown, third?: unknown): void {
  const [options, listener] = target.argumentsOf([first, second, third]);
  const usual = options._defaultAgent ?? globalAgents.http;
  const agent = target.agentFor(options, usual);
  const defaultPort = options.defaultPort || agent?.defaultPort;
  initializeOutgoing(request, options);
  request.agent = agent;
  request.path = options.path || "/";
  request.protocol = target.protocolOf(options, agent, usual);
  request.host = options.host = target.hostOf(options);
  request.method = target.methodOf(options);
  options.port ||= defaultPort || 80;
  takeOptions(request, options);
  request.useChunkedEncodingByDefault = !WITHOUT_BODY.includes(request.method);
  // A connection is worth keeping if the agent keeps it, or may have requests waiting for one.
  request.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  request._last = !request.shouldKeepAlive;
  request.res = null;
  request.aborted = request.reusedSocket = request.upgradeOrConnect = false;
  request.maxHeadersCount = null;
  request._exchange = undefined;
  request._frame = $Platform.frame();
  takeHeaders(request, options, target.authorityOf(options.host, options.port, defaultPort));
  if (listener) request.once("response", listener);
  if (options.signal) heedSignal(request, options);
  if (agent) agent.addRequest(request, options);
  else dial(request, options);
  if (requestCreated.hasSubscribers) requestCreated.publish({ request });
}

function takeOptions(request: Request, options: RequestOptions): void {
  const { timeout, maxHeaderSize, joinDuplicateHeaders } = options;
  if (timeout !== undefined) request.timeout = checkTimeout(timeout, "timeout");
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, "maxHeaderSize");
  if (joinDuplicateHeaders !== undefined) checkBoolean(joinDuplicateHeaders, "options.joinDuplicateHeaders");
  checkValidation(options);
  request.socketPath = options.socketPath;
  request.maxHeaderSize = maxHeaderSize;
  request.joinDuplicateHeaders = joinDuplicateHeaders;
  request.insecureHTTPParser = options.insecureHTTPParser;
  request.httpValidation = options.httpValidation;
  request._leniency = leniencyOf(options);
  request._uniqueFields = uniqueFieldsOf(options.uniqueHeaders);
}

function takeHeaders(request: Request, options: RequestOptions, authority: string): void {
  const { headers, auth, setDefaultHeaders = true, setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) request._removedConnection = request._removedContLen = request._removedTE = true;
  if (Array.isArray(headers)) return request._storeHeader(requestLine(request), headers);
  for (const name of Object.keys(headers || {})) request.setHeader(name, headers[name]);
  if (setHost && !request.getHeader("host")) request.setHeader("Host", authority);
  if (auth && !request.getHeader("authorization")) {
    request.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
  }
  if (request.getHeader("expect")) request._implicitHeader();
}

/** The signal is the request's alone, since the socket may go on to serve others. */
function heedSignal(request: Request, options: RequestOptions): void {
  const signal = checkSignal(options.signal, "signal");
  const abort = (): unknown => request.destroy(abortError(signal));
  delete options.signal;
  if (signal.aborted) abort();
  else request.once("close", addAbortListener(signal, abort)[Symbol.dispose]);
}

const requestLine = (request: Request): string => `${request.method} ${request.path} HTTP/1.1\r\n`;

/** Does something to the request's socket, as soon as that is connected. */
function whenConnected(request: Request, action: (socket: StreamLike) => void): void {
  const wait = (socket: StreamLike): void =>
    socket.connecting ? socket.once("connect", () => action(socket)) : action(socket);
  if (request.socket) wait(request.socket);
  else request.once("socket", wait);
}

const Bare = class ClientRequest extends OutgoingMessage {
  declare method: string;
  declare host: string;
  declare protocol: string;
  declare socketPath: string | undefined;
  declare timeout: number | undefined;
  declare maxHeaderSize: number | undefined;
  declare maxHeadersCount: number | null;
  declare insecureHTTPParser: boolean | undefined;
  declare httpValidation: string | undefined;
  declare joinDuplicateHeaders: boolean | undefined;
  declare res: Incoming | null;
  declare aborted: boolean;
  declare reusedSocket: boolean;
  declare upgradeOrConnect: boolean;
  declare _path: string;
  declare _exchange: Exchange | undefined;
  /** Whether the socket's timeouts are passed on to the request. */
  declare _heedsTimeouts: boolean | undefined;
  /** The asynchronous context that the request was made in. Its socket may have been opened in another. */
  declare _frame: Map<object, unknown> | undefined;

  get path(): string {
    return this._path;
  }

  set path(path: string) {
    this._path = target.checkPath(path);
  }

  override _implicitHeader(): void {
    if (this._header) throw headersSent("render");
    this._storeHeader(requestLine(this));
  }

  override _finish(): void {
    super._finish();
    if (requestSent.hasSubscribers) requestSent.publish({ request: this });
  }

  /** An agent calls this with the socket that it has found, or with the reason why there is none. */
  onSocket(socket: StreamLike, error?: unknown): void {
    if (error || !socket) process.nextTick(giveUp, this, error);
    else process.nextTick(connect, this, new Exchange(this, socket));
  }

  abort(): void {
    if (!this.aborted) process.nextTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }

  override destroy(error?: unknown): this {
    if (this.destroyed) return this;
    this.destroyed = true;
    if (error) this._error = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  }

  override setTimeout(milliseconds: number, callback?: Callback): this {
    if (this.res?.readableEnded) return this;
    const duration = checkTimeout(milliseconds);
    this._heedsTimeouts = true;
    this._exchange?.passTimeoutsOn();
    if (callback) this.once("timeout", callback);
    whenConnected(this, (socket) => socket.setTimeout(duration));
    return this;
  }

  clearTimeout(callback?: Callback): void {
    this.setTimeout(0, callback);
  }

  setNoDelay(isOn?: boolean): void {
    whenConnected(this, (socket) => socket.setNoDelay(isOn));
  }

  setSocketKeepAlive(isOn?: boolean, delay?: number): void {
    whenConnected(this, (socket) => socket.setKeepAlive(isOn, delay));
  }
};

export const ClientRequest = callable(Bare, initializeRequest);

export type Request = InstanceType<typeof Bare>;
