// Between paths and their URLs.

import { Buffer } from "../buffer/buffer.ts";
import { checkString } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import * as posix from "../path/posix.ts";
import * as win32 from "../path/win32.ts";
import { URL } from "../web/url.ts";
import { invalidUrl } from "./arguments.ts";
import { cut, parseHost } from "./parser.ts";
import { checkFileScheme, checkNoHost, type FileUrl, invalidPath, isUrl, pathOfUrl } from "./paths.ts";
import { percentDecodeBytes, percentEncode } from "./percent.ts";

interface Options {
  windows?: boolean;
}

function fileUrlOf(given: unknown): FileUrl {
  const url = typeof given === "string" ? new URL(given) : given;
  if (!isUrl(url)) throw wrongType("path", "of type string or an instance of URL", url);
  checkFileScheme(url);
  return url;
}

/** The Windows path of a URL, still percent-encoded. */
function encodedWindowsPath(url: FileUrl): string {
  const path = url.pathname.replaceAll("/", "\\");
  if (url.hostname !== "") return `\\\\${$Urls.domain(url.hostname, true) || url.hostname}${path}`;
  if (!/^\\[a-z]:/i.test(String.fromCharCode(...percentDecodeBytes(path.slice(0, 7), "utf8")))) {
    throw invalidPath(url, "must be absolute");
  }
  return path.slice(1);
}

export function fileURLToPath(given: string | URL, options: Options | undefined = undefined): string {
  const url = fileUrlOf(given);
  if (!options?.windows) return pathOfUrl(url);
  if (/%2f|%5c/i.test(url.pathname)) throw invalidPath(url, "must not include encoded \\ or / characters");
  return decodeURIComponent(encodedWindowsPath(url));
}

export function fileURLToPathBuffer(given: string | URL, options: Options | undefined = undefined): Uint8Array {
  const url = fileUrlOf(given);
  if (!options?.windows) checkNoHost(url);
  return Buffer.from(percentDecodeBytes(options?.windows ? encodedWindowsPath(url) : url.pathname, "utf8"));
}

/** What a URL would drop, or would take for more than a part of a name. */
const UNSAFE = /[\0- "#%?[\\\]^|~]/g;

const encodePath = (path: string): string => percentEncode(path, UNSAFE);

/** `\\server\share\path`, or a path after the `\\?\` that lifts the limit on length. */
function urlOfUncPath(path: string): URL {
  const [server, rest] = cut(path.replace(/^\\\\(?:\?\\UNC\\)?/, ""), "\\");
  if (rest === null) throw wrongValue("path", path, "Missing UNC resource path");
  if (server === "") throw wrongValue("path", path, "Empty UNC servername");
  const host = server === "?" ? "" : parseHost(server.toWellFormed(), true);
  if (host === undefined) throw invalidUrl(`\\${rest}`, server);
  return new URL(`file://${host}/${encodePath(rest.replaceAll("\\", "/"))}`);
}

export function pathToFileURL(path: string, options?: Options): URL {
  checkString(path, "path");
  const isWindows = Boolean(options?.windows);
  const absolute = !isWindows ? posix.resolve(path) : path.startsWith("\\\\") ? path : win32.resolve(path);
  if (absolute.startsWith("\\\\")) return urlOfUncPath(absolute);
  const slashed = isWindows ? absolute.replaceAll("\\", "/").replace(/^\/?/, "/") : absolute;
  const isFolder = path.endsWith("/") || (isWindows && path.endsWith("\\"));
  return new URL(`file://${encodePath(slashed)}${isFolder && !slashed.endsWith("/") ? "/" : ""}`);
}
