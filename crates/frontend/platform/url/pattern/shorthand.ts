// Splits a pattern for a whole URL into one for each component: https://urlpattern.spec.whatwg.org/#constructor-string-parsing

import { compileProtocol, type Init, matchesSpecialScheme } from "./components.ts";
import { type Token, tokenize } from "./tokens.ts";

/** For each token, the character that it is if that can part two components, and else nothing. */
function marksOf(tokens: Token[]): string[] {
  let depth = 0;
  return tokens.map(({ type, value }, index) => {
    if (type === "{") depth++;
    if (type === "}" && depth > 0) depth--;
    if (depth > 0) return "";
    // A question mark is a modifier only after what it could modify.
    const startsSearch =
      value === "?" && type === "modifier" && !["name", "regexp", "}", "*"].includes(tokens[index - 1]?.type);
    return startsSearch || type === "char" || type === "escaped" || type === "invalid" ? value : "";
  });
}

export function splitPattern(text: string): Init {
  const tokens = tokenize(text);
  const marks = marksOf(tokens);
  const end = tokens.length - 1;
  const init: Init = {};
  let at = 0;

  /** The first of some characters from here on, or the limit. */
  const find = (characters: string, limit = end, from = at): number => {
    let index = from;
    while (index < limit && !(marks[index] && characters.includes(marks[index]))) index++;
    return index;
  };
  const takeUntil = (index: number, skipped = 0): string => {
    const taken = text.slice(tokens[at].index, tokens[index].index);
    at = index + skipped;
    return taken;
  };

  function takeAuthority(): void {
    const limit = find("/?#");
    const atSign = find("@", limit);
    if (atSign < limit) {
      const colon = find(":", atSign);
      init.username = takeUntil(colon, 1);
      if (colon < atSign) init.password = takeUntil(atSign, 1);
    }
    const bracket = find("[:", limit);
    const colon = find(":", limit, marks[bracket] === "[" ? find("]", limit) : at);
    init.hostname = takeUntil(colon, Number(colon < limit));
    init.port = takeUntil(limit);
  }

  const colon = find(":");
  let hasPathname = marks[0] !== "?" && marks[0] !== "#";
  if (colon < end) {
    init.protocol = takeUntil(colon, 1);
    const isSpecial = matchesSpecialScheme(compileProtocol(init.protocol));
    const hasSlashes = marks[at] === "/" && marks[at + 1] === "/";
    if (hasSlashes) at += 2;
    if (hasSlashes || isSpecial) takeAuthority();
    else init.hostname = init.port = "";
    hasPathname = !(hasSlashes || isSpecial) || marks[at] === "/";
    if (!hasPathname && at < end) init.pathname = isSpecial ? "/" : "";
  }
  if (hasPathname) init.pathname = takeUntil(find("?#"));
  if (marks[at] === "?") {
    at++;
    init.search = takeUntil(find("#"));
  }
  if (marks[at] === "#") {
    if (at > 0) init.search ??= "";
    at++;
    init.hash = takeUntil(end);
  }
  return init;
}
