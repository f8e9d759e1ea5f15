// The functions of `node:url` from before the web's `URL`.

import { checkString } from "../internal/checks.ts";
import { parse as parseQuery, stringify } from "../node/querystring.ts";
import { URL } from "../web/url.ts";

/** The protocols that are always followed by two slashes. */
const SLASHED = /^(https?|ftp|gopher|file|wss?):$/;

export class Url {
  protocol: string | null = null;
  slashes: boolean | null = null;
  auth: string | null = null;
  host: string | null = null;
  port: string | null = null;
  hostname: string | null = null;
  hash: string | null = null;
  search: string | null = null;
  query: string | object | null = null;
  pathname: string | null = null;
  path: string | null = null;
  href: string | null = null;

  format(): string {
    return format(this);
  }
}

export function parse(text: string, parsesQuery = false, slashesStartHost = false): Url {
  const url = new Url();
  const escaped = checkString(text, "url")
    .trim()
    .replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  let [, protocol, rest, search, hash] = /^([a-z\d.+-]+:)?([^?#]*)(\?[^#]*)?(#.*)?$/is.exec(escaped)!;
  const safe = (part?: string): string | null =>
    part?.replace(/[\t\n\r "'<>\\^`{|}]/g, (it) => (it === "'" ? "%27" : encodeURIComponent(it))) ?? null;
  url.protocol = protocol?.toLowerCase() ?? null;
  if (rest.startsWith("//") && (protocol || slashesStartHost)) [url.slashes, rest] = [true, rest.slice(2)];
  if (url.slashes || (url.protocol && !SLASHED.test(url.protocol) && url.protocol !== "javascript:")) {
    const [authority, auth, hostname, port] = /^(?:([^/]*)@)?(\[[^\]]*\]|[^/:]*)(?::(\d*))?/.exec(rest)!;
    url.auth = auth === undefined ? null : decodeURIComponent(auth);
    url.host = /^[^[].*\P{ASCII}|^\P{ASCII}/u.test(hostname) ? $Urls.domain(hostname, false) : hostname.toLowerCase();
    url.hostname = url.host.replace(/^\[|\]$/g, "");
    url.port = port || null;
    if (port) url.host += `:${port}`;
    rest = rest.slice(authority.length);
  }
  url.hash = safe(hash);
  url.search = safe(search);
  url.query = parsesQuery ? parseQuery(url.search?.slice(1)) : (url.search?.slice(1) ?? null);
  url.pathname = safe(rest) || (SLASHED.test(url.protocol ?? "") && url.hostname ? "/" : null);
  url.path = (url.pathname ?? "") + (url.search ?? "") || null;
  url.href = format(url);
  return url;
}

export function format(url: string | URL | Partial<Url>, options?: Record<string, boolean>): string {
  if (typeof url === "string") return format(parse(url));
  if (url instanceof URL) {
    const copy = new URL(url);
    if (options?.auth === false) copy.username = copy.password = "";
    if (options?.search === false) copy.search = "";
    if (options?.fragment === false) copy.hash = "";
    return options?.unicode ? copy.href.replace(copy.hostname, $Urls.domain(copy.hostname, true)) : copy.href;
  }
  const prefixed = (mark: string, part?: string | null): string =>
    !part || part.startsWith(mark) ? (part ?? "") : mark + part;
  const protocol = url.protocol?.replace(/(?<=[^:])$/, ":") ?? "";
  const hostname = url.hostname?.includes(":") ? `[${url.hostname}]` : url.hostname;
  const address = url.host || (hostname ? hostname + (url.port ? `:${url.port}` : "") : "");
  const host = (address && url.auth ? `${encodeURIComponent(url.auth).replaceAll("%3A", ":")}@` : "") + address;
  const hasSlashes = url.slashes || (SLASHED.test(protocol) && (host !== "" || protocol === "file:"));
  const pathname = url.pathname?.replace(/[#?]/g, encodeURIComponent);
  const search = url.search || (typeof url.query === "object" ? stringify(url.query) : "");
  const start = hasSlashes ? `//${host}${prefixed("/", pathname)}` : host + (pathname ?? "");
  return protocol + start + prefixed("?", search).replaceAll("#", "%23") + prefixed("#", url.hash);
}

export function resolve(from: string, to: string): string {
  const { protocol, href, pathname, search, hash } = new URL(to, new URL(from, "resolve://"));
  if (protocol !== "resolve:") return href;
  return (from.startsWith("/") || to.startsWith("/") ? pathname : pathname.slice(1)) + search + hash;
}
