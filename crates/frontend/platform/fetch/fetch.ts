// https://fetch.spec.whatwg.org/#fetch-method, and the following of redirects.

import { Contents } from "../blob/contents.ts";
import { invalidUrl } from "../url/arguments.ts";
import { cut, originOf, parseUrl } from "../url/parser.ts";
import type { UrlRecord } from "../url/record.ts";
import { CORE } from "../webstreams/brand.ts";
import { Body } from "./body.ts";
import { exchange } from "./exchange.ts";
import { fromUtf8 } from "./header_list.ts";
import { fetchLocally } from "./local.ts";
import { requestFrom } from "./request.ts";
import type { RequestRecord } from "./request_record.ts";
import { isRedirect, Response, type ResponseRecord } from "./response.ts";

const MOST_REDIRECTS = 20;

/** The headers that describe a body, which go when that does. */
const BODY_HEADERS = ["content-encoding", "content-language", "content-length", "content-location", "content-type"];

/** The headers that another origin must not be sent. */
const CREDENTIAL_HEADERS = ["authorization", "cookie", "proxy-authorization"];

const isHttp = (url: UrlRecord): boolean => url.scheme === "http" || url.scheme === "https";

function discard({ body }: ResponseRecord): void {
  body?.stream[CORE].cancel(undefined).catch(() => {});
}

function targetOf(location: string, base: UrlRecord): UrlRecord {
  const text = fromUtf8(location);
  const url = parseUrl(text, base);
  if (!url) throw invalidUrl(text, base.toString());
  if (!isHttp(url)) throw new Error("URL scheme must be a HTTP(S) scheme");
  if (url.hasCredentials) throw new Error('cross origin not allowed for request mode "cors"');
  return url;
}

/** https://fetch.spec.whatwg.org/#http-redirect-fetch: makes a request the next one. Says whether it leaves its origin. */
function redirect(request: RequestRecord, status: number, location: string): boolean {
  const url = targetOf(location, request.url);
  const { method, headers, body } = request;
  // A stream has been used up by the first request.
  if (status !== 303 && body && body.source === undefined) throw new Error();
  if (status === 303 ? method !== "GET" && method !== "HEAD" : status < 303 && method === "POST") {
    request.method = "GET";
    request.body = null;
    for (const name of BODY_HEADERS) headers.delete(name);
  }
  const leavesOrigin = originOf(url) !== originOf(request.url);
  if (leavesOrigin && request.policy.mode === "same-origin") throw new Error('request mode cannot be "same-origin"');
  if (leavesOrigin) for (const name of CREDENTIAL_HEADERS) headers.delete(name);
  request.url = url;
  return leavesOrigin;
}

async function fetchOverHttp(request: RequestRecord): Promise<ResponseRecord> {
  let hasLeftOrigin = false;
  for (let count = 0; ; count++) {
    const response = await exchange(request);
    const location = response.headers.get("location");
    const handling = isRedirect(response.status) ? request.policy.redirect : "manual";
    if (handling === "manual" || (handling === "follow" && location === null)) {
      response.isRedirected = count > 0;
      if (hasLeftOrigin) response.type = "cors";
      return response;
    }
    discard(response);
    if (handling === "error") throw new Error("unexpected redirect");
    if (count === MOST_REDIRECTS) throw new Error("redirect count exceeded");
    if (redirect(request, response.status, location!)) hasLeftOrigin = true;
  }
}

/** https://w3c.github.io/webappsec-subresource-integrity/#does-response-match-metadatalist */
function hasIntegrity(bytes: Uint8Array, metadata: string): boolean {
  const words = metadata.split(/\s+/).map((word) => cut(cut(word, "?")[0], "-"));
  const isNamed = (name: string): boolean => words.some(([algorithm]) => algorithm.toLowerCase() === name);
  const strongest = ["sha512", "sha384", "sha256"].find(isNamed);
  if (!strongest) return true;
  const state = $Hashes.start(strongest)!;
  const digest = new Uint8Array($Hashes.size(state));
  $Hashes.update(state, bytes);
  $Hashes.digest(state, digest);
  const spellings = [$Bytes.decode(digest, "base64").replaceAll("=", ""), $Bytes.decode(digest, "base64url")];
  return words.some(
    ([name, hash]) => name.toLowerCase() === strongest && spellings.includes(`${hash}`.replaceAll("=", "")),
  );
}

async function verify(response: ResponseRecord, integrity: string): Promise<void> {
  const bytes = response.body && new Uint8Array(await response.body.bytes());
  if (!bytes || !hasIntegrity(bytes, integrity)) throw new Error("integrity mismatch");
  response.body = new Body(new Contents([bytes]));
}

async function respondTo(request: RequestRecord): Promise<ResponseRecord> {
  const response = isHttp(request.url) ? await fetchOverHttp(request) : fetchLocally(request);
  if (request.method === "HEAD") response.body = null;
  if (request.policy.integrity) await verify(response, request.policy.integrity);
  if (response.type === "default") response.type = "basic";
  response.url = cut(request.url.toString(), "#")[0];
  response.headers.isImmutable = true;
  return response;
}

export async function fetch(input: unknown, init: unknown = undefined): Promise<Response> {
  const request = requestFrom(input, init);
  const { signal, body } = request;
  try {
    signal?.throwIfAborted();
    const response = await respondTo(request);
    signal?.throwIfAborted();
    return new Response(response);
  } catch (cause) {
    if (body && body.source === undefined && !body.isUnusable) body.stream.cancel(cause).catch(() => {});
    throw signal?.aborted ? signal.reason : new TypeError("fetch failed", { cause });
  }
}
