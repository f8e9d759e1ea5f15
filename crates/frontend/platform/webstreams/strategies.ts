// https://streams.spec.whatwg.org/#qs

import { checkObject } from "../internal/checks.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import type { Size } from "./arguments.ts";

function markOf(init: unknown): number {
  const { highWaterMark } = checkObject(init, "init");
  if (highWaterMark === undefined) throw coded(TypeError, "ERR_MISSING_OPTION", "init.highWaterMark is required");
  return +highWaterMark;
}

// Each function must be named `size`, and be the same for all instances.
const BY_BYTES = { size: (chunk: ArrayBufferView): number => chunk.byteLength };
const BY_COUNT = { size: (): number => 1 };

export class ByteLengthQueuingStrategy {
  readonly #highWaterMark: number;
  readonly #size: Size = BY_BYTES.size;

  constructor(init: unknown) {
    this.#highWaterMark = markOf(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): Size {
    return this.#size;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["highWaterMark"], depth, options);
  }
}
webInterface(ByteLengthQueuingStrategy);

export class CountQueuingStrategy {
  readonly #highWaterMark: number;
  readonly #size: Size = BY_COUNT.size;

  constructor(init: unknown) {
    this.#highWaterMark = markOf(init);
  }

  get highWaterMark(): number {
    return this.#highWaterMark;
  }

  get size(): Size {
    return this.#size;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["highWaterMark"], depth, options);
  }
}
webInterface(CountQueuingStrategy);
