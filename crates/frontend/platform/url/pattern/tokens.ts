// https://urlpattern.spec.whatwg.org/#tokenizing

export type TokenType = "{" | "}" | "regexp" | "name" | "char" | "escaped" | "modifier" | "*" | "end" | "invalid";

export interface Token {
  type: TokenType;
  /** Where it starts in the pattern. */
  index: number;
  value: string;
}

export function invalidPattern(): Error {
  return Object.assign(new TypeError("Failed to construct URLPattern"), { code: "ERR_INVALID_URL_PATTERN" });
}

export const NAME_CHARACTER = /^[$\p{Join_Control}\p{ID_Continue}]/u;

const NAME = /[$_\p{ID_Start}][$\p{Join_Control}\p{ID_Continue}]*/uy;

/** Where the regular expression whose text starts at `start` is closed. It must be ASCII, and capture nothing. */
function endOfRegExp(text: string, start: number): number | undefined {
  if (text[start] === "?" || text[start] === ")") return undefined;
  let depth = 1;
  for (let at = start; text.charCodeAt(at) < 0x80; at++) {
    if (text[at] === "\\") {
      if (!(text.charCodeAt(++at) < 0x80)) break;
    } else if (text[at] === "(") {
      if (text[at + 1] !== "?") break;
      depth++;
    } else if (text[at] === ")" && --depth === 0) {
      return at;
    }
  }
  return undefined;
}

const characterAt = (text: string, index: number): string => String.fromCodePoint(text.codePointAt(index)!);

function tokenAt(text: string, index: number): [type: TokenType, value: string, length: number] {
  const character = characterAt(text, index);
  switch (character) {
    case "*":
    case "{":
    case "}":
      return [character, character, 1];
    case "+":
    case "?":
      return ["modifier", character, 1];
    case "\\": {
      if (index + 1 === text.length) break;
      const escaped = characterAt(text, index + 1);
      return ["escaped", escaped, 1 + escaped.length];
    }
    case ":": {
      NAME.lastIndex = index + 1;
      const name = NAME.exec(text)?.[0];
      if (name === undefined) break;
      return ["name", name, 1 + name.length];
    }
    case "(": {
      const end = endOfRegExp(text, index + 1);
      if (end === undefined) break;
      return ["regexp", text.slice(index + 1, end), end + 1 - index];
    }
    default:
      return ["char", character, character.length];
  }
  return ["invalid", character, 1];
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < text.length; ) {
    const [type, value, length] = tokenAt(text, index);
    tokens.push({ type, index, value });
    index += length;
  }
  return [...tokens, { type: "end", index: text.length, value: "" }];
}
