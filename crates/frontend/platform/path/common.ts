// What paths of POSIX and of Windows share, once their roots are known.

import { checkObject, checkString } from "../internal/checks.ts";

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

function extensionOf(name: string): string {
  const dot = name.lastIndexOf(".");
  return dot <= 0 || name === ".." ? "" : name.slice(dot);
}

/**
 * The functions that take a path apart, given the separators and the lengths of a path's root and of its drive.
 * `basename` and `extname` pass over only the drive.
 */
export function partsOf(
  separators: string,
  rootLength: (path: string) => number,
  driveLength: (path: string) => number,
) {
  /** Where the last name after the root starts and ends. */
  function lastName(path: string, root: number): [number, number] {
    let end = path.length;
    while (end > root && separators.includes(path[end - 1])) end--;
    let start = end;
    while (start > root && !separators.includes(path[start - 1])) start--;
    return [start, end];
  }

  function basename(path: string, suffix?: string): string {
    if (suffix !== undefined) checkString(suffix, "suffix");
    const [start, end] = lastName(path, driveLength(checkString(path, "path")));
    const name = path.slice(start, end);
    if (!suffix) return name;
    return suffix === path ? "" : name !== suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  }

  function folderBefore(path: string, root: number, start: number, end: number): string {
    return path.slice(0, start > root && start < end ? start - 1 : root);
  }

  function dirname(path: string): string {
    const root = rootLength(checkString(path, "path"));
    return folderBefore(path, root, ...lastName(path, root)) || ".";
  }

  const extname = (path: string): string => extensionOf(basename(path));

  function parse(path: string): Required<Parts> {
    const root = rootLength(checkString(path, "path"));
    const [start, end] = lastName(path, root);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = folderBefore(path, root, start, end);
    return { root: path.slice(0, root), dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  function format(parts: Parts): string {
    const { root, dir, base, name, ext } = checkObject(parts, "pathObject");
    const last = base || `${name || ""}${ext ? (ext[0] === "." ? ext : `.${ext}`) : ""}`;
    return (dir || root || "") + (dir && dir !== root ? separators[0] : "") + last;
  }

  return { basename, extname, parse, format, dirname };
}
