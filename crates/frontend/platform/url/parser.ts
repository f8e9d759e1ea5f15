// https://url.spec.whatwg.org/#url-parsing
//
// The standard's state machine reads a character at a time. This cuts the text into its components first, which gives
// the same results. A function that gives `false` or nothing has found the URL invalid.

import { CONTROLS, FRAGMENT, PATH, percentEncode, QUERY, SPECIAL_QUERY, USERINFO } from "./percent.ts";
import { DEFAULT_PORTS, UrlRecord } from "./record.ts";

export const SCHEME = /^[a-z][a-z\d+.-]*(?=:)/i;

const STARTS_WITH_DRIVE = /^[a-z][:|](?:\/|$)/i;

/** A domain that needs no decoding and no tables, and is no IPv4 address. */
const PLAIN_DOMAIN = /^(?:[\w-]*\.)*[a-z][\w-]*\.?$/i;

export const withoutLineBreaks = (text: string): string => text.replace(/[\t\n\r]/g, "");

/** The text before a mark, and the text after it if it is there. */
export function cut(text: string, mark: string): [string, string | null] {
  const at = text.indexOf(mark);
  return at < 0 ? [text, null] : [text.slice(0, at), text.slice(at + mark.length)];
}

export function trimmed(text: string, isBlank: (code: number) => boolean): string {
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (end > start && isBlank(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** https://url.spec.whatwg.org/#concept-host-parser */
export function parseHost(text: string, isSpecial: boolean): string | undefined {
  if (isSpecial && PLAIN_DOMAIN.test(text)) return text.toLowerCase();
  if (isSpecial || text.startsWith("[")) return $Urls.host(text);
  return /[\0\t\n\r #/:<>?@[\\\]^|]/.test(text) ? undefined : percentEncode(text, CONTROLS);
}

/** The colons inside brackets are those of an IPv6 address. */
export function splitPort(text: string): [host: string, port: string | null] {
  const start = text.startsWith("[") ? text.indexOf("]") + 1 || text.length : 0;
  const colon = text.indexOf(":", start);
  return colon < 0 ? [text, null] : [text.slice(0, colon), text.slice(colon + 1)];
}

export function parsePort(url: UrlRecord, digits: string): boolean {
  const port = digits === "" ? null : Number(digits);
  if (/\D/.test(digits) || (port ?? 0) > 0xffff) return false;
  url.port = port === DEFAULT_PORTS.get(url.scheme) ? null : port;
  return true;
}

/** A file's drive is never dropped. */
function shorten(url: UrlRecord, segments: string[]): void {
  if (!(url.scheme === "file" && segments.length === 1 && /^[a-z]:$/i.test(segments[0]))) segments.pop();
}

/** Sets the path to some segments and then those of a text. */
export function parsePath(url: UrlRecord, segments: string[], text: string): void {
  const names = percentEncode(text, PATH).split("/");
  for (const [index, name] of names.entries()) {
    const dots = name.length <= 6 && name.includes("%") ? name.replace(/%2e/gi, ".") : name;
    if (dots === "..") shorten(url, segments);
    if (dots !== "." && dots !== "..") {
      const isDrive = url.scheme === "file" && segments.length === 0 && STARTS_WITH_DRIVE.test(name);
      segments.push(isDrive ? `${name[0]}:` : name);
    } else if (index === names.length - 1) {
      segments.push("");
    }
  }
  url.path = `/${segments.join("/")}`;
}

export const encodeQuery = (url: UrlRecord, text: string): string =>
  percentEncode(text, url.isSpecial ? SPECIAL_QUERY : QUERY);

/** Parses what follows the slashes after the scheme. */
function parseAuthorityAndPath(url: UrlRecord, text: string): boolean {
  const { isSpecial } = url;
  const [authority, path] = cut(isSpecial ? text.replace(/^\/+/, "") : text, "/");
  const at = authority.lastIndexOf("@");
  if (at >= 0) {
    const [username, password] = cut(authority.slice(0, at), ":");
    url.username = percentEncode(username, USERINFO);
    url.password = percentEncode(password ?? "", USERINFO);
  }
  const [name, port] = splitPort(authority.slice(at + 1));
  const host = name === "" && authority !== "" ? undefined : parseHost(name, isSpecial);
  if (host === undefined || !parsePort(url, port ?? "")) return false;
  url.host = host;
  if (path !== null || isSpecial) parsePath(url, [], path ?? "");
  return true;
}

/** Parses a path that has no slash at its start. */
function parseRelativePath(url: UrlRecord, text: string, base: UrlRecord): void {
  if (text === "") {
    url.path = base.path;
    url.query = base.query;
    return;
  }
  const segments = base.path.split("/").slice(1);
  shorten(url, segments);
  parsePath(url, segments, text);
}

function parseRelative(url: UrlRecord, text: string, base: UrlRecord): boolean {
  if (text.startsWith("//")) return parseAuthorityAndPath(url, text.slice(2));
  ({ username: url.username, password: url.password, host: url.host, port: url.port } = base);
  if (text.startsWith("/")) parsePath(url, [], text.slice(1));
  else parseRelativePath(url, text, base);
  return true;
}

export function parseFileHost(url: UrlRecord, text: string): boolean {
  const host = text && parseHost(text, true);
  if (host !== undefined) url.host = host === "localhost" ? "" : host;
  return host !== undefined;
}

function parseFile(url: UrlRecord, text: string, base: UrlRecord | undefined): boolean {
  url.host = "";
  if (text.startsWith("//")) {
    const rest = text.slice(2);
    const [host, path] = STARTS_WITH_DRIVE.test(rest) ? ["", rest] : cut(rest, "/");
    parsePath(url, [], path ?? "");
    return parseFileHost(url, host);
  }
  const isRooted = text.startsWith("/");
  const path = isRooted ? text.slice(1) : text;
  if (base) url.host = base.host;
  if (!base || STARTS_WITH_DRIVE.test(path)) parsePath(url, [], path);
  else if (isRooted) parsePath(url, /^\/([a-z]:)(?:\/|$)/i.exec(base.path)?.slice(1) ?? [], path);
  else parseRelativePath(url, path, base);
  return true;
}

/** Parses what lies between the scheme and the query. There is a base only if it has a say. */
function parseLocation(url: UrlRecord, given: string, base: UrlRecord | undefined): boolean {
  const { isSpecial } = url;
  const text = isSpecial ? given.replaceAll("\\", "/") : given;
  if (url.scheme === "file") return parseFile(url, text, base);
  if (base) return parseRelative(url, text, base);
  if (isSpecial || text.startsWith("//")) return parseAuthorityAndPath(url, isSpecial ? text : text.slice(2));
  url.hasOpaquePath = !text.startsWith("/");
  // A space at the end would be lost if the query and the fragment were removed.
  if (url.hasOpaquePath) url.path = percentEncode(text, CONTROLS).replace(/ $/, "%20");
  else parsePath(url, [], text.slice(1));
  return true;
}

/**
 * A URL of the web, or the part of one that a request names, in which the path has no dot segment and nothing needs encoding.
 * The groups are the origin, the path and the query.
 */
const PLAIN_URL = /^(https?:\/\/[\w.:-]+)?((?:\/[\w~-][\w.~%!$&'()*+,;=:@-]*)*\/?)(?:\?([!$-&(-;=?-~]*))?$/;

/** A server parses a URL for each request, and nearly always with the same origin. */
let lastOrigin = "";
let lastOriginRecord: UrlRecord | undefined;

function parseOrigin(origin: string): UrlRecord | undefined {
  if (origin !== lastOrigin) lastOriginRecord = parseInFull(origin, undefined);
  lastOrigin = origin;
  return lastOriginRecord;
}

/** The text must be well formed. */
export function parseUrl(text: string, base?: UrlRecord): UrlRecord | undefined {
  const plain = PLAIN_URL.exec(text);
  if (!plain) return parseInFull(text, base);
  const path = plain[2];
  const site = plain[1] ? parseOrigin(plain[1]) : path ? base : undefined;
  if (site?.scheme !== "http" && site?.scheme !== "https") return parseInFull(text, base);
  const url = new UrlRecord(site.scheme);
  url.username = site.username;
  url.password = site.password;
  url.host = site.host;
  url.port = site.port;
  url.path = path || "/";
  url.query = plain[3] ?? null;
  return url;
}

function parseInFull(text: string, base: UrlRecord | undefined): UrlRecord | undefined {
  const [resource, fragment] = cut(withoutLineBreaks(trimmed(text, (code) => code <= 0x20)), "#");
  const [start, query] = cut(resource, "?");
  const scheme = SCHEME.exec(start)?.[0].toLowerCase();
  const url = new UrlRecord(scheme ?? base?.scheme ?? "");
  if (scheme !== undefined) {
    const sharesBase = url.isSpecial && base?.scheme === scheme;
    if (!parseLocation(url, start.slice(scheme.length + 1), sharesBase ? base : undefined)) return undefined;
  } else if (base?.hasOpaquePath) {
    if (resource !== "" || fragment === null) return undefined;
    Object.assign(url, base);
  } else if (!base || !parseLocation(url, start, base)) {
    return undefined;
  }
  if (query !== null) url.query = encodeQuery(url, query);
  url.fragment = fragment && percentEncode(fragment, FRAGMENT);
  return url;
}

/** https://url.spec.whatwg.org/#concept-url-origin */
export function originOf(url: UrlRecord): string {
  const inner = url.scheme === "blob" ? parseUrl(url.path) : undefined;
  if (inner?.scheme === "http" || inner?.scheme === "https") return originOf(inner);
  return url.isSpecial && url.scheme !== "file" ? `${url.scheme}://${url.hostAndPort}` : "null";
}
