// `Readable`, complete with the members that are built on other streams.

import { checkObject } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { destroyOnAbort } from "./abort.ts";
import type { StreamOptions } from "./base.ts";
import { compose } from "./compose.ts";
import { checkOperatorOptions } from "./concurrency.ts";
import { Readable as Bare, type Reader } from "./core/readable.ts";
import { readableFrom } from "./from.ts";
import { iterate, wrapOld } from "./iterator.ts";
import { operators } from "./operators.ts";

export type { Reader };

export const Readable = Object.assign(Bare, {
  from: (source: unknown, options?: StreamOptions): Reader => readableFrom(source, options),
  wrap: wrapOld,
});

Object.assign(Readable.prototype, {
  [Symbol.asyncIterator](this: Reader): AsyncIterableIterator<unknown> {
    return iterate(this);
  },

  iterator(this: Reader, options?: unknown): AsyncIterableIterator<unknown> {
    return iterate(this, options === undefined ? options : checkObject(options, "options"));
  },

  compose(this: Reader, next: unknown, options?: unknown): Reader {
    const { signal } = checkOperatorOptions(options);
    const composed = compose(this, next);
    if (signal) destroyOnAbort(signal, composed);
    return composed;
  },
});

for (const [name, operator] of Object.entries(operators)) hide(Readable.prototype, name, operator);
