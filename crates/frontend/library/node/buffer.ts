import { Bytes, kMaxLength } from "../buffer/buffer.ts";
import { bytesOfView, encodingOf } from "../buffer/encodings.ts";

export { Buffer, INSPECT_MAX_BYTES, kMaxLength } from "../buffer/buffer.ts";
export { atob, btoa } from "../web/base64.ts";

export const kStringMaxLength: number = 2 ** 29 - 24;
export const constants = { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength };

type Source = ArrayBuffer | ArrayBufferView;

const viewOf = (source: Source): Uint8Array =>
  ArrayBuffer.isView(source) ? bytesOfView(source) : new Uint8Array(source);

export const isUtf8 = (source: Source): boolean => $Bytes.isUtf8(viewOf(source));
export const isAscii = (source: Source): boolean => viewOf(source).every((byte) => byte < 0x80);

export function transcode(source: Uint8Array, from: string, to: string): Bytes {
  const encoding = encodingOf(to);
  const beyond = encoding === "ascii" ? /\P{ASCII}/gu : encoding === "latin1" && /[^\p{ASCII}\x80-\xff]/gu;
  const text = $Bytes.decode(source, encodingOf(from));
  return new Bytes($Bytes.encode(beyond ? text.replace(beyond, "?") : text, encoding));
}
