import { Blob, File, resolveObjectURL } from "../blob/blob.ts";
import { Buffer, Bytes, kMaxLength } from "../buffer/buffer.ts";
import { inspection } from "../buffer/bytes.ts";
import { checkBinary, checkBytes, findEncoding } from "../buffer/encodings.ts";
import { checkNumber, checkString } from "../internal/checks.ts";
import { atob, btoa } from "../web/base64.ts";

export { atob, Blob, Buffer, btoa, File, kMaxLength, resolveObjectURL };

export const INSPECT_MAX_BYTES: number = inspection.maxBytes;
export const kStringMaxLength: number = 2 ** 29 - 24;
export const constants = Object.freeze({ MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength });

export const isUtf8 = (input: unknown): boolean => $Bytes.isUtf8(checkBinary(input, "input"));
export const isAscii = (input: unknown): boolean => checkBinary(input, "input").every((byte) => byte < 0x80);
export const isLatin1 = (input: unknown): boolean => !/[\u0100-\uffff]/.test(checkString(input, "input"));

const TRANSCODABLE: unknown[] = ["ascii", "latin1", "utf8", "utf16le"];

const untranscodable = (code: string, errno: number): Error =>
  Object.assign(new Error(`Unable to transcode Buffer [${code}]`), { code, errno });

export function transcode(source: Uint8Array, fromName: string, toName: string): Bytes {
  if (checkBytes(source, "source").length === 0) return new Bytes();
  const from = findEncoding(fromName)!;
  const to = findEncoding(toName)!;
  if (!TRANSCODABLE.includes(from) || !TRANSCODABLE.includes(to)) throw untranscodable("U_ILLEGAL_ARGUMENT_ERROR", 1);
  if (from === "utf8" && to === "utf16le" && !isUtf8(source)) throw untranscodable("U_INVALID_CHAR_FOUND", 10);
  const beyond = to === "ascii" ? /\P{ASCII}/gu : to === "latin1" && /[^\p{ASCII}\x80-\xff]/gu;
  let text = $Bytes.decode(source, from === "ascii" ? "latin1" : from);
  if (from === "ascii" && to !== "utf16le") text = text.replace(/\P{ASCII}/gu, "\ufffd");
  return new Bytes($Bytes.encode(beyond ? text.replace(beyond, "?") : text, to));
}

export default {
  Buffer,
  transcode,
  isUtf8,
  isAscii,
  isLatin1,
  kMaxLength,
  kStringMaxLength,
  btoa,
  atob,
  constants,
  get INSPECT_MAX_BYTES(): number {
    return inspection.maxBytes;
  },
  set INSPECT_MAX_BYTES(count: number) {
    inspection.maxBytes = checkNumber(count, "INSPECT_MAX_BYTES", 0);
  },
  Blob,
  resolveObjectURL,
  File,
};
