// `url.resolve`, which joins a reference to a base even if the base is relative too.

import { complete, isSlashed, type Parts } from "./legacy_parts.ts";

const isRooted = (url: Parts): boolean => url.pathname?.startsWith("/") ?? false;
const segmentsOf = (url: Parts): string[] => (url.pathname ? url.pathname.split("/") : []);

/** Drops `.` and `..`. Those that lead above the start are kept only if `mayClimb`. */
function withoutDots(segments: string[], mayClimb: boolean): string[] {
  const kept: string[] = [];
  let climbed = 0;
  for (const segment of segments) {
    if (segment === "..") climbed += kept.pop() === undefined ? 1 : 0;
    else if (segment !== ".") kept.push(segment);
  }
  return mayClimb ? [...Array(climbed).fill(".."), ...kept] : kept;
}

/** The reference has a protocol of its own. One such as `http:` needs a host, and takes the first name for it. */
function switchProtocol(url: Parts, reference: Parts): void {
  const { slashes, path } = url;
  Object.assign(url, reference);
  if (!isSlashed(reference.protocol)) return;
  if (!reference.host && reference.protocol !== "file:") {
    const [host, ...segments] = (reference.pathname ?? "").replace(/^\/+/, "").split("/");
    url.host = host;
    url.pathname = `/${(segments[0] === "" ? segments.slice(1) : segments).join("/")}`;
  }
  url.hostname ||= url.host;
  url.host ||= "";
  url.slashes = slashes || reference.slashes;
  url.path = path;
}

/** The segments of the joined path, with a host as the first of them if it is `hostInPath`. */
function segmentsWithHost(url: Parts, hostInPath: boolean): string[] {
  const segments = segmentsOf(url);
  if (hostInPath && url.host) segments.splice(0, segments[0] === "" ? 1 : 0, url.host);
  return segments;
}

function setHostFromPath(url: Parts, segment: string | undefined): void {
  const [first, second] = segment && segment.indexOf("@") > 0 ? segment.split("@") : [segment];
  if (second !== undefined) url.auth = first!;
  url.host = url.hostname = second ?? first ?? null;
}

function takeHost(url: Parts, { host, hostname, port, auth }: Parts): void {
  if (host !== null) {
    if (host !== url.host) url.auth = null;
    Object.assign(url, { host, port });
  }
  if (hostname !== null) {
    if (hostname !== url.hostname) url.auth = null;
    url.hostname = hostname;
  }
  url.auth = auth || url.auth;
}

/** With a protocol such as `mailto:`, what has been parsed as the host is only the first name of the path. */
function joinPaths(url: Parts, reference: Parts): void {
  const hostInPath = Boolean(url.protocol) && !isSlashed(url.protocol);
  const isAbsolute = Boolean(reference.host) || isRooted(reference);
  let mustBeRooted = isAbsolute || isRooted(url) || Boolean(url.host && reference.pathname);
  const mayClimb = !mustBeRooted;
  const own = segmentsWithHost(url, hostInPath);
  const added = segmentsWithHost(reference, hostInPath && reference.protocol !== null);
  if (hostInPath) {
    Object.assign(url, { host: "", hostname: "", port: null });
    if (reference.protocol) {
      if (reference.host) url.auth = null;
      reference = { ...reference, host: null, hostname: null, port: null };
    }
    mustBeRooted &&= added[0] === "" || own[0] === "";
  }
  if (isAbsolute) takeHost(url, reference);
  if (isAbsolute || added.length > 0 || reference.search !== null) {
    url.search = reference.search;
    url.query = reference.query;
  }
  if (!isAbsolute && added.length === 0 && reference.search !== null) {
    if (hostInPath) setHostFromPath(url, own[0]);
    return;
  }
  const joined = isAbsolute ? added : added.length > 0 ? [...own.slice(0, -1), ...added] : own;
  if (joined.length === 0) {
    url.pathname = null;
    url.path = url.search && `/${url.search}`;
    return;
  }
  const last = joined.at(-1);
  const isFolder = last === "" || ((last === "." || last === "..") && Boolean(url.host || joined.length > 1));
  const segments = withoutDots(joined, mayClimb);
  if (mustBeRooted && segments[0] !== "") segments.unshift("");
  if (isFolder && !segments.join("/").endsWith("/")) segments.push("");
  const startsAtRoot = segments[0] === "";
  if (hostInPath) setHostFromPath(url, startsAtRoot ? "" : (segments.shift() ?? ""));
  if (url.host && segments.length > 0 && !startsAtRoot) segments.unshift("");
  url.pathname = segments.length > 0 ? segments.join("/") : null;
  url.path = null;
  url.auth = reference.auth || url.auth;
  url.slashes ||= reference.slashes;
}

/** `url` starts as a copy of the base. */
export function resolveInto<Url extends Parts>(url: Url, reference: Parts): Url {
  url.hash = reference.hash;
  if (reference.slashes && !reference.protocol) {
    Object.assign(url, reference, { protocol: url.protocol });
    if (isSlashed(url.protocol) && url.hostname) url.pathname ||= "/";
  } else if (reference.protocol && reference.protocol !== url.protocol) {
    switchProtocol(url, reference);
  } else if (reference.href !== "") {
    joinPaths(url, reference);
  }
  return complete(url);
}
