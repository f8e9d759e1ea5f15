// The text of `.env` files.

import { checkString } from "../internal/checks.ts";

const ASSIGNMENT = /^[ \t]*(?:export +)?([^\s#=][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** The variables, in the order of their names. */
export function parseEnv(text: string): Record<string, string> {
  const assignments = checkString(text, "content").replaceAll("\r", "").matchAll(ASSIGNMENT);
  const values = new Map<string, string>();
  for (const [, name, escaped, quoted, ticked, bare] of assignments) {
    values.set(name.trimEnd(), escaped?.replaceAll("\\n", "\n") ?? quoted ?? ticked ?? bare.trim());
  }
  const variables: Record<string, string> = Object.create(null);
  for (const name of [...values.keys()].sort()) variables[name] = values.get(name)!;
  return variables;
}
