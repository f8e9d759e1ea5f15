// Patterns for paths, and whether a path fits one.

import { expandBraces } from "./braces.ts";
import { compileName } from "./names.ts";

/** `**`, which stands for any number of folders. */
export const ANY_FOLDERS: unique symbol = Symbol("**");

export type Step = string | RegExp | typeof ANY_FOLDERS;

/** A step for each name. A slash at the start or the end makes a step that is the empty string. */
export type Pattern = Step[];

/** Splits at slashes, and drops each `.` and `name/..` that is not the first name. */
function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of path.split(/\/+/)) {
    const last = names.at(-1);
    if (name === ".." && last !== undefined && !["", ".", "..", "**"].includes(last)) names.pop();
    else if (last === undefined || (name !== "." && !(name === "**" && last === "**"))) names.push(name);
  }
  return names;
}

/** A pattern for each choice that the braces leave. A backslash is a slash, as on Node, and escapes nothing. */
export function compilePatterns(text: string): Pattern[] {
  const compile = (name: string): Step => (name === "**" ? ANY_FOLDERS : compileName(name));
  return expandBraces(text.replaceAll("\\", "/")).map((choice) => namesOf(choice).map(compile));
}

export function fitsStep(name: string, step: Step): boolean {
  if (step === ANY_FOLDERS) return !name.startsWith(".");
  return typeof step === "string" ? step === name : step.test(name);
}

/** It follows all the ways through the pattern at once, so the time is the product of the two lengths at most. */
export function fits(path: string, pattern: Pattern): boolean {
  const names = namesOf(path);
  // The positions in the pattern that the names so far can lead to.
  let positions = new Set([0]);
  for (const [index, name] of names.entries()) {
    if (name === "" && index === names.length - 1 && positions.has(pattern.length)) return true;
    const next = new Set<number>();
    for (const position of positions) {
      const step = pattern[position];
      if (step === ANY_FOLDERS && position + 1 < pattern.length) positions.add(position + 1);
      if (step === undefined || !fitsStep(name, step)) continue;
      next.add(position + 1);
      if (step === ANY_FOLDERS) next.add(position);
    }
    positions = next;
  }
  return positions.has(pattern.length);
}

export function fitsGlob(path: string, text: string): boolean {
  return compilePatterns(text).some((pattern) => fits(path, pattern));
}
