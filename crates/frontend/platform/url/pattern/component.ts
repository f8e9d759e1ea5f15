// https://urlpattern.spec.whatwg.org/#component

import { ANYTHING, type Part, PartParser, type Syntax } from "./parts.ts";
import { invalidPattern, NAME_CHARACTER } from "./tokens.ts";

export const escapePattern = (text: string): string => text.replace(/[+*?:{}()\\]/g, "\\$&");

const escapeRegExp = (text: string): string => text.replace(/[.+*?^${}()[\]|/\\]/g, "\\$&");

const isNumbered = (part: Part): boolean => /^\d/.test(part.name);

function expressionOf({ name, expression, modifier, ...texts }: Part): string {
  const prefix = escapeRegExp(texts.prefix);
  const suffix = escapeRegExp(texts.suffix);
  if (!name) return modifier ? `(?:${prefix})${modifier}` : prefix;
  const isRepeated = modifier === "+" || modifier === "*";
  if (!prefix && !suffix) return isRepeated ? `((?:${expression})${modifier})` : `(${expression})${modifier}`;
  if (!isRepeated) return `(?:${prefix}(${expression})${suffix})${modifier}`;
  const repetition = `(?:${expression})(?:${suffix}${prefix}(?:${expression}))*`;
  return `(?:${prefix}(${repetition})${suffix})${modifier === "*" ? "?" : ""}`;
}

/** Whether a part would be read back differently without braces around it. */
function needsBraces(part: Part, previous: Part | undefined, next: Part | undefined, syntax: Syntax): boolean {
  if (part.suffix || (part.prefix && part.prefix !== syntax.prefix)) return true;
  if (!part.prefix && syntax.prefix && previous?.name === "" && previous.prefix.endsWith(syntax.prefix)) return true;
  if (isNumbered(part) || part.expression !== syntax.segment || part.modifier || !next) return false;
  return next.name ? !next.prefix && !next.suffix && isNumbered(next) : NAME_CHARACTER.test(next.prefix);
}

/** https://urlpattern.spec.whatwg.org/#generate-a-pattern-string */
function textOf(part: Part, previous: Part | undefined, next: Part | undefined, syntax: Syntax): string {
  const { name, expression, prefix, suffix, modifier } = part;
  if (!name) return modifier ? `{${escapePattern(prefix)}}${modifier}` : escapePattern(prefix);
  const hasBraces = needsBraces(part, previous, next, syntax);
  const followsGroup = previous?.name && !previous.modifier && !hasBraces && !prefix;
  let group = `(${expression})`;
  if (isNumbered(part)) group = expression === ANYTHING && !followsGroup ? "*" : group;
  else if (expression === syntax.segment) group = `:${name}${NAME_CHARACTER.test(suffix) ? "\\" : ""}`;
  else group = `:${name}${group}`;
  const text = escapePattern(prefix) + group + escapePattern(suffix);
  return (hasBraces ? `{${text}}` : text) + modifier;
}

/** The pattern for one component of a URL. */
export class Component {
  /** The pattern in its normal form. */
  readonly text: string;
  readonly hasRegExpGroups: boolean;
  readonly #expression: RegExp;
  readonly #names: string[];

  constructor(text: string, syntax: Syntax, ignoresCase = false) {
    const parts = new PartParser(text, syntax).parse();
    const groups = parts.filter((part) => part.name);
    this.text = parts.map((part, index) => textOf(part, parts[index - 1], parts[index + 1], syntax)).join("");
    this.hasRegExpGroups = groups.some(({ expression }) => expression !== ANYTHING && expression !== syntax.segment);
    this.#names = groups.map((part) => part.name);
    try {
      this.#expression = new RegExp(`^${parts.map(expressionOf).join("")}$`, ignoresCase ? "vi" : "v");
    } catch {
      throw invalidPattern();
    }
  }

  match(input: string): object | undefined {
    const found = this.#expression.exec(input);
    if (!found) return undefined;
    return { groups: Object.fromEntries(this.#names.map((name, index) => [name, found[index + 1]])), input };
  }
}
