// https://urlpattern.spec.whatwg.org/#urlpattern-class

import { webInterface } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { parseUrl } from "../url/parser.ts";
import type { Component } from "../url/pattern/component.ts";
import { compile, componentsOfInit, componentsOfUrl, type Init, NAMES, type Name } from "../url/pattern/components.ts";
import { splitPattern } from "../url/pattern/shorthand.ts";
import { invalidPattern } from "../url/pattern/tokens.ts";

const mistyped = (message: string): Error => coded(TypeError, "ERR_INVALID_ARG_TYPE", message);

function inputOf(given: any): string | Init {
  if (typeof given === "string") return given.toWellFormed();
  if (typeof given !== "object") throw mistyped("Input must be an object or a string");
  const entries = [...NAMES, "baseURL"].map((name) => [name, given?.[name]]);
  return Object.fromEntries(
    entries.filter(([, text]) => typeof text === "string").map(([name, text]) => [name, text.toWellFormed()]),
  );
}

function ignoresCase(options: any): boolean {
  if (options !== undefined && typeof options !== "object") throw mistyped("options must be an object");
  const ignoreCase = options?.ignoreCase ?? false;
  if (typeof ignoreCase !== "boolean") throw mistyped("options.ignoreCase must be a boolean");
  return ignoreCase;
}

/** Gives nothing if the input is no valid URL. */
function componentsOf(input: string | Init, base: string | undefined): Record<Name, string> | undefined {
  if (typeof input === "string") {
    const parsedBase = base === undefined ? undefined : parseUrl(base.toWellFormed());
    const url = base === undefined || parsedBase ? parseUrl(input, parsedBase) : undefined;
    return url && componentsOfUrl(url);
  }
  if (base !== undefined) throw coded(TypeError, "ERR_OPERATION_FAILED", "Failed to exec URLPattern");
  try {
    return componentsOfInit(input);
  } catch {
    return undefined;
  }
}

export class URLPattern {
  readonly #components: Record<Name, Component>;

  static {
    for (const name of NAMES) {
      Object.defineProperty(URLPattern.prototype, name, {
        get(this: URLPattern) {
          return this.#components[name].text;
        },
        configurable: true,
      });
    }
  }

  /** The pattern may be followed by a base URL, by options, or by both. */
  constructor(pattern: unknown = {}, ...rest: unknown[]) {
    const input = inputOf(pattern);
    const [base, options] = typeof rest[0] === "string" || rest.length > 1 ? rest : [undefined, rest[0]];
    if (base !== undefined && typeof base !== "string") throw mistyped("baseURL must be a string");
    const isCaseIgnored = ignoresCase(options);
    if (typeof input !== "string" && base !== undefined) throw invalidPattern();
    const init = typeof input === "string" ? { ...splitPattern(input), baseURL: base } : input;
    if (typeof input === "string" && init.protocol === undefined && base === undefined) throw invalidPattern();
    this.#components = compile(init, isCaseIgnored);
  }

  get hasRegExpGroups(): boolean {
    return NAMES.some((name) => this.#components[name].hasRegExpGroups);
  }

  #match(given: unknown, base: unknown): object | null {
    const input = inputOf(given);
    if (base !== undefined && typeof base !== "string") throw mistyped("baseURL must be a string");
    const texts = componentsOf(input, base);
    if (!texts) return null;
    const result: Record<string, object> = { inputs: base === undefined ? [input] : [input, base] };
    for (const name of NAMES) {
      const match = this.#components[name].match(texts[name]);
      if (!match) return null;
      result[name] = match;
    }
    // Node's result has its keys in this order.
    return Object.setPrototypeOf(
      Object.fromEntries(
        Object.keys(result)
          .sort()
          .map((key) => [key, result[key]]),
      ),
      null,
    );
  }

  test(input: unknown = {}, base: unknown = undefined): boolean {
    return this.#match(input, base) !== null;
  }

  exec(input: unknown = {}, base: unknown = undefined): object | null {
    return this.#match(input, base);
  }
}
webInterface(URLPattern);
