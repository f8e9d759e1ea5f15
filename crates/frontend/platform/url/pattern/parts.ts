// https://urlpattern.spec.whatwg.org/#parsing-pattern-strings

import { invalidPattern, type Token, type TokenType, tokenize } from "./tokens.ts";

/** How one component of a URL is divided, and how its literal text is made canonical. */
export interface Syntax {
  /** The expression for one segment, which is what a name alone matches. */
  segment: string;
  /** The character before a group that is taken for a part of it. */
  prefix: string;
  encode(text: string): string;
}

export const ANYTHING = ".*";

/** Literal text has no name, and is kept in `prefix`. */
export interface Part {
  name: string;
  expression: string;
  prefix: string;
  suffix: string;
  modifier: string;
}

export class PartParser {
  readonly #tokens: Token[];
  readonly #syntax: Syntax;
  readonly #parts: Part[] = [];
  readonly #names = new Set<string>();
  #index = 0;
  #unnamedCount = 0;
  /** Literal text that has been read, and may yet be joined by more. */
  #pending = "";

  constructor(text: string, syntax: Syntax) {
    this.#tokens = tokenize(text);
    this.#syntax = syntax;
  }

  parse(): Part[] {
    while (!this.#take("end")) {
      const character = this.#take("char") ?? "";
      const name = this.#take("name");
      const expression = this.#takeExpression(name);
      if (name !== undefined || expression !== undefined) {
        const isPrefix = character === this.#syntax.prefix;
        if (!isPrefix) this.#pending += character;
        this.#addGroup(isPrefix ? character : "", name, expression, "");
      } else if (character) {
        this.#pending += character;
      } else if (this.#take("{")) {
        this.#parseBraces();
      } else {
        this.#pending += this.#require("escaped");
      }
    }
    this.#addPending();
    return this.#parts;
  }

  #parseBraces(): void {
    const prefix = this.#takeText();
    const name = this.#take("name");
    const expression = this.#takeExpression(name);
    const suffix = this.#takeText();
    this.#require("}");
    this.#addGroup(prefix, name, expression, suffix);
  }

  /** The value of the next token, if it is of this type. The end has none, and gives its type. */
  #take(type: TokenType): string | undefined {
    return this.#tokens[this.#index].type === type ? this.#tokens[this.#index++].value || type : undefined;
  }

  #require(type: TokenType): string {
    const value = this.#take(type);
    if (value === undefined) throw invalidPattern();
    return value;
  }

  #takeText(): string {
    let text = "";
    for (let next = ""; next !== undefined; next = (this.#take("char") ?? this.#take("escaped"))!) text += next;
    return text;
  }

  /** After a name, an asterisk is a modifier. */
  #takeExpression(name: string | undefined): string | undefined {
    return this.#take("regexp") ?? (name === undefined && this.#take("*") ? ANYTHING : undefined);
  }

  #addLiteral(text: string, modifier: string): void {
    if (text) this.#parts.push({ name: "", expression: "", prefix: this.#syntax.encode(text), suffix: "", modifier });
  }

  #addPending(): void {
    this.#addLiteral(this.#pending, "");
    this.#pending = "";
  }

  #addGroup(prefix: string, given: string | undefined, expression: string | undefined, suffix: string): void {
    const { segment, encode } = this.#syntax;
    const modifier = this.#take("modifier") ?? this.#take("*") ?? "";
    const isLiteral = given === undefined && expression === undefined;
    if (isLiteral && modifier === "") {
      this.#pending += prefix;
      return;
    }
    this.#addPending();
    if (isLiteral) return this.#addLiteral(prefix, modifier);
    const name = given ?? String(this.#unnamedCount++);
    if (this.#names.has(name)) throw invalidPattern();
    this.#names.add(name);
    this.#parts.push({
      name,
      expression: expression ?? segment,
      prefix: prefix && encode(prefix),
      suffix: suffix && encode(suffix),
      modifier,
    });
  }
}
