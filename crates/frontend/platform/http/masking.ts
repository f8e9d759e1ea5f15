// The masking of a WebSocket's frames, which `http` offers to packages that speak that protocol.

import { bytesOfView } from "../buffer/encodings.ts";
import { checkInteger } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";

function checkView(view: unknown, name: string): Uint8Array {
  if (!ArrayBuffer.isView(view)) throw wrongType(name, "an instance of Buffer, TypedArray, or DataView", view);
  return bytesOfView(view);
}

export function websocketMask(source: unknown, mask: unknown, output: unknown, offset: number, length: number): void {
  const from = checkView(source, "source");
  const key = checkView(mask, "mask").slice();
  if (key.length !== 4) throw wrongValue("mask", mask, "must be 4 bytes long");
  const to = checkView(output, "output");
  checkInteger(offset, "offset", 0, to.length);
  checkInteger(length, "length", 0, Math.min(from.length, to.length - offset));
  to.set(from.subarray(0, length), offset);
  for (let at = 0; at < length; at++) to[offset + at] ^= key[at & 3];
}

export function websocketUnmask(buffer: unknown, mask: unknown): void {
  websocketMask(buffer, mask, buffer, 0, checkView(buffer, "buffer").length);
}
