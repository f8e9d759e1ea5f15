// https://url.spec.whatwg.org/#url-class
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { createObjectUrl, revokeObjectUrl } from "../blob/urls.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { inspectCustom } from "../internal/errors.ts";
import { invalidUrl, requireArguments, scalars } from "../url/arguments.ts";
import { originOf, parseUrl } from "../url/parser.ts";
import type { UrlRecord } from "../url/record.ts";
import { setCredential, setHash, setHost, setPathname, setPort, setProtocol, setSearch } from "../url/setters.ts";
import { attach, URLSearchParams } from "./search_params.ts";

const PARTS = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");

function parse(text: unknown, base: unknown): UrlRecord | undefined {
  const input = scalars(text);
  if (base === undefined) return parseUrl(input);
  const parsedBase = parseUrl(scalars(base));
  return parsedBase && parseUrl(input, parsedBase);
}

function parseOrThrow(text: unknown, base?: unknown): UrlRecord {
  const record = parse(text, base);
  if (!record) throw invalidUrl(`${text}`, base === undefined ? base : `${base}`);
  return record;
}

export class URL {
  readonly #record: UrlRecord;
  #parameters: URLSearchParams | undefined;
  /** Gives the query, if the parameters have changed since it was last written. */
  #newQuery: (() => string) | undefined;

  constructor(text: unknown, ...rest: unknown[]) {
    requireArguments(arguments.length, "url");
    this.#record = parseOrThrow(text, rest[0]);
  }

  static parse(text: unknown, ...rest: unknown[]): URL | null {
    requireArguments(arguments.length, "url");
    return parse(text, rest[0]) ? new URL(text, rest[0]) : null;
  }

  static canParse(text: unknown, ...rest: unknown[]): boolean {
    requireArguments(arguments.length, "url");
    return parse(text, rest[0]) !== undefined;
  }

  static createObjectURL(blob: unknown): string {
    return createObjectUrl(blob);
  }

  static revokeObjectURL(url: unknown): void {
    requireArguments(arguments.length, "url");
    revokeObjectUrl(`${url}`);
  }

  /** The record, with the changes that have been made through `searchParams`. */
  #current(): UrlRecord {
    if (this.#newQuery) this.#record.query = this.#newQuery() || null;
    this.#newQuery = undefined;
    return this.#record;
  }

  #updateParameters(): void {
    this.#newQuery = undefined;
    if (!this.#parameters) return;
    attach(this.#parameters, this.#record.query ?? "", (query) => {
      this.#newQuery = query;
    });
  }

  toString(): string {
    return this.#current().toString();
  }

  get href(): string {
    return this.#current().toString();
  }
  set href(value: string) {
    Object.assign(this.#record, parseOrThrow(value));
    this.#updateParameters();
  }

  get origin(): string {
    return originOf(this.#record);
  }

  get protocol(): string {
    return `${this.#record.scheme}:`;
  }
  set protocol(value: string) {
    setProtocol(this.#record, scalars(value));
  }

  get username(): string {
    return this.#record.username;
  }
  set username(value: string) {
    setCredential(this.#record, "username", scalars(value));
  }

  get password(): string {
    return this.#record.password;
  }
  set password(value: string) {
    setCredential(this.#record, "password", scalars(value));
  }

  get host(): string {
    return this.#record.hostAndPort;
  }
  set host(value: string) {
    setHost(this.#record, scalars(value), true);
  }

  get hostname(): string {
    return this.#record.host ?? "";
  }
  set hostname(value: string) {
    setHost(this.#record, scalars(value), false);
  }

  get port(): string {
    return `${this.#record.port ?? ""}`;
  }
  set port(value: string) {
    setPort(this.#record, scalars(value));
  }

  get pathname(): string {
    return this.#record.path;
  }
  set pathname(value: string) {
    setPathname(this.#record, scalars(value));
  }

  get search(): string {
    const { query } = this.#current();
    return query ? `?${query}` : "";
  }
  set search(value: string) {
    setSearch(this.#record, scalars(value));
    this.#updateParameters();
  }

  get searchParams(): URLSearchParams {
    if (!this.#parameters) {
      this.#parameters = new URLSearchParams();
      this.#updateParameters();
    }
    return this.#parameters;
  }

  get hash(): string {
    const { fragment } = this.#record;
    return fragment ? `#${fragment}` : "";
  }
  set hash(value: string) {
    setHash(this.#record, scalars(value));
  }

  toJSON(): string {
    return this.#current().toString();
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, PARTS, depth, options);
  }
}
webInterface(URL);
refuseToClone(URL);
for (const name of ["parse", "canParse", "createObjectURL", "revokeObjectURL"]) {
  Object.defineProperty(URL, name, { enumerable: true });
}
