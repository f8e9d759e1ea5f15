// https://compression.spec.whatwg.org/

import { isArrayBuffer } from "../buffer/encodings.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import * as zlib from "../node/zlib.ts";
import type { StreamLike } from "../stream/base.ts";
import { CORE, coreOf } from "./brand.ts";
import { DefaultController } from "./core/controller.ts";
import { WritableCore } from "./core/writable.ts";
import { Pair } from "./pair.ts";
import type { ReadableStream } from "./readable.ts";
import type { WritableStream } from "./writable.ts";

type MakeCoder = (options?: any) => StreamLike;

/** By format, what makes the stream that compresses, and what makes the one that undoes that. */
const FORMATS = new Map<string, MakeCoder[]>([
  ["deflate", [zlib.createDeflate, zlib.createInflate]],
  ["deflate-raw", [zlib.createDeflateRaw, zlib.createInflateRaw]],
  ["gzip", [zlib.createGzip, zlib.createGunzip]],
  ["brotli", [zlib.createBrotliCompress, zlib.createBrotliDecompress]],
]);

function codersOf(format: unknown, className: string): MakeCoder[] {
  const coders = FORMATS.get(`${format}`);
  if (coders) return coders;
  const reason = `1st argument '${format}' is not a valid enum value of type CompressionFormat`;
  throw coded(TypeError, "ERR_INVALID_ARG_VALUE", `Failed to construct '${className}': ${reason}.`);
}

/** The standard has a `TypeError` for data that is corrupt. */
function asTypeError(error: any): unknown {
  if (error instanceof TypeError || error?.errno === undefined) return error;
  return Object.assign(new TypeError("", { cause: error }), { code: error.code });
}

/** It is no `TransformStream`, whose output for one chunk has no bound: a few bytes may stand for a great many. */
class Coding {
  readonly output: DefaultController;
  readonly input: WritableCore;
  readonly #coder: StreamLike;
  /** It settles when the coder has given all its output, or has failed. */
  readonly #ended = Promise.withResolvers<void>();
  #failWrite: Callback | undefined;

  constructor(coder: StreamLike) {
    const fail = (reason: unknown): void => this.#fail(reason);
    const size = (chunk: Uint8Array): number => chunk.length;
    this.#coder = coder;
    this.output = new DefaultController({ pull: () => void coder.resume(), cancel: fail }, 64 * 1024, size).start();
    const sink = { write: (chunk: unknown) => this.#write(chunk), close: () => this.#close(), abort: fail };
    this.input = new WritableCore(sink).start();
    this.#ended.promise.catch(() => {});
    coder.on("data", (chunk: Uint8Array) => {
      this.output.enqueue(new Uint8Array(chunk));
      if ((this.output.desiredSize ?? 0) <= 0) coder.pause();
    });
    coder.on("error", (error: unknown) => this.#fail(asTypeError(error)));
    coder.on("end", () => this.#ended.resolve());
  }

  #write(chunk: any): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#failWrite = reject;
      const onWritten = (error: unknown): void => {
        if (error) this.#fail(asTypeError(error));
        else resolve();
      };
      try {
        this.#coder.write(isArrayBuffer(chunk) ? new Uint8Array(chunk) : chunk, onWritten);
      } catch (error) {
        this.#fail(error);
      }
    });
  }

  async #close(): Promise<void> {
    this.#coder.end();
    await this.#ended.promise;
    this.output.close();
  }

  #fail(error: unknown): void {
    this.output.fail(error);
    this.input.fail(error);
    this.#failWrite?.(error);
    this.#ended.reject(error);
    this.#coder.destroy();
  }
}

class CompressionPair extends Pair {}
class DecompressionPair extends Pair {}

const compression = (stream: unknown): Pair => coreOf(stream, CompressionPair, "CompressionStream");

export class CompressionStream {
  readonly [CORE]: Pair;

  constructor(format: unknown) {
    const { output, input } = new Coding(codersOf(format, "CompressionStream")[0]());
    this[CORE] = new CompressionPair(output.stream, input);
  }

  get readable(): ReadableStream {
    return compression(this).readable;
  }

  get writable(): WritableStream {
    return compression(this).writable;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { ...compression(this) }, depth, options);
  }
}
webInterface(CompressionStream);

const decompression = (stream: unknown): Pair => coreOf(stream, DecompressionPair, "DecompressionStream");

export class DecompressionStream {
  readonly [CORE]: Pair;

  constructor(format: unknown) {
    const { output, input } = new Coding(codersOf(format, "DecompressionStream")[1]({ rejectGarbageAfterEnd: true }));
    this[CORE] = new DecompressionPair(output.stream, input);
  }

  get readable(): ReadableStream {
    return decompression(this).readable;
  }

  get writable(): WritableStream {
    return decompression(this).writable;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { ...decompression(this) }, depth, options);
  }
}
webInterface(DecompressionStream);
