// https://fetch.spec.whatwg.org/#http-network-or-cache-fetch: where a request may go, and the headers that it is sent with.

import { Buffer } from "../buffer/buffer.ts";
import { Agent, globalAgentOptions } from "../http/agent.ts";
import { ClientRequest } from "../http/request.ts";
import { SecureAgent } from "../http/secure_agent.ts";
import { unsupported } from "../internal/errors.ts";
import type { StreamLike } from "../stream/base.ts";
import { originOf, parseUrl } from "../url/parser.ts";
import type { UrlRecord } from "../url/record.ts";
import { failure } from "./failures.ts";
import { type HeaderList, isToken } from "./header_list.ts";
import type { Policy, RequestRecord } from "./request_record.ts";

/** https://fetch.spec.whatwg.org/#bad-port: those of other protocols, whose servers a request might fool. */
const BAD_PORTS = [
  0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
];

/** The methods whose requests say that their length is 0, if they have no body. */
const METHODS_WITH_BODY = ["POST", "PUT", "PATCH", "QUERY", "PROPFIND", "PROPPATCH"];

/** How many milliseconds a connection is kept for another request. It does not keep the program alive. */
const IDLE_TIMEOUT = 4000;

const CONDITIONS = ["if-modified-since", "if-none-match", "if-unmodified-since", "if-match", "if-range"];

export const isSecure = (url: UrlRecord): boolean => url.scheme === "https" || url.scheme === "wss";

/** https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer */
function referrerFor({ referrer, referrerPolicy }: Policy, target: UrlRecord): string | undefined {
  const url = referrer === "about:client" ? undefined : parseUrl(referrer);
  if (!url?.isSpecial || referrerPolicy === "no-referrer") return undefined;
  const whole = Object.assign(url, { username: "", password: "", fragment: null }).toString();
  const origin = `${originOf(url)}/`;
  const policy = referrerPolicy || "strict-origin-when-cross-origin";
  const isOwn = originOf(url) === originOf(target);
  const mindsDowngrade = policy.startsWith("strict-") || policy === "no-referrer-when-downgrade";
  if ((mindsDowngrade && isSecure(url) && !isSecure(target)) || (policy === "same-origin" && !isOwn)) return undefined;
  const showsOrigin = policy.endsWith("cross-origin") ? !isOwn : policy === "origin" || policy === "strict-origin";
  return showsOrigin || whole.length > 4096 ? origin : whole;
}

function addCacheHeaders(headers: HeaderList, { cache }: Policy): void {
  if (cache === "no-cache") headers.offer("cache-control", "max-age=0");
  const isConditional = cache === "default" && CONDITIONS.some((name) => headers.has(name));
  if (!isConditional && cache !== "no-store" && cache !== "reload") return;
  headers.offer("pragma", "no-cache");
  headers.offer("cache-control", "no-cache");
}

/** The headers that every request has unless it says otherwise. */
export function addUsualHeaders(headers: HeaderList, mode: string, referrer?: string): void {
  headers.offer("accept", "*/*");
  headers.offer("accept-language", "*");
  if (referrer) headers.offer("referer", referrer);
  headers.set("sec-fetch-mode", mode);
  headers.offer("user-agent", "node");
}

const invalidHeader = (name: string): Error => failure("InvalidArgumentError", `invalid ${name} header`);

/** A program may not choose how its message is framed, lest that disagree with what is sent. */
function checkFraming(headers: HeaderList): void {
  for (const name of ["transfer-encoding", "keep-alive", "upgrade"]) {
    if (headers.has(name)) throw invalidHeader(name);
  }
  if (headers.has("expect")) throw failure("NotSupportedError", "expect header not supported");
  if (!/^\d+$/.test(headers.get("content-length") ?? "0")) throw invalidHeader("content-length");
  const options = headers.get("connection")?.split(",") ?? [];
  if (!options.every((option) => isToken(option.trim()))) throw invalidHeader("connection");
}

export const wrongLength = (): Error =>
  failure("RequestContentLengthMismatchError", "Request body length does not match content-length header");

/** The length of the body, if that is known before it is sent. */
export function lengthOf({ body, headers }: RequestRecord): number | undefined {
  if (!body) return 0;
  const declared = headers.has("content-length") ? Number(headers.get("content-length")) : undefined;
  if (body.source === undefined) return declared;
  const length = typeof body.source === "string" ? Buffer.byteLength(body.source) : body.source.size;
  if (length !== (declared ?? length)) throw wrongLength();
  return length;
}

export function headersFor(request: RequestRecord): HeaderList {
  const { url, policy } = request;
  const headers = request.headers.copy();
  checkFraming(headers);
  addUsualHeaders(headers, policy.mode, referrerFor(policy, url));
  addCacheHeaders(headers, policy);
  if (headers.has("range")) headers.append("accept-encoding", "identity");
  headers.offer("accept-encoding", isSecure(url) ? "br, gzip, deflate" : "gzip, deflate");
  headers.delete("content-length");
  return headers;
}

/** Adds the header that says where the body ends. */
export function frame(headers: HeaderList, method: string, length: number | undefined): void {
  if (length === undefined) headers.set("transfer-encoding", "chunked");
  else if (length > 0 || METHODS_WITH_BODY.includes(method)) headers.set("content-length", `${length}`);
}

/** They are not the global agents, since what a program does to those does not affect `fetch`. */
let agents: { plain: unknown; secure: unknown } | undefined;

function agentFor(url: UrlRecord): unknown {
  // The package undici leaves here what `fetch` is to use. To go around a proxy or a mock in silence would be unsafe.
  const dispatcher = Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));
  if (/Proxy|Mock/.test(dispatcher?.constructor.name ?? "")) throw unsupported("A global dispatcher");
  const options = { ...globalAgentOptions(), timeout: IDLE_TIMEOUT };
  agents ??= { plain: new Agent(options), secure: new SecureAgent(options) };
  return isSecure(url) ? agents.secure : agents.plain;
}

/** Starts one of `http`'s requests. It has exactly these headers, after `Host` and `Connection`. */
export function open(method: string, url: UrlRecord, headers: HeaderList): StreamLike {
  if (url.port !== null && BAD_PORTS.includes(url.port)) throw new Error("bad port");
  const fields = ["host", url.hostAndPort, "connection", headers.get("connection") ?? "keep-alive"];
  for (const [key, { name, value }] of headers.fields) {
    if (/[\0-\x08\n-\x1f\x7f]/.test(value)) throw invalidHeader(name);
    if (key !== "host" && key !== "connection") fields.push(name, value);
  }
  const host = url.host!.startsWith("[") ? url.host!.slice(1, -1) : url.host;
  const port = url.port ?? (isSecure(url) ? 443 : 80);
  const path = url.query === null ? url.path : `${url.path}?${url.query}`;
  const protocol = isSecure(url) ? "https:" : "http:";
  return new ClientRequest({ protocol, method, host, port, path, headers: fields, agent: agentFor(url) });
}
