// https://fetch.spec.whatwg.org/#handle-content-codings

import { constants, createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from "../node/zlib.ts";
import type { StreamLike } from "../stream/base.ts";
import { pipeline } from "../stream/pipeline.ts";

/** Each coding may multiply the size by a thousand, so a server may stack only a few. */
const MOST_CODINGS = 5;

// As in browsers, a body that lacks its last bytes gives what it has.
const LENIENT = { flush: constants.Z_SYNC_FLUSH, finishFlush: constants.Z_SYNC_FLUSH };
const LENIENT_BROTLI = { flush: constants.BROTLI_OPERATION_FLUSH, finishFlush: constants.BROTLI_OPERATION_FLUSH };

/** Servers send `deflate` both with zlib's header and without. The first byte tells which. */
async function* inflate(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  const first = await chunks.next();
  if (first.done) return;
  const inflater: StreamLike = (first.value[0] & 0x0f) === 8 ? createInflate(LENIENT) : createInflateRaw(LENIENT);
  inflater.write(first.value);
  yield* pipeline({ [Symbol.asyncIterator]: () => chunks }, inflater, () => {});
}

const DECODERS = new Map<string, () => unknown>([
  ["gzip", () => createGunzip(LENIENT)],
  ["x-gzip", () => createGunzip(LENIENT)],
  ["deflate", () => inflate],
  ["br", () => createBrotliDecompress(LENIENT_BROTLI)],
]);

/** A stream of a message's body without its codings. If one of them is unknown, that is the message itself. */
export function decode(message: StreamLike, header: string | null): StreamLike {
  const codings = header?.split(",").map((coding) => coding.trim().toLowerCase()) ?? [];
  if (codings.length > MOST_CODINGS) {
    throw new Error(`too many content-encodings in response: ${codings.length}, maximum allowed is ${MOST_CODINGS}`);
  }
  if (codings.length === 0 || !codings.every((coding) => DECODERS.has(coding))) return message;
  const stages = codings.reverse().map((coding) => DECODERS.get(coding)!());
  // The last stage is destroyed with any error, which is how its reader learns of that.
  return pipeline(message, ...stages, () => {});
}
