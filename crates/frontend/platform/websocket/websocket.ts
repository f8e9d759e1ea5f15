// https://websockets.spec.whatwg.org/#the-websocket-interface
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { CONTENTS, isBlob } from "../blob/contents.ts";
import { Blob } from "../blob/globals.ts";
import { bytesOfView, isArrayBuffer } from "../buffer/encodings.ts";
import { isToken } from "../fetch/header_list.ts";
import { listFrom } from "../fetch/headers.ts";
import { webInterface } from "../internal/classes.ts";
import { unsupported } from "../internal/errors.ts";
import { link } from "../internal/linked.ts";
import { originOf, parseUrl } from "../url/parser.ts";
import type { UrlRecord } from "../url/record.ts";
import { Event } from "../web/event.ts";
import { EventTarget } from "../web/events.ts";
import { DOMException } from "../web/exception.ts";
import { includeHandlers } from "../web/handlers.ts";
import { requireCount, scalarString } from "../web/idl.ts";
import { CloseEvent, ErrorEvent, MessageEvent, messageEvent } from "../web/messages.ts";
import { type Closure, Connection } from "./connection.ts";
import { Opcode, Status } from "./frames.ts";
import { type Agreement, shakeHands } from "./handshake.ts";

const State = { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 };

const malformed = (message: string): DOMException => new DOMException(message, "SyntaxError");

function urlOf(given: unknown): UrlRecord {
  const url = parseUrl(scalarString(given));
  if (!url) throw malformed("TypeError: Invalid URL");
  url.scheme = url.scheme.replace(/^http(?=s?$)/, "ws");
  if (url.scheme !== "ws" && url.scheme !== "wss") throw malformed("expected a ws: or wss: url");
  if (url.fragment !== null) throw malformed("hash");
  return url;
}

const isList = (value: any): boolean => typeof value === "object" && value !== null && Symbol.iterator in value;

function protocolsOf(given: any = []): string[] {
  const protocols = Array.from(isList(given) ? given : [given], (protocol) => `${protocol}`);
  const distinct = new Set(protocols.map((protocol) => protocol.toLowerCase()));
  if (distinct.size === protocols.length && protocols.every(isToken)) return protocols;
  throw malformed("Invalid Sec-WebSocket-Protocol value");
}

function closureOf(givenCode: unknown, givenReason: unknown): Closure {
  const reason = givenReason === undefined ? "" : scalarString(givenReason);
  const code = givenCode === undefined ? undefined : Math.round(Number(givenCode));
  if (code !== undefined && code !== 1000 && !(code >= 3000 && code <= 4999)) {
    throw new DOMException("invalid code", "InvalidAccessError");
  }
  const { byteLength } = $Bytes.encode(reason, "utf8");
  if (byteLength > 123) throw malformed(`Reason must be less than 123 bytes; received ${byteLength}`);
  return { code: code ?? (reason ? 1000 : Status.none), reason };
}

export class WebSocket extends EventTarget {
  readonly #url: UrlRecord;
  #state = State.CONNECTING;
  #binaryType = "blob";
  #agreement: Agreement | undefined;
  #connection: Connection | undefined;
  readonly #giveUp: () => void;

  /** As on Node, an object of options with `protocols` and `headers` may take the place of the protocols. */
  constructor(url: unknown, protocols: any = undefined) {
    requireCount(arguments.length, 1, "WebSocket constructor");
    super();
    const options = typeof protocols === "object" && !isList(protocols) ? (protocols ?? {}) : { protocols };
    if (options.dispatcher) throw unsupported("The `dispatcher` of a WebSocket");
    this.#url = urlOf(url);
    const headers = listFrom(options.headers ?? undefined);
    this.#giveUp = shakeHands(this.#url, protocolsOf(options.protocols), headers, (agreement) => {
      if (agreement) this.#onOpen(agreement);
      else this.#onClosed(undefined);
    });
  }

  close(code: unknown = undefined, reason: unknown = undefined): void {
    const closure = closureOf(code, reason);
    if (this.#state >= State.CLOSING) return;
    this.#state = State.CLOSING;
    if (this.#connection) this.#connection.close(closure);
    else this.#giveUp();
  }

  send(data: any): void {
    requireCount(arguments.length, 1, "WebSocket.send");
    if (this.#state === State.CONNECTING) throw new DOMException("Sent before connected.", "InvalidStateError");
    if (this.#state !== State.OPEN) return;
    const connection = this.#connection!;
    if (ArrayBuffer.isView(data)) connection.send(Opcode.binary, bytesOfView(data));
    else if (isArrayBuffer(data)) connection.send(Opcode.binary, new Uint8Array(data));
    else if (isBlob(data)) connection.send(Opcode.binary, data[CONTENTS]);
    else connection.send(Opcode.text, new Uint8Array($Bytes.encode(`${data}`, "utf8")));
  }

  get readyState(): number {
    return this.#state;
  }
  get bufferedAmount(): number {
    return this.#connection?.bufferedAmount ?? 0;
  }
  get url(): string {
    return this.#url.toString();
  }
  get extensions(): string {
    return this.#agreement?.extensions ?? "";
  }
  get protocol(): string {
    return this.#agreement?.protocol ?? "";
  }

  get binaryType(): string {
    return this.#binaryType;
  }
  set binaryType(type: string) {
    this.#binaryType = type === "arraybuffer" ? type : "blob";
  }

  #onOpen(agreement: Agreement): void {
    this.#agreement = agreement;
    this.#connection = new Connection(agreement.socket, agreement.extensions !== "", {
      onMessage: (data) => this.#onMessage(data),
      onClosing: () => (this.#state = State.CLOSING),
      onClosed: (closure) => this.#onClosed(closure),
    });
    this.#state = State.OPEN;
    this.dispatchEvent(new Event("open"));
  }

  #onMessage(payload: string | Uint8Array): void {
    if (this.#state !== State.OPEN) return;
    const wrap = (bytes: Uint8Array): unknown =>
      this.#binaryType === "blob" ? new Blob([bytes]) : new Uint8Array(bytes).buffer;
    const data = typeof payload === "string" ? payload : wrap(payload);
    this.dispatchEvent(messageEvent(data, [], originOf(this.#url)));
  }

  #onClosed(closure: Closure | undefined): void {
    this.#state = State.CLOSED;
    if (!closure) this.dispatchEvent(new ErrorEvent("error", { error: new TypeError() }));
    const { code, reason } = closure ?? { code: Status.abnormal, reason: "" };
    this.dispatchEvent(new CloseEvent("close", { wasClean: closure !== undefined, code, reason }));
  }
}
includeHandlers(WebSocket, ["open", "error", "close", "message"]);
webInterface(WebSocket);
for (const [name, value] of Object.entries(State)) {
  for (const owner of [WebSocket, WebSocket.prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
}
link({ WebSocket, CloseEvent, MessageEvent });
