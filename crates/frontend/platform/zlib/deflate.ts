// DEFLATE: bare, in zlib's wrapping and in gzip's.

import { callable, exposeMembers } from "../internal/classes.ts";
import type { Done } from "../stream/base.ts";
import { synchronous, withCallback } from "./at_once.ts";
import { codecError, Engine, type Format } from "./engine.ts";
import { dictionaryOf, NO_BYTES, type Options, setting } from "./options.ts";
import { initializeStream, ZlibBase } from "./stream.ts";

type Wrapping = "none" | "zlib" | "gzip" | "either";

const SYNC_FLUSH = 2;

/** The names of zlib's faults, from the number 2 downwards. */
const FAULTS = "NEED_DICT STREAM_END OK ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR";

const DEFLATE: Format = {
  part: $Deflate,
  fullFlush: 3,
  finish: 4,
  lastFlush: 5,
  isSlow: (length) => length > 1 << 14,
  error: ([errno, text]) => codecError(text, errno, `Z_${FAULTS.split(" ")[2 - errno]}`),
};

class Zlib extends ZlibBase {
  declare _level: number;
  declare _strategy: number;

  params(givenLevel?: number, givenStrategy?: number, callback?: Done): void {
    const level = setting(givenLevel, "level", -1, 9, this._level);
    const strategy = setting(givenStrategy, "strategy", 0, 4, this._strategy);
    if (level === this._level && strategy === this._strategy) return callback && process.nextTick(callback);
    this.flush(SYNC_FLUSH, () => {
      if (!this._handle) return;
      $Deflate.tune(this._handle.codec, level, strategy);
      this._level = level;
      this._strategy = strategy;
      callback?.();
    });
  }
}

exposeMembers(Zlib.prototype);

/** The window's bits with the wrapping, as zlib takes both in one number. */
function windowOf({ windowBits }: Options, compresses: boolean, wrapping: Wrapping): number {
  // Zero asks for the size that the stream's header gives.
  const isFromHeader = !compresses && wrapping !== "none" && (windowBits ?? 0) === 0;
  const least = compresses && wrapping === "gzip" ? 9 : 8;
  const bits = isFromHeader ? 0 : setting(windowBits, "options.windowBits", least, 15, 15);
  // zlib cannot compress with a window of 8 bits. In its own wrapping it takes 9 by itself.
  if (wrapping === "none") return compresses ? -Math.max(bits, 9) : -bits;
  return bits + { zlib: 0, gzip: 16, either: 32 }[wrapping];
}

function initializer(compresses: boolean, wrapping: Wrapping): (stream: Zlib, options?: Options) => void {
  return (stream, given) => {
    const options = given ?? {};
    const window = windowOf(options, compresses, wrapping);
    stream._level = setting(options.level, "options.level", -1, 9, -1);
    const memoryLevel = setting(options.memLevel, "options.memLevel", 1, 9, 8);
    stream._strategy = setting(options.strategy, "options.strategy", 0, 4, 0);
    const checked = dictionaryOf(options);
    // A gzip header has no way to name a dictionary.
    const dictionary = wrapping === "gzip" ? NO_BYTES : checked;
    const start = (): object | undefined =>
      compresses
        ? $Deflate.compressor(dictionary, window, stream._level, memoryLevel, stream._strategy)
        : $Deflate.decompressor(dictionary, window);
    initializeStream(stream, options, new Engine(DEFLATE, compresses, start));
  };
}

export const Deflate = callable(class Deflate extends Zlib {}, initializer(true, "zlib"));
export const Inflate = callable(class Inflate extends Zlib {}, initializer(false, "zlib"));
export const Gzip = callable(class Gzip extends Zlib {}, initializer(true, "gzip"));
export const Gunzip = callable(class Gunzip extends Zlib {}, initializer(false, "gzip"));
export const DeflateRaw = callable(class DeflateRaw extends Zlib {}, initializer(true, "none"));
export const InflateRaw = callable(class InflateRaw extends Zlib {}, initializer(false, "none"));
export const Unzip = callable(class Unzip extends Zlib {}, initializer(false, "either"));

export const createDeflate = (options?: Options): Zlib => new Deflate(options);
export const createInflate = (options?: Options): Zlib => new Inflate(options);
export const createGzip = (options?: Options): Zlib => new Gzip(options);
export const createGunzip = (options?: Options): Zlib => new Gunzip(options);
export const createDeflateRaw = (options?: Options): Zlib => new DeflateRaw(options);
export const createInflateRaw = (options?: Options): Zlib => new InflateRaw(options);
export const createUnzip = (options?: Options): Zlib => new Unzip(options);

export const deflate = withCallback(Deflate);
export const inflate = withCallback(Inflate);
export const gzip = withCallback(Gzip);
export const gunzip = withCallback(Gunzip);
export const deflateRaw = withCallback(DeflateRaw);
export const inflateRaw = withCallback(InflateRaw);
export const unzip = withCallback(Unzip);

export const deflateSync = synchronous(Deflate);
export const inflateSync = synchronous(Inflate);
export const gzipSync = synchronous(Gzip);
export const gunzipSync = synchronous(Gunzip);
export const deflateRawSync = synchronous(DeflateRaw);
export const inflateRawSync = synchronous(InflateRaw);
export const unzipSync = synchronous(Unzip);
