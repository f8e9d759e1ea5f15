// The two sides of anything that transforms a stream.

import type { ReadableCore } from "./core/readable.ts";
import type { WritableCore } from "./core/writable.ts";
import { ReadableStream } from "./readable.ts";
import { WritableStream } from "./writable.ts";

/** Each class that has one has a subclass of its own, by which its methods tell their `this`. */
export abstract class Pair {
  readonly readable: ReadableStream;
  readonly writable: WritableStream;

  constructor(output: ReadableCore, input: WritableCore) {
    this.readable = new ReadableStream(output);
    this.writable = new WritableStream(input);
  }
}
