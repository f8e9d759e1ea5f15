// https://urlpattern.spec.whatwg.org/#canon-encoding-callbacks
//
// Each function gives a piece of a component as a parsed URL would have it. The piece must not be empty.

import { parseHost, parsePath, SCHEME, withoutLineBreaks } from "../parser.ts";
import { CONTROLS, FRAGMENT, percentEncode, QUERY, USERINFO } from "../percent.ts";
import { DEFAULT_PORTS, UrlRecord } from "../record.ts";
import { invalidPattern } from "./tokens.ts";

export function protocol(text: string): string {
  const scheme = SCHEME.exec(`${text}:`)?.[0];
  if (scheme === undefined) throw invalidPattern();
  return scheme.toLowerCase();
}

export const credential = (text: string): string => percentEncode(text, USERINFO);

export function hostname(text: string): string {
  const host = parseHost(withoutLineBreaks(text).split(/[/\\?#]/, 1)[0], true);
  if (host === undefined) throw invalidPattern();
  return host;
}

export function ipv6Hostname(text: string): string {
  if (/[^\da-f[\]:]/i.test(text)) throw invalidPattern();
  return text.toLowerCase();
}

export function port(text: string, scheme = ""): string {
  const number = Number(/^\d+/.exec(withoutLineBreaks(text))?.[0]);
  if (!(number <= 0xffff)) throw invalidPattern();
  return number === DEFAULT_PORTS.get(scheme) ? "" : String(number);
}

/** A piece with no slash at its start is parsed after a dash, so that it is never taken for `.` or `..`. */
export function pathname(text: string): string {
  const url = new UrlRecord("https");
  const isRooted = text.startsWith("/");
  parsePath(url, [], withoutLineBreaks(isRooted ? text.slice(1) : `-${text}`).replaceAll("\\", "/"));
  return isRooted ? url.path : url.path.slice(2);
}

export const opaquePathname = (text: string): string => percentEncode(withoutLineBreaks(text), CONTROLS);
export const search = (text: string): string => percentEncode(withoutLineBreaks(text), QUERY);
export const hash = (text: string): string => percentEncode(withoutLineBreaks(text), FRAGMENT);
