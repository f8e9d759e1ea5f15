// Zstandard, which is one of the annex's services.

import { Service } from "../internal/annex.ts";
import { callable } from "../internal/classes.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { checkInteger } from "../internal/checks.ts";
import { synchronous, withCallback } from "./at_once.ts";
import { constants } from "./constants.ts";
import { codecError, Engine, type Format } from "./engine.ts";
import { dictionaryOf, type Options } from "./options.ts";
import { initializeStream, ZlibBase } from "./stream.ts";

type Run = [read: number, output: Uint8Array, hasEnded: boolean, fault: CodecFault | undefined];

const zstandard = new Service<{
  compressor(dictionary: Uint8Array, parameters: number[][], pledgedSize: number | undefined): object | undefined;
  decompressor(dictionary: Uint8Array, largestWindow: number): object | undefined;
  run(codec: object, input: Uint8Array, room: number, flush: number): Run;
  close(codec: object): void;
}>("Zstandard");

function progressOf([read, bytes, hasEnded, fault]: Run, output: Uint8Array): CodecProgress {
  output.set(bytes);
  return [read, bytes.length, hasEnded, fault];
}

const ZSTANDARD: Format = {
  part: {
    run: (codec, input, output, flush) => progressOf(zstandard.call("run", codec, input, output.length, flush), output),
    runInPool(codec, input, output, flush, callback) {
      const done = (error: Error | null, run: Run): void => callback(error, run && progressOf(run, output));
      zstandard.submit(done, "run", codec, input, output.length, flush);
    },
    close: (codec) => zstandard.call("close", codec),
  },
  fullFlush: constants.ZSTD_e_flush,
  finish: constants.ZSTD_e_end,
  lastFlush: constants.ZSTD_e_end,
  isSlow: () => true,
  error([errno, text]) {
    const code = Object.keys(constants).find((name) => name.startsWith("ZSTD_error_") && constants[name] === errno);
    return codecError(text, errno, code ?? "ZSTD_error_GENERIC");
  },
};

function parametersOf({ params }: Options, highest: number): number[][] {
  return Object.entries(params ?? {}).map(([key, value]) => {
    if (!(Number(key) >= 0 && Number(key) <= highest))
      throw coded(RangeError, "ERR_ZSTD_INVALID_PARAM", `${key} is not a valid zstd parameter`);
    if (typeof value !== "number" && typeof value !== "boolean")
      throw wrongType("options.params[key]", "of type number", value);
    return [Math.trunc(Number(key)), Number(value) | 0];
  });
}

function startCompressing(stream: ZlibBase, given?: Options): void {
  const options = given ?? {};
  const parameters = parametersOf(options, constants.ZSTD_c_overlapLog);
  const dictionary = dictionaryOf(options);
  const size =
    options.pledgedSrcSize === undefined ? undefined : checkInteger(options.pledgedSrcSize, "options.pledgedSrcSize");
  initializeStream(
    stream,
    options,
    new Engine(ZSTANDARD, true, () => zstandard.call("compressor", dictionary, parameters, size)),
  );
}

function startDecompressing(stream: ZlibBase, given?: Options): void {
  const options = given ?? {};
  const parameters = parametersOf(options, constants.ZSTD_d_windowLogMax);
  const dictionary = dictionaryOf(options);
  const isValid = parameters.every(([number]) => number === constants.ZSTD_d_windowLogMax);
  const start = () => (isValid ? zstandard.call("decompressor", dictionary, parameters[0]?.[1] ?? 0) : undefined);
  initializeStream(stream, options, new Engine(ZSTANDARD, false, start));
}

class Zstd extends ZlibBase {}

export const ZstdCompress = callable(class ZstdCompress extends Zstd {}, startCompressing);
export const ZstdDecompress = callable(class ZstdDecompress extends Zstd {}, startDecompressing);

export const createZstdCompress = (options?: Options): Zstd => new ZstdCompress(options);
export const createZstdDecompress = (options?: Options): Zstd => new ZstdDecompress(options);

export const zstdCompress = withCallback(ZstdCompress);
export const zstdDecompress = withCallback(ZstdDecompress);
export const zstdCompressSync = synchronous(ZstdCompress);
export const zstdDecompressSync = synchronous(ZstdDecompress);
