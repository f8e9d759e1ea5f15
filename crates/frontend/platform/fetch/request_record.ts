// https://fetch.spec.whatwg.org/#concept-request, and how the arguments of `Request` make one.

import { unsupported } from "../internal/errors.ts";
import { invalidUrl } from "../url/arguments.ts";
import { parseUrl } from "../url/parser.ts";
import type { UrlRecord } from "../url/record.ts";
import { AbortSignal } from "../web/abort.ts";
import { byteString, enumeration, notAnInstance, scalarString } from "../web/idl.ts";
import { type Body, extractBody } from "./body.ts";
import { type HeaderList, isToken } from "./header_list.ts";
import { listFrom } from "./headers.ts";

const WHERE = "Request constructor";

/** The settings that few requests change. The others all share one object. */
export interface Policy {
  readonly cache: string;
  readonly credentials: string;
  readonly integrity: string;
  readonly keepalive: boolean;
  readonly mode: string;
  readonly redirect: string;
  /** A URL, or `about:client`, or nothing. */
  readonly referrer: string;
  readonly referrerPolicy: string;
}

const USUAL_POLICY: Policy = {
  cache: "default",
  credentials: "same-origin",
  integrity: "",
  keepalive: false,
  mode: "cors",
  redirect: "follow",
  referrer: "about:client",
  referrerPolicy: "",
};

const CACHES = ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"];
const CREDENTIALS = ["omit", "same-origin", "include"];
const DUPLEXES = ["half"];
const MODES = ["navigate", "same-origin", "no-cors", "cors"];
const PRIORITIES = ["high", "low", "auto"];
const REDIRECTS = ["follow", "manual", "error"];
const REFERRER_POLICIES = [
  "",
  "no-referrer",
  "no-referrer-when-downgrade",
  "same-origin",
  "origin",
  "strict-origin",
  "origin-when-cross-origin",
  "strict-origin-when-cross-origin",
  "unsafe-url",
];

/** The methods that are put in upper case. Any other is sent as it is written. */
const NORMAL_METHODS = ["GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS"];
const FORBIDDEN_METHODS = ["CONNECT", "TRACE", "TRACK"];

export interface RequestRecord {
  method: string;
  url: UrlRecord;
  headers: HeaderList;
  body: Body | null;
  signal: AbortSignal | null;
  policy: Policy;
}

export function parseAbsolute(text: string): UrlRecord {
  const url = parseUrl(text);
  if (!url) throw new TypeError(`Failed to parse URL from ${text}`, { cause: invalidUrl(text) });
  return url;
}

function urlOf(input: unknown): UrlRecord {
  const text = scalarString(input);
  const url = parseAbsolute(text);
  if (!url.hasCredentials) return url;
  throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${text}`);
}

function methodOf(given: unknown): string {
  if (NORMAL_METHODS.includes(given as string)) return given as string;
  const method = byteString(given, WHERE, "method");
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  const upper = method.toUpperCase();
  if (FORBIDDEN_METHODS.includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return NORMAL_METHODS.includes(upper) ? upper : method;
}

function referrerOf(given: unknown): string {
  const text = scalarString(given);
  const url = text === "" ? text : parseUrl(text);
  if (url === undefined) throw new TypeError(`Referrer "${text}" is not a valid URL.`, { cause: invalidUrl(text) });
  return `${url}`;
}

function policyOf(init: Record<string, any>, old: Policy): Policy {
  const { cache, credentials, integrity, keepalive, mode, redirect, referrer, referrerPolicy } = init;
  const first = cache ?? credentials ?? integrity ?? keepalive ?? mode ?? redirect ?? referrer ?? referrerPolicy;
  if (first === undefined) return old;
  const choose = (given: unknown, choices: string[], usual: string): string =>
    given === undefined ? usual : enumeration(given, choices, WHERE);
  const policy = {
    cache: choose(cache, CACHES, old.cache),
    credentials: choose(credentials, CREDENTIALS, old.credentials),
    integrity: integrity === undefined ? old.integrity : `${integrity}`,
    keepalive: keepalive === undefined ? old.keepalive : Boolean(keepalive),
    mode: choose(mode, MODES, old.mode),
    redirect: choose(redirect, REDIRECTS, old.redirect),
    referrer: referrer === undefined ? USUAL_POLICY.referrer : referrerOf(referrer),
    referrerPolicy: choose(referrerPolicy, REFERRER_POLICIES, ""),
  };
  if (policy.mode === "navigate") throw new TypeError(`${WHERE}: invalid request mode navigate.`);
  if (policy.cache === "only-if-cached" && policy.mode !== "same-origin") {
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  }
  return policy;
}

function signalOf(given: unknown): AbortSignal | null {
  if (given === null || given instanceof AbortSignal) return given;
  throw notAnInstance(given, "AbortSignal", "RequestInit", "signal");
}

/** Checks the options that change nothing here. */
function checkRest({ dispatcher, duplex, priority, window }: Record<string, any>): void {
  if (dispatcher !== undefined && dispatcher !== null) throw unsupported("The `dispatcher` of a request");
  if (duplex !== undefined) enumeration(duplex, DUPLEXES, WHERE);
  if (priority !== undefined) enumeration(priority, PRIORITIES, WHERE);
  if (window !== undefined && window !== null) throw new TypeError("'window' option 'client' must be null");
}

function bodyOf(init: Record<string, any>, request: RequestRecord, old: Body | null): Body | null {
  const given = init.body ?? null;
  if (given === null && old === null) return null;
  if (request.method === "GET" || request.method === "HEAD") {
    throw new TypeError("Request with GET/HEAD method cannot have body.");
  }
  if (given === null) {
    if (!old!.isUnusable) return old!.transfer();
    throw new TypeError("Cannot construct a Request with a Request object that has already been used.");
  }
  const body = extractBody(given, request.headers);
  if (body.source !== undefined) return body;
  if (request.policy.keepalive) throw new TypeError("keepalive");
  if (init.duplex === undefined) throw new TypeError("RequestInit: duplex option is required when sending a body.");
  return body;
}

/** `old` is the record of the input, if that is a request itself. Its body goes to the new one. */
export function makeRequest(input: unknown, old: RequestRecord | undefined, init: Record<string, any>): RequestRecord {
  const { method, headers, signal } = init;
  checkRest(init);
  const request: RequestRecord = {
    method: method === undefined ? (old?.method ?? "GET") : methodOf(method),
    url: old?.url ?? urlOf(input),
    headers: headers === undefined && old ? old.headers.copy() : listFrom(headers),
    body: null,
    signal: signal === undefined ? (old?.signal ?? null) : signalOf(signal),
    policy: policyOf(init, old?.policy ?? USUAL_POLICY),
  };
  if (request.policy.mode === "no-cors" && !["GET", "HEAD", "POST"].includes(request.method)) {
    throw new TypeError(`'${request.method} is unsupported in no-cors mode.`);
  }
  request.body = bodyOf(init, request, old?.body ?? null);
  return request;
}
