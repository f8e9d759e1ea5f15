// https://tc39.es/ecma402/#collator-objects

import { type Comparison, comparisonFor } from "./comparison.ts";
import { installCallable } from "./intl.ts";

class Collator {
  readonly #comparison: Comparison;

  constructor(locales: unknown, options: unknown) {
    this.#comparison = comparisonFor(locales, options);
  }

  resolvedOptions(): object {
    return { ...this.#comparison.resolved };
  }

  get compare(): Comparison["compare"] {
    return this.#comparison.compare;
  }
}
installCallable(Collator);
