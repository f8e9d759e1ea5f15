// Changing one component of a URL, as https://url.spec.whatwg.org/#url-class says. An invalid value changes nothing.

import {
  encodeQuery,
  parseFileHost,
  parseHost,
  parsePath,
  parsePort,
  SCHEME,
  splitPort,
  withoutLineBreaks,
} from "./parser.ts";
import { FRAGMENT, percentEncode, USERINFO } from "./percent.ts";
import { DEFAULT_PORTS, type UrlRecord } from "./record.ts";

export function setProtocol(url: UrlRecord, value: string): void {
  const scheme = SCHEME.exec(`${withoutLineBreaks(value)}:`)?.[0].toLowerCase();
  if (scheme === undefined || DEFAULT_PORTS.has(scheme) !== url.isSpecial) return;
  if (scheme === "file" && (url.hasCredentials || url.port !== null)) return;
  if (url.scheme === "file" && url.host === "") return;
  url.scheme = scheme;
  if (url.port === DEFAULT_PORTS.get(scheme)) url.port = null;
}

export function setCredential(url: UrlRecord, which: "username" | "password", value: string): void {
  if (url.takesCredentials) url[which] = percentEncode(value, USERINFO);
}

export function setHost(url: UrlRecord, value: string, takesPort: boolean): void {
  if (url.hasOpaquePath) return;
  const [text] = withoutLineBreaks(value).split(url.isSpecial ? /[/\\?#]/ : /[/?#]/, 1);
  if (url.scheme === "file") return void parseFileHost(url, text);
  const [name, port] = splitPort(text);
  if (port !== null && (name === "" || !takesPort)) return;
  if (name === "" && (url.hasCredentials || url.port !== null)) return;
  const host = parseHost(name, url.isSpecial);
  if (host === undefined) return;
  url.host = host;
  if (port) setPort(url, port);
}

export function setPort(url: UrlRecord, value: string): void {
  const digits = value && /^\d+/.exec(withoutLineBreaks(value))?.[0];
  if (url.takesCredentials && digits !== undefined) parsePort(url, digits);
}

export function setPathname(url: UrlRecord, value: string): void {
  if (url.hasOpaquePath) return;
  const text = withoutLineBreaks(url.isSpecial ? value.replaceAll("\\", "/") : value);
  if (text === "" && !url.isSpecial && url.host !== null) url.path = "";
  else parsePath(url, [], text.replace(/^\//, ""));
}

export function setSearch(url: UrlRecord, value: string): void {
  url.query = value === "" ? null : encodeQuery(url, withoutLineBreaks(value.replace(/^\?/, "")));
}

export function setHash(url: UrlRecord, value: string): void {
  url.fragment = value === "" ? null : percentEncode(withoutLineBreaks(value.replace(/^#/, "")), FRAGMENT);
}
