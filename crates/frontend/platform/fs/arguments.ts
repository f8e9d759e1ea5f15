// What the file system's functions take: paths, flags and options.
//
// Inside this module a path is always a string. One that came as bytes keeps them all, since each byte that is not
// UTF-8 stands as a lone surrogate, which `$Files` understands. `nameIn` makes it fit for the program again.

import { Buffer } from "../buffer/buffer.ts";
import { findEncoding } from "../buffer/encodings.ts";
import { checkInt32, checkSignal } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { type FileUrl, isUrl, pathOfUrl } from "../url/paths.ts";
import { constants } from "./constants.ts";

export type Path = string | Uint8Array | FileUrl;

export interface Options {
  encoding?: string | null;
  flag?: string | number;
  mode?: string | number;
  [other: string]: any;
}

export function pathOf(given: unknown, name = "path"): string {
  const path = isUrl(given) ? pathOfUrl(given) : given;
  let text: string;
  if (typeof path === "string") text = path.toWellFormed();
  else if (path instanceof Uint8Array) text = $Files.pathOfBytes(path);
  else throw wrongType(name, "of type string or an instance of Buffer or URL", path);
  if (text.includes("\0")) throw wrongValue(name, path, "must be a string, Uint8Array, or URL without null bytes");
  return text;
}

/** A path as the program wants it: as bytes, or as text in an encoding. */
export function nameIn(path: string, encoding?: string | null): string | Uint8Array {
  if (findEncoding(encoding) === "utf8" && path.isWellFormed()) return path;
  const bytes = Buffer.from($Files.bytesOfPath(path));
  return encoding === "buffer" ? bytes : bytes.toString(encoding || "utf8");
}

/** A path in the form, text or bytes, that the program used for another. */
export function nameLike(path: string, model: unknown): string | Uint8Array {
  return nameIn(path, model instanceof Uint8Array ? "buffer" : "utf8");
}

export const descriptorOf = (descriptor: unknown): number => checkInt32(descriptor, "fd", 0);

/** Options that may be given as just an encoding. */
export function optionsOf(given: unknown): Options {
  if (given === undefined || given === null || typeof given === "function") return {};
  const options: Options = typeof given === "string" ? { encoding: given } : given;
  if (typeof options !== "object") throw wrongType("options", "one of type string or object", options);
  const { encoding, signal } = options;
  if (encoding && encoding !== "buffer" && !(typeof encoding === "string" && findEncoding(encoding))) {
    throw wrongValue("encoding", encoding, "is invalid encoding");
  }
  checkSignal(signal, "options.signal");
  return options;
}

export function flagsOf(flags: unknown): number {
  if (typeof flags === "number") return checkInt32(flags, "flags");
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL, O_SYNC } = constants;
  const letters = flags ?? "r";
  const both = typeof letters === "string" && letters.endsWith("+");
  const reading = both ? O_RDWR : O_RDONLY;
  const writing = (both ? O_RDWR : O_WRONLY) | O_CREAT;
  switch (both ? letters.slice(0, -1) : letters) {
    case "r":
      return reading;
    case "rs":
    case "sr":
      return reading | O_SYNC;
    case "w":
      return writing | O_TRUNC;
    case "wx":
    case "xw":
      return writing | O_TRUNC | O_EXCL;
    case "a":
      return writing | O_APPEND;
    case "ax":
    case "xa":
      return writing | O_APPEND | O_EXCL;
    case "as":
    case "sa":
      return writing | O_APPEND | O_SYNC;
  }
  throw wrongValue("flags", flags);
}

/** A negative number stands for the present. */
export function secondsOf(time: unknown, name = "time"): number {
  if (typeof time === "string" && !Number.isNaN(Number(time))) return Number(time);
  if (typeof time === "number" && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if ($Platform.classOf(time) === "Date") return (time as Date).getTime() / 1000;
  throw wrongType(name, "an instance of Date or an Time in seconds", time);
}
