// https://fetch.spec.whatwg.org/#response-class
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { inspectCustom } from "../internal/errors.ts";
import { byteString, dictionary, illegalInvocation, requireCount, scalarString, showNamed } from "../web/idl.ts";
import { Body, extractBody } from "./body.ts";
import { includeBody } from "./body_mixin.ts";
import { HeaderList } from "./header_list.ts";
import { Headers, listFrom } from "./headers.ts";
import { parseAbsolute } from "./request_record.ts";

const WHERE = "Response constructor";
const SHOWN = ["status", "statusText", "headers", "body", "bodyUsed", "ok", "redirected", "type", "url"];

export const isRedirect = (status: number): boolean => [301, 302, 303, 307, 308].includes(status);
export const forbidsBody = (status: number): boolean => status === 204 || status === 205 || status === 304;

/** https://fetch.spec.whatwg.org/#concept-response */
export class ResponseRecord {
  status: number;
  statusText: string;
  headers: HeaderList;
  body: Body | null = null;
  type = "default";
  url = "";
  isRedirected = false;

  constructor(status: number, statusText: string, headers: HeaderList) {
    this.status = status;
    this.statusText = statusText;
    this.headers = headers;
  }
}

function checkStatusText(given: unknown): string {
  const text = byteString(given, WHERE, "statusText");
  if (/[\0-\x08\n-\x1f\x7f]/.test(text)) throw new TypeError("Invalid statusText");
  return text;
}

/** https://fetch.spec.whatwg.org/#initialize-a-response, but for the body itself. */
function recordFrom(init: unknown, hasBody: boolean): ResponseRecord {
  const { headers, status: given = 200, statusText } = dictionary(init, WHERE);
  const status = given & 0xffff;
  if (status < 200 || status > 599)
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (hasBody && forbidsBody(status)) throw new TypeError(`${WHERE}: Invalid response status code ${status}`);
  const text = statusText === undefined || statusText === "" ? "" : checkStatusText(statusText);
  return new ResponseRecord(status, text, listFrom(headers));
}

let recordOf: (response: unknown) => ResponseRecord;

/** A server makes one for each request that it takes, so its other objects are made only if they are asked for. */
export class Response {
  readonly #record: ResponseRecord;
  #headers: Headers | undefined;

  static {
    recordOf = (value) => {
      if (typeof value === "object" && value !== null && #record in value) return value.#record;
      throw illegalInvocation();
    };
  }

  /** The platform may give it a record in place of a body. */
  constructor(body: unknown = null, init: unknown = undefined) {
    if (body instanceof ResponseRecord) {
      this.#record = body;
    } else {
      this.#record = recordFrom(init, body !== null);
      if (body !== null) this.#record.body = extractBody(body, this.#record.headers);
    }
  }

  static error(): Response {
    const record = new ResponseRecord(0, "", new HeaderList());
    record.type = "error";
    record.headers.isImmutable = true;
    return new Response(record);
  }

  static json(data: unknown, init: unknown = undefined): Response {
    requireCount(arguments.length, 1, "Response.json");
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError("Value is not JSON serializable");
    const record = recordFrom(init, true);
    record.headers.offer("content-type", "application/json");
    record.body = new Body(text);
    return new Response(record);
  }

  static redirect(url: unknown, status: number = 302): Response {
    requireCount(arguments.length, 1, "Response.redirect");
    const location = parseAbsolute(scalarString(url));
    const record = new ResponseRecord(status & 0xffff, "", new HeaderList());
    if (!isRedirect(record.status)) throw new RangeError(`Invalid status code ${record.status}`);
    record.headers.set("location", location.toString());
    record.headers.isImmutable = true;
    return new Response(record);
  }

  get type(): string {
    return recordOf(this).type;
  }
  get url(): string {
    return recordOf(this).url;
  }
  get redirected(): boolean {
    return recordOf(this).isRedirected;
  }
  get status(): number {
    return recordOf(this).status;
  }
  get ok(): boolean {
    const { status } = recordOf(this);
    return status >= 200 && status <= 299;
  }
  get statusText(): string {
    return recordOf(this).statusText;
  }
  get headers(): Headers {
    const { headers } = recordOf(this);
    return (this.#headers ??= new Headers(headers));
  }

  clone(): Response {
    const { status, statusText, headers, body, type, url, isRedirected } = recordOf(this);
    if (body?.isUnusable) throw new TypeError("Response.clone: Body has already been consumed.");
    const copy = new ResponseRecord(status, statusText, headers.isImmutable ? headers : headers.copy());
    return new Response(Object.assign(copy, { body: body?.clone() ?? null, type, url, isRedirected }));
  }

  [inspectCustom](depth: number, options: object): string {
    const shown = SHOWN.map((name) => [name, Reflect.get(this, name)]);
    return showNamed("Response", Object.fromEntries(shown), Math.max(depth, 2), options);
  }
}
includeBody(Response, (response) => recordOf(response));
webInterface(Response);
refuseToClone(Response);
for (const name of ["error", "json", "redirect"]) Object.defineProperty(Response, name, { enumerable: true });
