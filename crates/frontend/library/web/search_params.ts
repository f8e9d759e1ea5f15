// https://url.spec.whatwg.org/#interface-urlsearchparams

import { hide, webInterface } from "../internal/classes.ts";
import { checkFunction } from "../internal/checks.ts";
import { coded, inspectCustom } from "../internal/errors.ts";

type Pair = [name: string, value: string];

export const scalars = (value: unknown): string => `${value}`.toWellFormed();

/** Undoes percent-encoding, and leaves what is malformed as it is. */
export function percentDecode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) =>
    $Bytes.decode(new Uint8Array($Bytes.encode(run.replaceAll("%", ""), "hex")), "utf8"),
  );
}

function encode(text: string): string {
  const escape = (found: string): string =>
    found === "%20" ? "+" : `%${found.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/%20|[!'()~]/g, escape);
}

function parse(query: string): Pair[] {
  const fields = query.replace(/^\?/, "").replaceAll("+", " ").split("&").filter(Boolean);
  return fields.map((field) => {
    const [name, ...value] = field.split("=");
    return [percentDecode(name), percentDecode(value.join("="))];
  });
}

function pairOf(entry: Iterable<unknown>): Pair {
  const parts = typeof entry === "object" && entry?.[Symbol.iterator] ? [...entry] : [];
  if (parts.length === 2) return [scalars(parts[0]), scalars(parts[1])];
  throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
}

/** Has parameters stand for a URL's query, and tell it of their changes. */
export let attach: (parameters: URLSearchParams, query: string, changed: (query: () => string) => void) => void;

export class URLSearchParams {
  #pairs: Pair[];
  #changed: ((query: () => string) => void) | undefined;

  static {
    attach = (parameters, query, changed) => {
      parameters.#pairs = parse(query);
      parameters.#changed = changed;
    };
  }

  constructor(source: unknown = "") {
    if (Object(source) !== source) this.#pairs = parse(scalars(source ?? ""));
    else if (Symbol.iterator in (source as object)) this.#pairs = Array.from(source as Pair[], pairOf);
    else this.#pairs = Object.entries(source as object).map(pairOf);
  }

  #update(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#changed?.(() => this.toString());
  }

  #matcher(name: unknown, value?: unknown): (pair: Pair) => boolean {
    const [wantedName, wantedValue] = [scalars(name), value === undefined ? undefined : scalars(value)];
    return (pair) => pair[0] === wantedName && pair[1] === (wantedValue ?? pair[1]);
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: unknown, value: unknown): void {
    this.#pairs.push(pairOf([name, value]));
    this.#update(this.#pairs);
  }

  delete(name: unknown, value?: unknown): void {
    const matches = this.#matcher(name, value);
    this.#update(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name: unknown): string | null {
    return this.#pairs.find(this.#matcher(name))?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
  }

  has(name: unknown, value?: unknown): boolean {
    return this.#pairs.some(this.#matcher(name, value));
  }

  set(name: unknown, value: unknown): void {
    const matches = this.#matcher(name);
    const first = this.#pairs.findIndex(matches);
    const others = this.#pairs.filter((pair) => !matches(pair));
    this.#update(others.toSpliced(first < 0 ? others.length : first, 0, pairOf([name, value])));
  }

  sort(): void {
    this.#update(this.#pairs.sort(([left], [right]) => Number(left > right) - Number(left < right)));
  }

  *entries(): Generator<Pair> {
    for (let at = 0; at < this.#pairs.length; at++) yield [...this.#pairs[at]];
  }

  forEach(callback: Callback, receiver?: unknown): void {
    checkFunction(callback, "callback");
    for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
  }

  keys(): IteratorObject<string> {
    return this.entries().map((pair) => pair[0]);
  }

  values(): IteratorObject<string> {
    return this.entries().map((pair) => pair[1]);
  }

  toString(): string {
    return this.#pairs.map((pair) => pair.map(encode).join("=")).join("&");
  }

  [inspectCustom](depth: number, options: { breakLength: number }): string {
    if (depth < 0) return "[Object]";
    const entries = this.#pairs.map((pair) => pair.map((text) => $Library.inspect(text, options)).join(" => "));
    const line = entries.join(", ");
    const listed = line.length > options.breakLength ? `\n  ${entries.join(",\n  ")} ` : line && ` ${line} `;
    return `${this.constructor.name} {${listed}}`;
  }
}
webInterface(URLSearchParams);
hide(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);
