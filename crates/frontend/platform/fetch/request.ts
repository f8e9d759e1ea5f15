// https://fetch.spec.whatwg.org/#request-class

import { webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { inspectCustom } from "../internal/errors.ts";
import { AbortSignal } from "../web/abort.ts";
import { dictionary, illegalInvocation, requireCount, showNamed } from "../web/idl.ts";
import { includeBody } from "./body_mixin.ts";
import { Headers } from "./headers.ts";
import { makeRequest, type RequestRecord } from "./request_record.ts";

const SHOWN = `method url headers destination referrer referrerPolicy mode credentials cache redirect integrity keepalive
  isReloadNavigation isHistoryNavigation signal`;

/** In the place of the input, it says that the options are a record. */
const FROM_RECORD = Symbol();

let findRecord: (value: unknown) => RequestRecord | undefined;

function recordOf(request: unknown): RequestRecord {
  const record = findRecord(request);
  if (!record) throw illegalInvocation();
  return record;
}

/** The request that the arguments of `Request` or of `fetch` describe. */
export const requestFrom = (input: unknown, init: unknown): RequestRecord =>
  makeRequest(input, findRecord(input), dictionary(init, "Request constructor"));

/** A server makes one for each request that it takes, so its other objects are made only if they are asked for. */
export class Request {
  readonly #record: RequestRecord;
  #url: string | undefined;
  #headers: Headers | undefined;
  #signal: AbortSignal | undefined;

  static {
    findRecord = (value) =>
      typeof value === "object" && value !== null && #record in value ? value.#record : undefined;
  }

  constructor(input: unknown, init: unknown = undefined) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the class
    requireCount(arguments.length, 1, "Request constructor");
    this.#record = input === FROM_RECORD ? (init as RequestRecord) : requestFrom(input, init);
  }

  get method(): string {
    return recordOf(this).method;
  }
  get url(): string {
    const { url } = recordOf(this);
    return (this.#url ??= url.toString());
  }
  get headers(): Headers {
    const { headers } = recordOf(this);
    return (this.#headers ??= new Headers(headers));
  }
  get destination(): string {
    return recordOf(this) && "";
  }
  get referrer(): string {
    return recordOf(this).policy.referrer;
  }
  get referrerPolicy(): string {
    return recordOf(this).policy.referrerPolicy;
  }
  get mode(): string {
    return recordOf(this).policy.mode;
  }
  get credentials(): string {
    return recordOf(this).policy.credentials;
  }
  get cache(): string {
    return recordOf(this).policy.cache;
  }
  get redirect(): string {
    return recordOf(this).policy.redirect;
  }
  get integrity(): string {
    return recordOf(this).policy.integrity;
  }
  get keepalive(): boolean {
    return recordOf(this).policy.keepalive;
  }
  get isReloadNavigation(): boolean {
    return recordOf(this) && false;
  }
  get isHistoryNavigation(): boolean {
    return recordOf(this) && false;
  }
  get signal(): AbortSignal {
    const { signal } = recordOf(this);
    return (this.#signal ??= AbortSignal.any(signal ? [signal] : []));
  }
  get duplex(): string {
    return recordOf(this) && "half";
  }

  clone(): Request {
    const record = recordOf(this);
    if (record.body?.isUnusable) throw new TypeError("unusable");
    return new Request(FROM_RECORD, { ...record, headers: record.headers.copy(), body: record.body?.clone() ?? null });
  }

  [inspectCustom](depth: number, options: object): string {
    const shown = SHOWN.split(/\s+/).map((name) => [name, Reflect.get(this, name)]);
    return showNamed("Request", Object.fromEntries(shown), Math.max(depth, 2), options);
  }
}
includeBody(Request, recordOf);
webInterface(Request);
refuseToClone(Request);
