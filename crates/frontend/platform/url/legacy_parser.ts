// `url.parse`, which takes nearly any text, and follows no standard.

import { checkString } from "../internal/checks.ts";
import { wrongValue } from "../internal/errors.ts";
import { parse as parseQuery } from "../node/querystring.ts";
import { invalidUrl } from "./arguments.ts";
import { complete, isSlashed, type Parts } from "./legacy_parts.ts";
import { cut, trimmed, withoutLineBreaks } from "./parser.ts";
import { percentEncode } from "./percent.ts";

const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
const LONGEST_HOSTNAME = 255;

const isBlank = (code: number): boolean => code <= 0x20 || code === 0xa0 || code === 0xfeff;

/** Moves the port of `host` to `port`, and the rest to `hostname`. */
export function splitHost(url: Parts): void {
  const [, hostname, port] = /^(.*?)(?::(\d*))?$/s.exec(url.host ?? "")!;
  if (port) url.port = port;
  if (hostname) url.hostname = hostname;
}

/** Gives a name in ASCII and lower case. One that could pass for another host is refused. */
function checkHostname(given: string, isIpv6: boolean, text: string): string {
  if (!isIpv6 && given.includes(":")) throw wrongValue("url", text, "Invalid port in url");
  if (given === "" || given.length > LONGEST_HOSTNAME) return "";
  const name = isIpv6 || /^[\0-\x7f]*$/.test(given) ? given.toLowerCase() : $Urls.domain(given, false);
  if (name === "" || /[\0\t\n\r #%/<>?@\\^|]/.test(name) || (!isIpv6 && /[:[\]]/.test(name))) throw invalidUrl(text);
  return name;
}

/** Takes the user and the host from the start of `rest`, and gives what follows them. */
function takeAuthority(url: Parts, rest: string, text: string): string {
  const [whole] = rest.split(/[/?#]/, 1);
  const authority = withoutLineBreaks(whole);
  const at = authority.lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  [url.host] = authority.slice(at + 1).split(/[ "%';<>\\^`{|}]/, 1);
  const after = authority.slice(at + 1 + url.host.length) + rest.slice(whole.length);
  splitHost(url);
  const isIpv6 = /^\[.*\]$/s.test(url.hostname ?? "");
  const hostname = checkHostname(url.hostname ?? "", isIpv6, text);
  url.host = hostname + (url.port ? `:${url.port}` : "");
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  return isIpv6 && !after.startsWith("/") ? `/${after}` : after;
}

function takeResource(url: Parts, rest: string, parsesQuery: unknown): void {
  const [resource, fragment] = cut(rest, "#");
  const [pathname, query] = cut(resource, "?");
  if (fragment !== null) url.hash = `#${fragment}`;
  if (query !== null) url.search = `?${query}`;
  url.query = parsesQuery ? parseQuery(query) : query;
  url.pathname = pathname || (isSlashed(url.protocol) && url.hostname ? "/" : null);
}

export function parseInto(url: Parts, text: string, parsesQuery: unknown, slashesStartHost: unknown): void {
  let rest = trimmed(checkString(text, "url"), isBlank).replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  // A plain path is taken as it is, with nothing escaped.
  if (!slashesStartHost && /^\/\/?(?!\/)[^\s#?@]*(?:\?[^\s#]*)?$/.test(rest)) {
    takeResource(url, rest, parsesQuery);
    url.path = url.href = rest;
    return;
  }
  const protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0];
  if (protocol) url.protocol = protocol.toLowerCase();
  rest = rest.slice(protocol?.length);
  if (url.protocol !== "javascript:") {
    if (rest.startsWith("//") && (protocol || slashesStartHost || /^\/\/[^@/]+@[^@/]/.test(rest))) url.slashes = true;
    if (url.slashes || (protocol && !isSlashed(protocol)))
      rest = takeAuthority(url, rest.slice(url.slashes ? 2 : 0), text);
    rest = percentEncode(rest, UNSAFE);
  }
  takeResource(url, rest, parsesQuery);
  complete(url);
}
