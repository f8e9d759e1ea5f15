// Translates the pattern for one name, such as `*.@(js|ts)`, into a regular expression.

const NAMED_CLASSES: Record<string, string> = {
  alnum: "\\p{L}\\p{Nl}\\p{Nd}",
  alpha: "\\p{L}\\p{Nl}",
  ascii: "\\x00-\\x7f",
  blank: "\\p{Zs}\\t",
  cntrl: "\\p{Cc}",
  digit: "\\p{Nd}",
  graph: "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}",
  lower: "\\p{Ll}",
  print: "\\P{C}",
  punct: "\\p{P}",
  space: "\\p{Z}\\t-\\r",
  upper: "\\p{Lu}",
  word: "\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}",
  xdigit: "\\dA-Fa-f",
};

/** A group is `?(…)`, `*(…)`, `+(…)`, `@(…)` or `!(…)`. */
type Piece =
  | { kind: "letter"; letter: string }
  | { kind: "wildcard"; source: string }
  | { kind: "group"; operator: string; choices: Piece[][] };

/** What a parser has found, and where it has stopped. */
type Parsed<T> = { found: T; end: number };

function parseClass(text: string, start: number): Parsed<Piece> | undefined {
  const whole = /^\[([!^]?)((?:\[:[a-z]+:\]|.)(?:\[:[a-z]+:\]|[^\]])*)\]/s.exec(text.slice(start));
  if (!whole) return undefined;
  const [{ length }, negation, members] = whole;
  if (!negation && members.length === 1) return { found: { kind: "letter", letter: members }, end: start + length };
  const translated = members.replace(/\[:([a-z]+):\]|(.)-(.)|./gs, (member, name, low, high) => {
    if (low) return low <= high ? `${RegExp.escape(low)}-${RegExp.escape(high)}` : "";
    return Object.hasOwn(NAMED_CLASSES, name) ? NAMED_CLASSES[name] : RegExp.escape(member);
  });
  return { found: { kind: "wildcard", source: `[${negation && "^"}${translated}]` }, end: start + length };
}

class Parser {
  readonly #text: string;
  /** A group that is never closed leaves all those around it open too, so there is no need to try them again. */
  #hasOpenGroup = false;

  constructor(text: string) {
    this.#text = text;
  }

  sequence(start: number, isInGroup: boolean): Parsed<Piece[]> {
    const text = this.#text;
    const pieces = [];
    let end = start;
    while (end < text.length && !(isInGroup && "|)".includes(text[end]))) {
      const piece = this.#group(end) ?? (text[end] === "[" ? parseClass(text, end) : undefined) ?? this.#single(end);
      if (isInGroup && this.#hasOpenGroup) return { found: [], end: text.length };
      pieces.push(piece.found);
      end = piece.end;
    }
    return { found: pieces, end };
  }

  #group(start: number): Parsed<Piece> | undefined {
    const text = this.#text;
    if (this.#hasOpenGroup || text[start + 1] !== "(" || !"?*+@!".includes(text[start])) return undefined;
    const choices = [];
    for (let at = start + 1; at < text.length; ) {
      if (text[at] === ")") return { found: { kind: "group", operator: text[start], choices }, end: at + 1 };
      const choice = this.sequence(at + 1, true);
      choices.push(choice.found);
      at = choice.end;
    }
    this.#hasOpenGroup = true;
    return undefined;
  }

  #single(start: number): Parsed<Piece> {
    const letter = this.#text[start];
    let end = start + 1;
    if (letter === "?") return { found: { kind: "wildcard", source: "." }, end };
    if (letter !== "*") return { found: { kind: "letter", letter }, end };
    while (this.#text[end] === "*" && this.#text[end + 1] !== "(") end++;
    return { found: { kind: "wildcard", source: ".*" }, end };
  }
}

/** Only a dot that is spelled out matches the one at the start of a hidden name. */
const NOT_HIDDEN = "(?!^\\.)";

/** `following` is the translation of what comes after the pieces, which a negation has to look ahead through. */
function translate(pieces: Piece[], following: string): string {
  return pieces.reduceRight((rest, piece) => translatePiece(piece, rest + following) + rest, "");
}

function translatePiece(piece: Piece, following: string): string {
  if (piece.kind === "letter") return /[\\^$.*+?()[\]{}|]/.test(piece.letter) ? `\\${piece.letter}` : piece.letter;
  if (piece.kind === "wildcard") return NOT_HIDDEN + piece.source;
  const choices = `(?:${piece.choices.map((choice) => translate(choice, following)).join("|")})`;
  if (piece.operator === "!") return `${NOT_HIDDEN}(?!${choices}${following}$).*`;
  return piece.operator === "@" ? choices : choices + piece.operator;
}

/** Gives the name itself if the pattern fits only that. */
export function compileName(pattern: string): string | RegExp {
  const pieces = new Parser(pattern).sequence(0, false).found;
  if (pieces.every((piece) => piece.kind === "letter")) return pieces.map((piece) => piece.letter).join("");
  const source = translate(pieces, "");
  // A wildcard never fits the empty name that follows a final slash.
  return new RegExp(`^(?=.)${source}$`, /\[:[a-z]+:\]/.test(pattern) ? "su" : "s");
}
