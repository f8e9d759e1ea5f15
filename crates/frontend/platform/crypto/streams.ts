// What the classes of `crypto` that are fed by `update` or as streams have in common.

import type { Bytes } from "../buffer/buffer.ts";
import { bytesOf, findEncoding } from "../buffer/encodings.ts";
import { hide } from "../internal/classes.ts";
import { wrongValue } from "../internal/errors.ts";
import { Transform } from "../stream/duplex.ts";

/** An encoding that is not known counts as none, here as for a digest. */
export function dataOf(data: unknown, givenEncoding: unknown): Uint8Array {
  const encoding = findEncoding(givenEncoding);
  if (encoding === "hex" && typeof data === "string" && data.length % 2 !== 0) {
    throw wrongValue("encoding", givenEncoding, `is invalid for data of length ${data.length}`);
  }
  return bytesOf(data, encoding, "data");
}

export const encoded = (digest: Bytes, encoding: unknown): string | Bytes =>
  encoding && findEncoding(encoding) ? digest.toString(encoding) : digest;

/** A parent class that skips the constructor of `Transform`, since most instances are never used as streams. */
function Lazy(): void {}
Object.setPrototypeOf(Lazy, Transform);
Object.setPrototypeOf(Lazy.prototype, Transform.prototype);

for (const side of ["_readableState", "_writableState"]) {
  Object.defineProperty(Lazy.prototype, side, {
    get() {
      if (!Object.hasOwn(this, "_options")) return undefined;
      hide(this, "_readableState", undefined);
      hide(this, "_writableState", undefined);
      Reflect.apply(Transform, this, [{ ...this._options, decodeStrings: false }]);
      return this[side];
    },
    configurable: true,
  });
}

/** Its child keeps the stream's options in `_options`. */
export const LazyTransform = Lazy as unknown as typeof Transform;
