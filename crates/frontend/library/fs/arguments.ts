// What the file system's functions take: paths, flags and options.

import { checkInteger } from "../internal/checks.ts";
import { coded, wrongType, wrongValue } from "../internal/errors.ts";
import { constants } from "./constants.ts";

export type Path = string | Uint8Array | { href: string; protocol: string; hostname: string; pathname: string };

export interface Options {
  encoding?: string | null;
  flag?: string | number;
  mode?: string | number;
  [other: string]: any;
}

export function pathOfUrl({ protocol, hostname, pathname }: Exclude<Path, string | Uint8Array>): string {
  if (protocol !== "file:") throw coded(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  if (hostname !== "") {
    throw coded(TypeError, "ERR_INVALID_FILE_URL_HOST", 'File URL host must be "localhost" or empty on linux');
  }
  if (/%2f/i.test(pathname)) {
    throw coded(TypeError, "ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters");
  }
  return decodeURIComponent(pathname);
}

export function pathOf(path: Path, name = "path"): string {
  if (path instanceof Uint8Array) path = $Bytes.decode(path, "utf8");
  if (typeof path !== "string") {
    if (!path?.href || !path.protocol) throw wrongType(name, "of type string or an instance of Buffer or URL", path);
    path = pathOfUrl(path);
  }
  if (path.includes("\0")) throw wrongValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return path;
}

export const descriptorOf = (descriptor: unknown): number => checkInteger(descriptor, "fd", 0, 2 ** 31 - 1);

export function optionsOf(options: unknown): Options {
  if (typeof options === "string") return { encoding: options };
  if (options === undefined || typeof options === "object") return options ?? {};
  throw wrongType("options", "one of type string or object", options);
}

export function flagsOf(flags: string | number): number {
  if (typeof flags === "number") return flags;
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC } = constants;
  const [, kind, both] = /^[xs]?([rwa])[xs]?(\+?)$/.exec(flags) ?? [];
  if (!kind) throw wrongValue("flags", flags);
  const access = both ? O_RDWR : kind === "r" ? O_RDONLY : O_WRONLY;
  const opening = kind === "r" ? 0 : O_CREAT | (kind === "w" ? O_TRUNC : O_APPEND);
  return access | opening | (flags.includes("x") ? O_EXCL : 0) | (flags.includes("s") ? O_SYNC : 0);
}

export function modeOf(mode: unknown): number {
  if (typeof mode !== "string") return checkInteger(mode, "mode", 0, 2 ** 32 - 1);
  if (!/^[0-7]+$/.test(mode)) throw wrongValue("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  return parseInt(mode, 8);
}

export function secondsOf(time: unknown): number {
  if (time instanceof Date) return time.getTime() / 1000;
  if ((typeof time === "string" || typeof time === "number") && Number.isFinite(Number(time))) return Number(time);
  throw wrongType("time", "an instance of Date or an Time in seconds", time);
}
