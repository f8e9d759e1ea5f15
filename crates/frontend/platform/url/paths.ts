// The paths that `file:` URLs stand for.

import { coded } from "../internal/errors.ts";

export interface FileUrl {
  href: string;
  protocol: string;
  hostname: string;
  pathname: string;
}

/** Whether a value looks like a `URL`, which may be another library's, and not like a result of `url.parse`. */
export function isUrl(value: any): value is FileUrl {
  if (typeof value !== "object") return false;
  return Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);
}

export function checkFileScheme({ protocol }: FileUrl): void {
  if (protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
}

export function checkNoHost({ hostname }: FileUrl): void {
  if (hostname === "") return;
  throw coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
}

export function invalidPath(url: FileUrl, reason: string): Error {
  return Object.assign(coded(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${reason}`), { input: url });
}

export function pathOfUrl(url: FileUrl): string {
  checkFileScheme(url);
  checkNoHost(url);
  if (/%2f/i.test(url.pathname)) throw invalidPath(url, "must not include encoded / characters");
  return decodeURIComponent(url.pathname);
}
