// https://tc39.es/ecma402/#listformat-objects

import { choiceOption, optionsObject } from "../internal/options.ts";
import { installFormatter } from "./intl.ts";
import { listOf } from "./lists.ts";
import { readMatcher, resolveLocale } from "./negotiation.ts";
import { asObjects, joined, type Part } from "./parts.ts";
import { localeList } from "./tags.ts";

class ListFormat {
  readonly #resolved: { locale: string; type: string; style: string };

  constructor(locales = undefined, given = undefined) {
    const requested = localeList(locales);
    const options = optionsObject(given);
    readMatcher(options);
    this.#resolved = {
      locale: resolveLocale(requested).shown,
      type: choiceOption(options, "type", "conjunction disjunction unit") ?? "conjunction",
      style: choiceOption(options, "style", "long short narrow") ?? "long",
    };
  }

  #parts(list: Iterable<unknown> = []): Part[] {
    const items: Part[][] = [];
    for (const item of list) {
      if (typeof item !== "string") throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
      items.push([["element", item]]);
    }
    return listOf(this.#resolved.locale, this.#resolved.type, this.#resolved.style, items);
  }

  resolvedOptions(): object {
    return { ...this.#resolved };
  }

  format(list: Iterable<unknown>): string {
    return joined(this.#parts(list));
  }

  formatToParts(list: Iterable<unknown>): object[] {
    return asObjects(this.#parts(list));
  }
}
installFormatter(ListFormat);
