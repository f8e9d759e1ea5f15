// `ServerResponse`.

import { checkInteger, checkObject } from "../internal/checks.ts";
import { callable } from "../internal/classes.ts";
import { coded, wrongValue } from "../internal/errors.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import { responseCreated } from "./channels.ts";
import { headersSent, invalidCharacter, invalidStatus } from "./errors.ts";
import { forEachField, type GivenFields } from "./head.ts";
import type { Incoming } from "./incoming.ts";
import { flush, sendRaw } from "./outbox.ts";
import { closeOutgoing, giveSocket, initializeOutgoing, OutgoingMessage, type OutgoingOptions } from "./outgoing.ts";
import { STATUS_CODES } from "./status.ts";
import { checkName, checkValue } from "./syntax.ts";

function initializeResponse(response: Response, request: Incoming, options?: OutgoingOptions): void {
  initializeOutgoing(response, options);
  response.req = request;
  response.sendDate = true;
  response._hasBody = request.method !== "HEAD";
  if (request.httpVersionMajor! < 1 || request.httpVersionMinor! < 1) {
    response.useChunkedEncodingByDefault = /\bchunked\b/i.test(`${request.headers?.te}`);
    response.shouldKeepAlive = false;
  }
  if (responseCreated.hasSubscribers) responseCreated.publish({ request, response });
}

function statusLine(status: number, reason: unknown): string {
  if (status === 200 && reason === "OK") return "HTTP/1.1 200 OK\r\n";
  const text = `${reason}`;
  if (!$Http.isFieldValue(text)) throw invalidCharacter("statusMessage");
  return `HTTP/1.1 ${status} ${text}\r\n`;
}

/** The given fields replace those of the same names that have been set. A list may have a name several times. */
function mergeFields(response: Response, fields: GivenFields): void {
  if (!Array.isArray(fields)) return forEachField(fields, (name, value) => name && response.setHeader(name, value));
  forEachField(fields, (name) => response.removeHeader(name));
  forEachField(fields, (name, value) => name && response.appendHeader(name, value));
}

function linksOf(hints: unknown): string {
  const links = Array.isArray(hints) ? hints : [hints];
  for (const link of links) {
    if (typeof link === "string" && /^<[^>\r\n]*>(\s*;\s*[^;"\s=]+(=("[^;"\r\n]*"|[^;"\s]*))?)*$/.test(link)) continue;
    throw wrongValue("hints", link, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
  }
  return links.join(", ");
}

function closeAssigned(this: StreamLike): void {
  if (this._httpMessage) closeOutgoing(this._httpMessage);
}

const Bare = class ServerResponse extends OutgoingMessage {
  declare req: Incoming;
  declare statusCode: number;
  declare statusMessage: string | undefined;
  declare _expect_continue: boolean;
  declare _sent100: boolean;

  writeHead(given: number, reason?: string | GivenFields, headers?: GivenFields): this {
    if (this._header) throw headersSent("write");
    const status = given | 0;
    if (status < 100 || status > 999) throw invalidStatus(given);
    const fields = typeof reason === "string" ? headers : (headers ?? reason);
    this.statusMessage = typeof reason === "string" ? reason : this.statusMessage || STATUS_CODES[status] || "unknown";
    this.statusCode = status;
    if (fields && this._fields) mergeFields(this, fields);
    const line = statusLine(status, this.statusMessage);
    if (status === 204 || status === 304 || status < 200) this._hasBody = false;
    // A client that was not told to go on may or may not send its body, so what it sends next cannot be read.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    this._storeHeader(line, this._fields ? undefined : fields);
    return this;
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeInformation(status: number, fields?: GivenFields | null, callback?: Done): boolean {
    if (this._header) throw headersSent("write");
    if (checkInteger(status, "statusCode", 100, 199) === 101) throw invalidStatus(status);
    let head = statusLine(status, STATUS_CODES[status] ?? "unknown");
    forEachField(fields ?? [], (name, value) => {
      checkName(name);
      head += `${name}: ${checkValue(name, value, this._leniency)}\r\n`;
    });
    if (status === 100) this._sent100 = true;
    return sendRaw(this, `${head}\r\n`, "latin1", callback);
  }

  writeContinue(callback?: Done): void {
    this.writeInformation(100, null, callback);
  }

  writeProcessing(callback?: Done): void {
    this.writeInformation(102, null, callback);
  }

  writeEarlyHints(hints: unknown, callback?: Done): void {
    const { link, ...others } = checkObject(hints, "hints");
    const links = link === undefined || link === null ? "" : linksOf(link);
    if (links !== "") this.writeInformation(103, { Link: links, ...others }, callback);
  }

  /** This is for a program's own sockets. A server's connection watches its socket for all its responses at once. */
  assignSocket(socket: StreamLike): void {
    if (socket._httpMessage) {
      throw coded(Error, "ERR_HTTP_SOCKET_ASSIGNED", "ServerResponse has an already assigned socket");
    }
    socket.on("close", closeAssigned);
    startSending(this, socket);
  }

  detachSocket(socket: StreamLike): void {
    socket.removeListener("close", closeAssigned);
    socket._httpMessage = this.socket = null;
  }
};

export const ServerResponse = callable(Bare, initializeResponse);

export type Response = InstanceType<typeof Bare>;

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  _expect_continue: false,
  _maxRequestsPerSocket: 0,
  _sent100: false,
});

/** It is the response's turn to use the socket. */
export function startSending(response: Response, socket: StreamLike): void {
  giveSocket(response, socket);
  if (response._eventsCount > 0) response.emit("socket", socket);
  if (response.outputData.length > 0 || response._needsDrain) flush(response);
}
