// https://url.spec.whatwg.org/#interface-urlsearchparams
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { checkFunction } from "../internal/checks.ts";
import { hide, webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { requireArguments, scalars } from "../url/arguments.ts";
import { percentDecode, percentEncode } from "../url/percent.ts";

type Pair = [name: string, value: string];

const FORM = /[^\w*.\- \x7f-\uffff]|[^\0-~]+/g;

const encode = (text: string): string => percentEncode(text, FORM).replaceAll(" ", "+");
const decodeEscapes = (text: string): string => percentDecode(text.replaceAll("+", " "));

function parse(query: string): Pair[] {
  const decode = query.includes("%") || query.includes("+") ? decodeEscapes : String;
  const pairs: Pair[] = [];
  for (let start = 0, end = 0; start < query.length; start = end + 1) {
    end = query.indexOf("&", start);
    if (end < 0) end = query.length;
    if (end === start) continue;
    const field = query.slice(start, end);
    const at = field.indexOf("=");
    pairs.push(at < 0 ? [decode(field), ""] : [decode(field.slice(0, at)), decode(field.slice(at + 1))]);
  }
  return pairs;
}

function pairOf(entry: any): Pair {
  const parts = Object(entry) === entry && typeof entry[Symbol.iterator] === "function" ? [...entry] : [];
  if (parts.length === 2) return [scalars(parts[0]), scalars(parts[1])];
  throw coded(TypeError, "ERR_INVALID_TUPLE", "Each query pair must be an iterable [name, value] tuple");
}

function pairsOf(source: any): Pair[] {
  if (Object(source) !== source) return parse(scalars(source).replace(/^\?/, ""));
  const iterate = source[Symbol.iterator];
  if (typeof iterate === "function") return Array.from(source, pairOf);
  if (iterate !== undefined && iterate !== null) {
    throw coded(TypeError, "ERR_ARG_NOT_ITERABLE", "Query pairs must be iterable");
  }
  // Two keys are one if they differ only in lone surrogates.
  const keys = Reflect.ownKeys(source).filter((key) => Reflect.getOwnPropertyDescriptor(source, key)?.enumerable);
  return [...new Map(keys.map((key) => [scalars(key), scalars(source[key])]))];
}

function matcherOf(name: unknown, value?: unknown): (pair: Pair) => boolean {
  const wantedName = scalars(name);
  const wantedValue = value === undefined ? undefined : scalars(value);
  return (pair) => pair[0] === wantedName && pair[1] === (wantedValue ?? pair[1]);
}

const wrongReceiver = (type: string): Error =>
  coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${type}`);

interface InspectOptions {
  breakLength: number;
  depth: number | null;
  stylize(text: string, style: string): string;
}

const showOneDeeper = (value: unknown, options: InspectOptions): string =>
  $Platform.inspect(value, { ...options, depth: options.depth === null ? null : options.depth - 1 });

/** It sees the changes that are made while it runs. */
class URLSearchParamsIterator {
  readonly #pairs: () => Pair[];
  readonly #select: (pair: Pair) => unknown;
  #index = 0;

  constructor(pairs: () => Pair[], select: (pair: Pair) => unknown) {
    this.#pairs = pairs;
    this.#select = select;
  }

  static #checked(value: unknown): URLSearchParamsIterator {
    if (typeof value !== "object" || value === null || !(#index in value))
      throw wrongReceiver("URLSearchParamsIterator");
    return value;
  }

  next(): IteratorResult<unknown> {
    const pair = URLSearchParamsIterator.#checked(this).#pairs()[this.#index];
    if (!pair) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#select(pair), done: false };
  }

  [inspectCustom](depth: number, options: InspectOptions): string {
    const left = URLSearchParamsIterator.#checked(this).#pairs().slice(this.#index).map(this.#select);
    if (depth < 0) return options.stylize("[Object]", "special");
    const items = left.map((item) => showOneDeeper(item, options));
    const isLong = showOneDeeper(left, options).includes("\n");
    return `URLSearchParams Iterator {${isLong ? `\n  ${items.join(",\n  ")}` : ` ${items.join(", ")}`} }`;
  }
}
Object.setPrototypeOf(URLSearchParamsIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(URLSearchParamsIterator.prototype, "constructor");
webInterface({ name: "URLSearchParams Iterator", prototype: URLSearchParamsIterator.prototype });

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
    this.#pairs = source === "" ? [] : pairsOf(source);
  }

  static #checked(value: unknown): URLSearchParams {
    if (typeof value !== "object" || value === null || !(#pairs in value)) throw wrongReceiver("URLSearchParams");
    return value;
  }

  #update(pairs: Pair[]): void {
    this.#pairs = pairs;
    this.#changed?.(() => this.#serialize());
  }

  #serialize(): string {
    return this.#pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join("&");
  }

  #iterate(select: (pair: Pair) => unknown): URLSearchParamsIterator {
    return new URLSearchParamsIterator(() => this.#pairs, select);
  }

  get size(): number {
    return URLSearchParams.#checked(this).#pairs.length;
  }

  append(name: unknown, value: unknown): void {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name", "value");
    const pair: Pair = [scalars(name), scalars(value)];
    this.#pairs.push(pair);
    this.#update(this.#pairs);
  }

  delete(name: unknown, value: unknown = undefined): void {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name");
    const matches = matcherOf(name, value);
    this.#update(this.#pairs.filter((pair) => !matches(pair)));
  }

  get(name: unknown): string | null {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name");
    return this.#pairs.find(matcherOf(name))?.[1] ?? null;
  }

  getAll(name: unknown): string[] {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name");
    return this.#pairs.filter(matcherOf(name)).map((pair) => pair[1]);
  }

  has(name: unknown, value: unknown = undefined): boolean {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name");
    return this.#pairs.some(matcherOf(name, value));
  }

  set(name: unknown, value: unknown): void {
    URLSearchParams.#checked(this);
    requireArguments(arguments.length, "name", "value");
    const pair: Pair = [scalars(name), scalars(value)];
    const first = this.#pairs.findIndex(([other]) => other === pair[0]);
    const others = this.#pairs.filter(([other]) => other !== pair[0]);
    others.splice(first < 0 ? others.length : first, 0, pair);
    this.#update(others);
  }

  sort(): void {
    URLSearchParams.#checked(this);
    this.#update(this.#pairs.sort(([left], [right]) => Number(left > right) - Number(left < right)));
  }

  entries(): URLSearchParamsIterator {
    return URLSearchParams.#checked(this).#iterate(([name, value]) => [name, value]);
  }

  forEach(callback: Callback, receiver: unknown = undefined): void {
    URLSearchParams.#checked(this);
    checkFunction(callback, "callback");
    for (let at = 0; at < this.#pairs.length; at++) {
      const [name, value] = this.#pairs[at];
      callback.call(receiver, value, name, this);
    }
  }

  keys(): URLSearchParamsIterator {
    return URLSearchParams.#checked(this).#iterate(([name]) => name);
  }

  values(): URLSearchParamsIterator {
    return URLSearchParams.#checked(this).#iterate(([, value]) => value);
  }

  toString(): string {
    return URLSearchParams.#checked(this).#serialize();
  }

  [inspectCustom](depth: number, options: InspectOptions): string {
    URLSearchParams.#checked(this);
    if (depth < 0) return options.stylize("[Object]", "special");
    const entries = this.#pairs.map((pair) => pair.map((text) => showOneDeeper(text, options)).join(" => "));
    const line = entries.join(", ");
    const isLong = line.replace(/\x1b\[\d+m/g, "").length > options.breakLength;
    return `${this.constructor.name} {${isLong ? `\n  ${entries.join(",\n  ")} ` : line && ` ${line} `}}`;
  }
}
webInterface(URLSearchParams);
refuseToClone(URLSearchParams);
hide(URLSearchParams.prototype, Symbol.iterator, URLSearchParams.prototype.entries);
