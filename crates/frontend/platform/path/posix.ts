// Paths of POSIX.

import { checkString } from "../internal/checks.ts";
import { partsOf, simplify, stepsBetween } from "./common.ts";

export const sep = "/";
export const delimiter = ":";

export const isAbsolute = (path: string): boolean => checkString(path, "path").startsWith("/");

const parts = partsOf(
  "/",
  (path) => Number(isAbsolute(path)),
  () => 0,
);

export const { basename, extname, parse, format } = parts;

export function dirname(path: string): string {
  const folder = parts.dirname(path);
  return folder === "/" && /^\/\/[^/]/.test(path) ? "//" : folder;
}

export function normalize(path: string): string {
  const root = isAbsolute(path) ? "/" : "";
  const rest = simplify(path.split("/"), root !== "").join("/") || (root ? "" : ".");
  return root + rest + (rest && path.endsWith("/") ? "/" : "");
}

export function join(...paths: string[]): string {
  return normalize(paths.filter((path) => checkString(path, "path") !== "").join("/"));
}

export function resolve(...paths: string[]): string {
  const first = paths.findLastIndex((path, index) => checkString(path, `paths[${index}]`).startsWith("/"));
  const whole = (first < 0 ? [process.cwd(), ...paths].filter(Boolean) : paths.slice(first)).join("/");
  // The working folder is relative only if the program has replaced `process.cwd`.
  const isRooted = first >= 0 || whole.startsWith("/");
  return (isRooted ? "/" : "") + simplify(whole.split("/"), isRooted).join("/") || ".";
}

export function relative(from: string, to: string): string {
  const names = (path: string): string[] => resolve(path).split("/").filter(Boolean);
  return stepsBetween(names(checkString(from, "from")), names(checkString(to, "to")), String).join("/");
}

export const toNamespacedPath = (path: string): string => path;

export { toNamespacedPath as _makeLong };
