// Brotli. Only this file names the runtime's part, so a program that uses none of its exports goes without that.

import { callable } from "../internal/classes.ts";
import { coded, unsupported, wrongType } from "../internal/errors.ts";
import { synchronous, withCallback } from "./at_once.ts";
import { codecError, Engine, type Format } from "./engine.ts";
import { dictionaryOf, type Options } from "./options.ts";
import { initializeStream, ZlibBase } from "./stream.ts";

const DECODER_LARGE_WINDOW = 1;
const NPOSTFIX = 7;
const NDIRECT = 8;

const BROTLI: Format = {
  part: $Brotli,
  fullFlush: 1,
  finish: 2,
  lastFlush: 3,
  // The encoder gathers its input, and even an empty chunk may set it to work on megabytes.
  isSlow: () => true,
  error: ([errno, name]) =>
    name.startsWith("BROTLI_DECODER")
      ? codecError("Decompression failed", errno, name.replace("BROTLI_DECODER", "ERR_"))
      : codecError("Compression failed", errno, `ERR_${name}`),
};

function parametersOf({ params }: Options): (number | undefined)[] {
  const values = new Array<number | undefined>(NDIRECT + 1).fill(undefined);
  for (const [key, value] of Object.entries(params ?? {})) {
    const number = Number(key);
    if (!(number in values) || values[number] !== undefined) {
      throw coded(RangeError, "ERR_BROTLI_INVALID_PARAM", `${key} is not a valid Brotli parameter`);
    }
    if (typeof value !== "number" && typeof value !== "boolean") {
      throw wrongType("options.params[key]", "of type number", value);
    }
    values[number] = Number(value);
  }
  return values;
}

function initializer(compresses: boolean): (stream: ZlibBase, options?: Options) => void {
  return (stream, given) => {
    const options = given ?? {};
    const parameters = parametersOf(options);
    if (parameters[NPOSTFIX] || parameters[NDIRECT]) throw unsupported("Setting Brotli's `NPOSTFIX` or `NDIRECT`");
    const dictionary = dictionaryOf(options);
    const start = (): object | undefined =>
      compresses
        ? $Brotli.compressor(dictionary, parameters)
        : $Brotli.decompressor(dictionary, Boolean(parameters[DECODER_LARGE_WINDOW]));
    initializeStream(stream, options, new Engine(BROTLI, compresses, start));
  };
}

class Brotli extends ZlibBase {}

export const BrotliCompress = callable(class BrotliCompress extends Brotli {}, initializer(true));
export const BrotliDecompress = callable(class BrotliDecompress extends Brotli {}, initializer(false));

export const createBrotliCompress = (options?: Options): Brotli => new BrotliCompress(options);
export const createBrotliDecompress = (options?: Options): Brotli => new BrotliDecompress(options);

export const brotliCompress = withCallback(BrotliCompress);
export const brotliDecompress = withCallback(BrotliDecompress);
export const brotliCompressSync = synchronous(BrotliCompress);
export const brotliDecompressSync = synchronous(BrotliDecompress);
