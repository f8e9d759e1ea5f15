// The functions of `node:url` from before the web's `URL`, and those that lead from it to them.

import { checkObject } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { URL } from "../web/url.ts";
import { parseInto, splitHost } from "./legacy_parser.ts";
import { formatParts, type Parts } from "./legacy_parts.ts";
import { resolveInto } from "./legacy_resolver.ts";

const NAMES = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");

/** It is a function, since programs call it on instances of their own. */
export function Url(this: Record<string, unknown>): void {
  for (const name of NAMES) this[name] = null;
}

const blank = (): Parts => Reflect.construct(Url, []);

Object.assign(Url.prototype, {
  parse(this: Parts, text: string, parsesQuery: unknown, slashesStartHost: unknown): Parts {
    parseInto(this, text, parsesQuery, slashesStartHost);
    return this;
  },
  format(this: Parts): string {
    return formatParts(this);
  },
  resolve(this: Parts, reference: string | Parts): string {
    return resolve(this, reference);
  },
  resolveObject(this: Parts, reference: string | Parts): Parts {
    return resolveObject(this, reference) as Parts;
  },
  parseHost(this: Parts): void {
    splitHost(this);
  },
});

export function parse(text: string | Parts, parsesQuery?: unknown, slashesStartHost?: unknown): Parts {
  if (text instanceof Url) return text as Parts;
  const url = blank();
  parseInto(url, text as string, parsesQuery, slashesStartHost);
  return url;
}

function resolved(base: string | Parts, reference: Parts): Parts {
  return resolveInto(Object.assign(blank(), parse(base, false, true)), reference);
}

export function resolve(base: string | Parts, reference: string | Parts): string {
  return resolved(base, parse(reference, false, true)).href!;
}

export function resolveObject(base: string | Parts, reference: string | Parts): string | Parts {
  if (!base) return reference;
  return resolved(base, typeof reference === "string" ? parse(reference, false, true) : reference);
}

function formatWebUrl(url: URL, options: unknown): string {
  const { auth, fragment, search, unicode } = checkObject(options || {}, "options");
  const copy = new URL(url.href);
  if (!(auth ?? true)) copy.username = copy.password = "";
  if (!(search ?? true)) copy.search = "";
  if (!(fragment ?? true)) copy.hash = "";
  const { href, hostname, protocol, username, password } = copy;
  if (!unicode || !hostname.includes("xn--")) return href;
  const start = username || password ? href.indexOf("@") + 1 : protocol.length + 2;
  return href.slice(0, start) + ($Urls.domain(hostname, true) || hostname) + href.slice(start + hostname.length);
}

export function format(url: string | URL | Partial<Parts>, options?: unknown): string {
  if (typeof url === "string") return formatParts(parse(url));
  if (typeof url !== "object" || url === null) throw wrongType("urlObject", "one of type object or string", url);
  return url instanceof URL ? formatWebUrl(url, options) : formatParts(url);
}

export function urlToHttpOptions(url: URL): object {
  if (typeof url !== "object" || url === null) throw wrongType("url", "of type object", url);
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return {
    __proto__: Object.create(null),
    ...(url as object),
    protocol,
    hostname: hostname?.startsWith("[") ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: (pathname || "") + (search || ""),
    href,
    ...(port !== "" && { port: Number(port) }),
    ...(Boolean(username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}
