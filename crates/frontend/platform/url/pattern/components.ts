// The eight components of a pattern or of what it is tried on, and how a base URL fills in those that are left out.

import { parseUrl } from "../parser.ts";
import { DEFAULT_PORTS, type UrlRecord } from "../record.ts";
import * as canonical from "./canonical.ts";
import { Component, escapePattern } from "./component.ts";
import type { Syntax } from "./parts.ts";
import { invalidPattern } from "./tokens.ts";

export const NAMES = ["protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"] as const;

export type Name = (typeof NAMES)[number];
export type Init = { [name in Name | "baseURL"]?: string };

export function componentsOfUrl(url: UrlRecord): Record<Name, string> {
  const { scheme: protocol, username, password, path: pathname } = url;
  const [hostname, port, search, hash] = [url.host, url.port, url.query, url.fragment].map((part) => `${part ?? ""}`);
  return { protocol, username, password, hostname, port, pathname, search, hash };
}

/** https://urlpattern.spec.whatwg.org/#process-a-urlpatterninit, but for making the components canonical. */
function withBase(init: Init, isPattern: boolean): Init {
  const result = { ...init };
  if (init.protocol) result.protocol = init.protocol.replace(/:$/, "");
  if (init.search) result.search = init.search.replace(/^\?/, "");
  if (init.hash) result.hash = init.hash.replace(/^#/, "");
  if (init.baseURL === undefined) return result;
  const base = parseUrl(init.baseURL);
  if (!base) throw invalidPattern();
  const inherited = componentsOfUrl(base);
  const quote = (text: string): string => (isPattern ? escapePattern(text) : text);
  const inherit = (...names: Name[]): void => {
    const firstGiven = names.findIndex((name) => init[name] !== undefined);
    for (const name of firstGiven < 0 ? names : names.slice(0, firstGiven)) result[name] = quote(inherited[name]);
  };
  inherit("protocol", "hostname", "port", "pathname", "search", "hash");
  if (!isPattern) inherit("protocol", "hostname", "port", "username", "password");
  if (init.pathname !== undefined && !base.hasOpaquePath && !(isPattern ? /^[\\{]?\// : /^\//).test(init.pathname)) {
    result.pathname = quote(base.path.slice(0, base.path.lastIndexOf("/") + 1)) + init.pathname;
  }
  return result;
}

export function componentsOfInit(init: Init): Record<Name, string> {
  const given = withBase(init, false);
  const encode = (name: Name, encoder: (text: string) => string): string => (given[name] ? encoder(given[name]) : "");
  const protocol = encode("protocol", canonical.protocol);
  const isHierarchical = protocol === "" || DEFAULT_PORTS.has(protocol);
  return {
    protocol,
    username: encode("username", canonical.credential),
    password: encode("password", canonical.credential),
    hostname: encode("hostname", canonical.hostname),
    port: encode("port", (text) => canonical.port(text, protocol)),
    pathname: encode("pathname", isHierarchical ? canonical.pathname : canonical.opaquePathname),
    search: encode("search", canonical.search),
    hash: encode("hash", canonical.hash),
  };
}

const undivided = (encode: Syntax["encode"]): Syntax => ({ segment: "[^]+?", prefix: "", encode });

export const compileProtocol = (text: string): Component => new Component(text, undivided(canonical.protocol));

export const matchesSpecialScheme = (protocol: Component): boolean =>
  DEFAULT_PORTS.keys().some((scheme) => protocol.match(scheme));

export function compile(init: Init, ignoresCase: boolean): Record<Name, Component> {
  const given = withBase(init, true);
  const text = (name: Name): string => given[name] ?? "*";
  const protocol = compileProtocol(text("protocol"));
  const hasDefaultPort = text("port") === String(DEFAULT_PORTS.get(text("protocol")) ?? "");
  const encodeHost = /^[\\{]?\[/.test(text("hostname")) ? canonical.ipv6Hostname : canonical.hostname;
  const pathSyntax = matchesSpecialScheme(protocol)
    ? { segment: "[^\\/]+?", prefix: "/", encode: canonical.pathname }
    : undivided(canonical.opaquePathname);
  return {
    protocol,
    username: new Component(text("username"), undivided(canonical.credential)),
    password: new Component(text("password"), undivided(canonical.credential)),
    hostname: new Component(text("hostname"), { segment: "[^\\.]+?", prefix: "", encode: encodeHost }),
    port: new Component(hasDefaultPort ? "" : text("port"), undivided(canonical.port)),
    pathname: new Component(text("pathname"), pathSyntax, ignoresCase),
    search: new Component(text("search"), undivided(canonical.search), ignoresCase),
    hash: new Component(text("hash"), undivided(canonical.hash), ignoresCase),
  };
}
