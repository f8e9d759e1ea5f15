// The text of `.env` files.

const ASSIGNMENT = /^[ \t]*(?:export +)?([^\s#=]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

export function parseEnv(text: string): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [, name, escaped, quoted, ticked, bare] of text.replaceAll("\r", "").matchAll(ASSIGNMENT)) {
    variables[name] = escaped?.replaceAll("\\n", "\n") ?? quoted ?? ticked ?? bare.trim();
  }
  return variables;
}
