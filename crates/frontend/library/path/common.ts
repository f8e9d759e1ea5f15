// What paths of POSIX and of Windows share, once their roots are known.

import { checkString } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";

export interface Parts {
  root?: string;
  dir?: string;
  base?: string;
  ext?: string;
  name?: string;
}

/** Without `.`, and without `..` except where it leads above a relative path. */
export function simplify(names: string[], isAbsolute: boolean): string[] {
  const kept: string[] = [];
  for (const name of names) {
    if (name === ".." && kept.length > 0 && kept[kept.length - 1] !== "..") kept.pop();
    else if (name !== "" && name !== "." && !(name === ".." && isAbsolute)) kept.push(name);
  }
  return kept;
}

export function stepsBetween(from: string[], to: string[], fold: (name: string) => string): string[] {
  let shared = 0;
  while (shared < from.length && shared < to.length && fold(from[shared]) === fold(to[shared])) shared++;
  return [...from.slice(shared).fill(".."), ...to.slice(shared)];
}

/** The functions that take a path apart, given the separators and the length of a path's root. */
export function partsOf(separators: string, rootLength: (path: string) => number) {
  /** Where the last name starts and ends. */
  function lastName(path: string): [number, number] {
    const root = rootLength(checkString(path, "path"));
    let end = path.length;
    while (end > root && separators.includes(path[end - 1])) end--;
    let start = end;
    while (start > root && !separators.includes(path[start - 1])) start--;
    return [start, end];
  }

  function basename(path: string, suffix?: string): string {
    const name = path.slice(...lastName(path));
    if (suffix === undefined || checkString(suffix, "suffix") === "") return name;
    return suffix === path ? "" : name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  }

  function extname(path: string): string {
    const name = basename(path);
    return name.lastIndexOf(".") <= 0 || name === ".." ? "" : name.slice(name.lastIndexOf("."));
  }

  function parse(path: string): Required<Parts> {
    const [start, end] = lastName(path);
    const [root, base, ext] = [path.slice(0, rootLength(path)), path.slice(start, end), extname(path)];
    const dir = start > root.length && start < end ? path.slice(0, start - 1) : root;
    return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  function format(parts: Parts): string {
    if (typeof parts !== "object" || parts === null) throw wrongType("pathObject", "of type object", parts);
    const { root, dir, base, name, ext } = parts;
    const last = base || `${name || ""}${ext ? (ext[0] === "." ? ext : `.${ext}`) : ""}`;
    return (dir || root || "") + (dir && dir !== root ? separators[0] : "") + last;
  }

  return { basename, extname, parse, format, dirname: (path: string): string => parse(path).dir || "." };
}
