// URLs as Node had them before the web's `URL`: their parts, and how those are written.

import { stringify } from "../node/querystring.ts";

export interface Parts {
  protocol: string | null;
  slashes: boolean | null;
  auth: string | null;
  host: string | null;
  port: string | null;
  hostname: string | null;
  hash: string | null;
  search: string | null;
  query: string | object | null;
  pathname: string | null;
  path: string | null;
  href: string | null;
}

/** Whether a protocol is always followed by two slashes. */
export const isSlashed = (protocol: unknown): boolean => /^(?:https?|ftp|gopher|file|wss?):?$/.test(`${protocol}`);

const prefixed = (mark: string, part: string): string => (part === "" || part.startsWith(mark) ? part : mark + part);

function authorityOf({ auth, host, hostname, port }: Partial<Parts>): string {
  const bracketed = hostname?.includes(":") && !/^\[.*\]$/s.test(hostname) ? `[${hostname}]` : hostname;
  const address = host || (bracketed ? bracketed + (port ? `:${port}` : "") : "");
  return (address && auth ? `${encodeURIComponent(auth).replaceAll("%3A", ":")}@` : "") + address;
}

export function formatParts(url: Partial<Parts>): string {
  const protocol = url.protocol ? url.protocol.replace(/:?$/, ":") : "";
  const authority = authorityOf(url);
  const pathname = `${url.pathname || ""}`.replace(/[#?]/g, encodeURIComponent);
  let location = authority + pathname;
  if (url.slashes || (authority !== "" && isSlashed(protocol))) location = `//${authority}${prefixed("/", pathname)}`;
  else if (protocol === "file:") location = `//${pathname}`;
  const query = typeof url.query === "object" ? stringify(url.query) : "";
  const search = url.search ? prefixed("?", url.search) : query && `?${query}`;
  return protocol + location + search.replaceAll("#", "%23") + prefixed("#", url.hash || "");
}

/** Sets the parts that are made of the others. */
export function complete<Url extends Parts>(url: Url): Url {
  if (url.pathname !== null || url.search !== null) url.path = (url.pathname ?? "") + (url.search ?? "");
  url.href = formatParts(url);
  return url;
}
