// Paths of Windows.

import { checkString } from "../internal/checks.ts";
import { partsOf, simplify, stepsBetween } from "./common.ts";

export const sep = "\\";
export const delimiter = ";";

const SEPARATORS = /[\\/]+/;
const DRIVE = /^[a-z]:/i;
const ROOT = /^(?:([a-z]:)|[\\/]{2}([^\\/]+)[\\/]+([^\\/]+))?([\\/]?)/i;

/** The names that stand for a device in any folder. */
const RESERVED = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):/i;

interface Split {
  /** A drive, a server's share, or one of the prefixes `\\.` and `\\?`. */
  device: string;
  isRooted: boolean;
  rest: string;
}

function split(path: string): Split {
  const [root, drive = "", server, share, separator] = ROOT.exec(checkString(path, "path"))!;
  if (server === "." || server === "?") return { device: `\\\\${server}`, isRooted: true, rest: path.slice(4) };
  const device = server ? `\\\\${server}\\${share}` : drive;
  return { device, isRooted: Boolean(server || separator), rest: path.slice(root.length) };
}

export const { basename, dirname, extname, parse, format } = partsOf(
  "\\/",
  (path) => ROOT.exec(path)![0].length,
  (path) => (DRIVE.test(path) ? 2 : 0),
);

export const isAbsolute = (path: string): boolean => split(path).isRooted;

function normalTail(rest: string, isRooted: boolean): string {
  const tail = simplify(rest.split(SEPARATORS), isRooted).join(sep) || (isRooted ? "" : ".");
  return tail && /[\\/]$/.test(rest) ? tail + sep : tail;
}

/** A relative path that could come to name a drive or a device gets `.\` before it. */
export function normalize(path: string): string {
  const { device, isRooted, rest } = split(path);
  if (device || isRooted) return device + (isRooted ? sep : "") + normalTail(rest, isRooted);
  const reserved = RESERVED.exec(path)?.[0];
  if (reserved) return `.\\${reserved}${normalTail(path.slice(reserved.length), false)}`;
  const tail = normalTail(path, false);
  return DRIVE.test(tail) || /:[\\/]|.:$/s.test(path) ? `.\\${tail}` : tail;
}

export function join(...paths: string[]): string {
  const parts = paths.filter((path) => checkString(path, "path") !== "");
  // Only a first part that names a server makes the whole a path on the network.
  const isOnServer = /^[\\/]{2}[^\\/]/.test(parts[0] ?? "");
  const whole = isOnServer ? parts.join(sep) : parts.join(sep).replace(/^[\\/]{2,}/, sep);
  const hasDevice = whole.split(sep).some((name) => RESERVED.test(name));
  return hasDevice ? whole.replaceAll("/", sep) : normalize(whole);
}

export function resolve(...paths: string[]): string {
  let drive = "";
  let tail = "";
  let isDone = false;
  for (let index = paths.length - 1; index >= -1 && !(isDone && drive); index--) {
    const path = index < 0 ? process.cwd() : checkString(paths[index], `paths[${index}]`);
    const { device, isRooted, rest } = split(path);
    if (device && drive && device.toLowerCase() !== drive.toLowerCase()) continue;
    drive ||= device;
    if (!isDone) tail = rest + sep + tail;
    isDone ||= isRooted;
  }
  return drive + (isDone ? sep : "") + simplify(tail.split(SEPARATORS), isDone).join(sep) || ".";
}

/** Paths that do not start alike, as those on two drives do not, have no way from one to the other. */
export function relative(from: string, to: string): string {
  const namesOf = (path: string): string[] => resolve(path).split(sep).filter(Boolean);
  const start = namesOf(checkString(from, "from"));
  const end = namesOf(checkString(to, "to"));
  const fold = (name: string): string => name.toLowerCase();
  if (start.length > 0 && end.length > 0 && fold(start[0]) !== fold(end[0])) return resolve(to);
  return stepsBetween(start, end, fold).join(sep);
}

export function toNamespacedPath(path: string): string {
  if (typeof path !== "string" || path === "") return path;
  const whole = resolve(path);
  if (whole.length <= 2) return path;
  return DRIVE.test(whole) ? `\\\\?\\${whole}` : /^\\\\[^?.]/.test(whole) ? `\\\\?\\UNC${whole.slice(1)}` : whole;
}

export { toNamespacedPath as _makeLong };
