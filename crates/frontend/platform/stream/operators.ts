// The methods that a readable stream shares with arrays and iterators.

import { checkFunction } from "../internal/checks.ts";
import { abortError, coded, outOfRange } from "../internal/errors.ts";
import { AbortController, type AbortSignal } from "../web/abort.ts";
import { checkOperatorOptions, mapConcurrently, SKIP } from "./concurrency.ts";
import type { Reader } from "./core/readable.ts";
import { finished } from "./finished.ts";
import { readableFrom } from "./from.ts";

function stopIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}

function countOf(value: unknown): number {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange("number", ">= 0", count);
  return count;
}

function matching(stream: Reader, test: Callback, options: unknown): AsyncGenerator<unknown> {
  checkFunction(test, "fn");
  return mapConcurrently(stream, async (value, context) => ((await test(value, context)) ? value : SKIP), options);
}

async function hasMatch(stream: Reader, test: Callback, options: unknown): Promise<boolean> {
  for await (const _ of matching(stream, test, options)) return true;
  return false;
}

async function* flatten(lists: AsyncIterable<AsyncIterable<unknown>>): AsyncGenerator<unknown> {
  for await (const list of lists) yield* list;
}

async function* dropping(stream: Reader, count: number, signal?: AbortSignal): AsyncGenerator<unknown> {
  stopIfAborted(signal);
  for await (const value of stream) {
    stopIfAborted(signal);
    if (count-- <= 0) yield value;
  }
}

async function* taking(stream: Reader, count: number, signal?: AbortSignal): AsyncGenerator<unknown> {
  stopIfAborted(signal);
  for await (const value of stream) {
    stopIfAborted(signal);
    if (count-- > 0) yield value;
    // The value after the last may never come, so it is not waited for.
    if (count <= 0) return;
  }
}

/** `start` has the initial value, if there is one. */
async function fold(stream: Reader, combine: Callback, start: unknown[], signal?: AbortSignal): Promise<unknown> {
  if (signal?.aborted) {
    await new Promise((resolve) => finished(stream.destroy(abortError(signal)), resolve));
    throw abortError(signal);
  }
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  signal?.addEventListener("abort", abort);
  let hasTotal = start.length > 0;
  let total = start[0];
  try {
    for await (const value of stream) {
      stopIfAborted(signal);
      total = hasTotal ? await combine(total, value, { signal: controller.signal }) : value;
      hasTotal = true;
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    abort();
  }
  if (!hasTotal) throw coded(TypeError, "ERR_MISSING_ARGS", "Reduce of an empty stream requires an initial value");
  return total;
}

export const operators = {
  drop(this: Reader, count: unknown, options: unknown = undefined): Reader {
    const { signal } = checkOperatorOptions(options);
    return readableFrom(dropping(this, countOf(count), signal));
  },

  filter(this: Reader, test: Callback, options?: unknown): Reader {
    return readableFrom(matching(this, test, options));
  },

  flatMap(this: Reader, expand: Callback, options?: unknown): Reader {
    return readableFrom(flatten(mapConcurrently(this, expand, options)));
  },

  map(this: Reader, change: Callback, options?: unknown): Reader {
    return readableFrom(mapConcurrently(this, change, options));
  },

  take(this: Reader, count: unknown, options: unknown = undefined): Reader {
    const { signal } = checkOperatorOptions(options);
    return readableFrom(taking(this, countOf(count), signal));
  },

  async every(this: Reader, test: Callback, options: unknown = undefined): Promise<boolean> {
    checkFunction(test, "fn");
    return !(await hasMatch(this, async (value, context) => !(await test(value, context)), options));
  },

  async forEach(this: Reader, visit: Callback, options?: unknown): Promise<void> {
    checkFunction(visit, "fn");
    const visitOnly = async (value: unknown, context: unknown): Promise<unknown> => {
      await visit(value, context);
      return SKIP;
    };
    await mapConcurrently(this, visitOnly, options).next();
  },

  async reduce(this: Reader, combine: Callback, initial?: unknown, options?: unknown): Promise<unknown> {
    checkFunction(combine, "reducer");
    // biome-ignore lint/complexity/noArguments: an initial value of `undefined` differs from none
    return fold(this, combine, arguments.length > 1 ? [initial] : [], checkOperatorOptions(options).signal);
  },

  async toArray(this: Reader, options?: unknown): Promise<unknown[]> {
    const { signal } = checkOperatorOptions(options);
    const all = [];
    for await (const value of this) {
      stopIfAborted(signal);
      all.push(value);
    }
    return all;
  },

  some(this: Reader, test: Callback, options: unknown = undefined): Promise<boolean> {
    return hasMatch(this, test, options);
  },

  async find(this: Reader, test: Callback, options?: unknown): Promise<unknown> {
    for await (const value of matching(this, test, options)) return value;
    return undefined;
  },
};
