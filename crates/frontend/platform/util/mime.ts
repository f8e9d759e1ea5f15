// https://mimesniff.spec.whatwg.org/#understanding-mime-types

import { coded } from "../internal/errors.ts";

const NOT_IN_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_IN_VALUE = /[^\t -~\x80-\xff]/;
/** A name, and then a value in quotes, after which all is dropped, or else a bare one. */
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)[^;]*|([^;]*)))?/gs;

const isToken = (text: string): boolean => text !== "" && !NOT_IN_TOKEN.test(text);
const isSpace = (character: string): boolean => "\t\n\r ".includes(character);

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && isSpace(text[end - 1])) end--;
  return text.slice(0, end);
}

function invalid(part: string, text: string, index: number): Error {
  const message = `The MIME syntax for a ${part} in "${text}" is invalid${index < 0 ? "" : ` at ${index}`}`;
  return coded(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
}

/** `whole` is the text that the token has come from. */
function checkToken(token: string, part: string, whole = token): string {
  if (!isToken(token)) throw invalid(part, whole, token.search(NOT_IN_TOKEN));
  return token;
}

export class MIMEParams {
  readonly #values = new Map<string, string>();

  delete(name: string): void {
    this.#values.delete(name);
  }

  get(name: string): string | null {
    return this.#values.get(name) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  set(name: string, value: string): void {
    const key = checkToken(`${name}`, "parameter name");
    const text = `${value}`;
    if (NOT_IN_VALUE.test(text)) throw invalid("parameter value", text, text.search(NOT_IN_VALUE));
    this.#values.set(key, text);
  }

  *entries(): Generator<[string, string]> {
    yield* this.#values;
  }

  *keys(): Generator<string> {
    yield* this.#values.keys();
  }

  *values(): Generator<string> {
    yield* this.#values.values();
  }

  [Symbol.iterator](): Generator<[string, string]> {
    return this.entries();
  }

  toString(): string {
    const quoted = (value: string): string => (isToken(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(";");
  }

  toJSON(): string {
    return this.toString();
  }
}

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(given: string) {
    const whole = `${given}`;
    const text = trimEnd(whole.replace(/^[\t\n\r ]+/, ""));
    const slash = text.indexOf("/");
    if (slash < 0) throw invalid("type", whole, -1);
    const rest = text.slice(slash + 1);
    const [subtype] = rest.split(";", 1);
    this.#type = checkToken(text.slice(0, slash), "type", whole).toLowerCase();
    this.#subtype = checkToken(trimEnd(subtype), "subtype", whole).toLowerCase();
    for (const [, name, quoted, bare = ""] of rest.slice(subtype.length).matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\(.)/gs, "$1") ?? trimEnd(bare);
      const isValid = isToken(name) && (quoted !== undefined || value !== "") && !NOT_IN_VALUE.test(value);
      if (isValid && !this.#params.has(name.toLowerCase())) this.#params.set(name.toLowerCase(), value);
    }
  }

  get type(): string {
    return this.#type;
  }

  set type(text: string) {
    this.#type = checkToken(`${text}`, "type").toLowerCase();
  }

  get subtype(): string {
    return this.#subtype;
  }

  set subtype(text: string) {
    this.#subtype = checkToken(`${text}`, "subtype").toLowerCase();
  }

  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }

  get params(): MIMEParams {
    return this.#params;
  }

  toString(): string {
    const parameters = this.#params.toString();
    return parameters ? `${this.essence};${parameters}` : this.essence;
  }

  toJSON(): string {
    return this.toString();
  }
}

$Platform.refuse(MIMEType, "MIMEType", "parse", "");
