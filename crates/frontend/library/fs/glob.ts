// Finds the files that fit patterns.

import { join, resolve } from "../path/posix.ts";
import { type Options, pathOf } from "./arguments.ts";
import { Dirent } from "./entries.ts";
import { lstatSync, statSync } from "./metadata.ts";
import { entriesOf } from "./tree.ts";
import { unsupported } from "../internal/errors.ts";

function alternatives(pattern: string): string[] {
  const found = /\{([^{}]*,[^{}]*)\}/.exec(pattern);
  return found?.[1].split(",").flatMap((choice) => alternatives(pattern.replace(found[0], () => choice))) ?? [pattern];
}

function expressionOf(name: string): string {
  if (/[?*+@!]\(/.test(name)) throw unsupported("a glob with a group in parentheses");
  const translate = (part: string): string =>
    part === "*" ? "[^/]*" : part === "?" ? "[^/]" : part.length > 1 ? part.replace(/^\[!/, "[^") : RegExp.escape(part);
  return (name.startsWith(".") ? "" : "(?!\\.)") + name.replace(/\[[^\]]+\]|./gs, translate);
}

function matches(path: string, pattern: string): boolean {
  const whole = (one: string): string =>
    one
      .split("/")
      .map((name) => (name === "**" ? "(?:[^/]+/)*" : `${expressionOf(name)}/`))
      .join("");
  return alternatives(pattern).some((one) => new RegExp(`^${whole(one)}$`).test(`${path}/`));
}

export function globSync(
  patterns: string | string[],
  { cwd = ".", exclude = [], withFileTypes }: Options = {},
): unknown[] {
  const root = resolve(pathOf(cwd));
  const found = new Set<string>();
  const entryAt = (path: string): Dirent => {
    const whole = resolve(root, path);
    return new Dirent(whole.slice(whole.lastIndexOf("/") + 1), lstatSync(whole)!.mode, resolve(whole, ".."));
  };
  const isExcluded = (path: string): boolean =>
    Array.isArray(exclude)
      ? exclude.some((pattern) => matches(path, pattern))
      : exclude(withFileTypes ? entryAt(path) : path);
  const visit = (path: string, names: string[]): void => {
    const whole = resolve(root, path);
    if (!lstatSync(whole, { throwIfNoEntry: false }) || (path !== "." && isExcluded(path))) return;
    const [name, ...rest] = names;
    if (name === undefined) return void found.add(path);
    if (name === "**") visit(path, rest);
    if (!statSync(whole, { throwIfNoEntry: false })?.isDirectory()) return;
    if (!/[*?[]/.test(name)) return visit(join(path, name), rest);
    const fitting = new RegExp(`^${expressionOf(name === "**" ? "*" : name)}$`);
    for (const entry of entriesOf(whole).filter((entry) => fitting.test(entry.name))) {
      if (name !== "**") visit(join(path, entry.name), rest);
      else if (entry.isDirectory() || rest.length === 0)
        visit(join(path, entry.name), entry.isDirectory() ? names : rest);
    }
  };
  for (const pattern of [patterns].flat().flatMap(alternatives)) {
    visit(pattern.startsWith("/") ? "/" : ".", pattern.split("/").filter(Boolean));
  }
  return withFileTypes ? Array.from(found, entryAt) : [...found];
}
