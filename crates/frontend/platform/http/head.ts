// Puts the head of an outgoing message into words, and decides from its fields how the body is framed.

import { Buffer } from "../buffer/buffer.ts";
import { coded, wrongValue } from "../internal/errors.ts";
import type { Outgoing } from "./outgoing.ts";
import { checkName, checkValue } from "./syntax.ts";

/** An object, a list of pairs, or a flat list in which each name is followed by its value. */
export type GivenFields = Record<string, unknown> | unknown[];

/** The fields that a head would be given by default, if the program had not given them. */
const CONNECTION = 1;
const CONTENT_LENGTH = 2;
const DATE = 4;
const TRANSFER_ENCODING = 8;
/** And two that change how it is sent. */
const EXPECT = 16;
const TRAILER = 32;

const currentTime = Date.now;
let dateLine = "";
let dateSecond = 0;

/** The line is made once a second. */
function currentDateLine(): string {
  const second = Math.floor(currentTime() / 1000);
  if (second !== dateSecond) dateLine = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  dateSecond = second;
  return dateLine;
}

let keepAliveLines = "";
let keepAliveTimeout = 0;
let keepAliveRequests: number | undefined;

/** The lines are made anew only if the limits have changed. */
function keepAliveLinesFor(timeout: number, requests: number | undefined): string {
  if (timeout === keepAliveTimeout && requests === keepAliveRequests) return keepAliveLines;
  const limits = `timeout=${Math.floor(timeout / 1000)}${requests ? `, max=${requests}` : ""}`;
  keepAliveTimeout = timeout;
  keepAliveRequests = requests;
  return (keepAliveLines = `Connection: keep-alive\r\nKeep-Alive: ${limits}\r\n`);
}

export function forEachField(fields: GivenFields, visit: (name: any, value: unknown) => void): void {
  if (!Array.isArray(fields)) {
    const names = Object.keys(fields);
    for (let at = 0; at < names.length; at++) visit(names[at], fields[names[at]]);
  } else if (Array.isArray(fields[0])) {
    for (const pair of fields as unknown[][]) visit(pair[0], pair[1]);
  } else {
    if (fields.length % 2 !== 0) throw wrongValue("headers", fields);
    for (let at = 0; at < fields.length; at += 2) visit(fields[at], fields[at + 1]);
  }
}

export class Head {
  readonly #message: Outgoing;
  #text: string;
  #present: number = 0;

  constructor(message: Outgoing, startLine: string) {
    this.#message = message;
    this.#text = startLine;
  }

  /** A client that expects an interim response must not wait for its body to send the head. */
  get isUrgent(): boolean {
    return (this.#present & EXPECT) !== 0;
  }

  add(name: string, value: unknown): void {
    const key = checkName(name);
    if (!Array.isArray(value)) this.#addLine(name, key, value);
    else if (this.#message._uniqueFields?.has(key) || (key === "cookie" && value.length > 1)) {
      this.#addLine(name, key, value.join("; "));
    } else for (const each of value) this.#addLine(name, key, each);
  }

  #addLine(name: string, key: string, given: unknown): void {
    const message = this.#message;
    let value = checkValue(name, given, message._leniency);
    switch (key) {
      case "content-length":
        this.#present |= CONTENT_LENGTH;
        message._contentLength = Number(value);
        message._removedContLen = false;
        break;
      case "connection":
        this.#present |= CONNECTION;
        message._removedConnection = false;
        if (/\bclose\b/i.test(value)) message._last = true;
        else message.shouldKeepAlive = true;
        break;
      case "transfer-encoding":
        this.#present |= TRANSFER_ENCODING;
        message._removedTE = false;
        if (/\bchunked\b/i.test(value)) message.chunkedEncoding = true;
        break;
      case "content-disposition":
        // A head goes out in UTF-8 with a body of text. As in Node, a file's name is spared a second encoding then.
        if (message._contentLength) value = Buffer.from(value, "latin1").toString();
        break;
      case "keep-alive":
        message._defaultKeepAlive = false;
        break;
      case "date":
        this.#present |= DATE;
        break;
      case "expect":
        this.#present |= EXPECT;
        break;
      case "trailer":
        this.#present |= TRAILER;
        break;
    }
    this.#text += `${name}: ${value}\r\n`;
  }

  /** Adds the fields that are missing, and the empty line. */
  finish(): string {
    const message = this.#message;
    if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
      // These have no body, but a peer may still wait for a last chunk. Closing leaves no doubt.
      message.chunkedEncoding = message.shouldKeepAlive = false;
    }
    const date = message.sendDate && !(this.#present & DATE) ? currentDateLine() : "";
    const connection = this.#present & CONNECTION ? "" : this.#connectionLines();
    const framing = this.#present & (CONTENT_LENGTH | TRANSFER_ENCODING) ? "" : this.#framingLine();
    if (this.#present & TRAILER && !message.chunkedEncoding) {
      throw coded(Error, "ERR_HTTP_TRAILER_INVALID", "Trailers are invalid with this transfer encoding");
    }
    return `${this.#text}${date}${connection}${framing}\r\n`;
  }

  #connectionLines(): string {
    const message = this.#message;
    if (message._removedConnection) {
      message._last = !message.shouldKeepAlive;
      return "";
    }
    const canBeFramed = this.#present & CONTENT_LENGTH || message.useChunkedEncodingByDefault || message.agent;
    if (!message.shouldKeepAlive || !canBeFramed) {
      message._last = true;
      return "Connection: close\r\n";
    }
    if (message.maxRequestsOnConnectionReached) return "Connection: close\r\n";
    if (!message._keepAliveTimeout || !message._defaultKeepAlive) return "Connection: keep-alive\r\n";
    return keepAliveLinesFor(message._keepAliveTimeout, message._maxRequestsPerSocket);
  }

  #framingLine(): string {
    const message = this.#message;
    if (!message._hasBody) {
      message.chunkedEncoding = false;
      return "";
    }
    if (message.useChunkedEncodingByDefault) {
      const isSized = message._contentLength !== null && !message._removedContLen && !(this.#present & TRAILER);
      if (isSized) return `Content-Length: ${message._contentLength}\r\n`;
      message.chunkedEncoding = !message._removedTE;
      if (message.chunkedEncoding) return "Transfer-Encoding: chunked\r\n";
    }
    // Only the end of the connection can tell where the body ends.
    message._last = true;
    return "";
  }
}
