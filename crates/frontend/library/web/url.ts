// https://url.spec.whatwg.org/#url-class

import { showAs, webInterface } from "../internal/classes.ts";
import { inspectCustom } from "../internal/errors.ts";
import { attach, scalars, URLSearchParams } from "./search_params.ts";

const PARTS = "href origin protocol username password host hostname port pathname search searchParams hash".split(" ");

const parse = (text: unknown, base: unknown): object | undefined =>
  $Urls.parse(scalars(text), base === undefined ? base : scalars(base));

function invalid(input: unknown, base?: unknown): Error {
  const details = { code: "ERR_INVALID_URL", input: `${input}`, ...(base !== undefined && { base: `${base}` }) };
  return Object.assign(new TypeError("Invalid URL"), details);
}

export class URL {
  declare href: string;
  declare protocol: string;
  declare username: string;
  declare password: string;
  declare host: string;
  declare hostname: string;
  declare port: string;
  declare pathname: string;
  declare search: string;
  declare hash: string;

  readonly #parsed: object;
  #parameters: URLSearchParams | undefined;
  /** Gives the query, if the parameters have changed since it was last written. */
  #newQuery: (() => string) | undefined;

  static {
    for (const part of PARTS.filter((part) => !(part in URL.prototype))) {
      Object.defineProperty(URL.prototype, part, {
        get(this: URL) {
          return $Urls.get(this.#state, part);
        },
        set(this: URL, value: unknown) {
          if (!$Urls.set(this.#state, part, scalars(value))) throw invalid(value);
          if (part === "href" || part === "search") this.#readQuery();
        },
        configurable: true,
      });
    }
  }

  constructor(text: unknown, base?: unknown) {
    const state = parse(text, base);
    if (!state) throw invalid(text, base);
    this.#parsed = state;
  }

  static canParse(text: unknown, base?: unknown): boolean {
    return parse(text, base) !== undefined;
  }

  static parse(text: unknown, base?: unknown): URL | null {
    return URL.canParse(text, base) ? new URL(text, base) : null;
  }

  get #state(): object {
    if (this.#newQuery) $Urls.set(this.#parsed, "search", this.#newQuery());
    this.#newQuery = undefined;
    return this.#parsed;
  }

  #readQuery(): void {
    if (!this.#parameters) return;
    attach(this.#parameters, this.search, (query) => {
      this.#newQuery = query;
    });
  }

  get origin(): string {
    return $Urls.get(this.#state, "origin");
  }

  get searchParams(): URLSearchParams {
    if (!this.#parameters) {
      this.#parameters = new URLSearchParams();
      this.#readQuery();
    }
    return this.#parameters;
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, PARTS, depth, options);
  }
}
webInterface(URL);
