// Turns bytes into text, without cutting a character that spans two chunks.

import { callable } from "../internal/classes.ts";
import { bytesOf, encodingOf, joinBytes, unfinishedUtf8, unfinishedUtf16 } from "./encodings.ts";

const HELD: unique symbol = Symbol("held");

function unfinished(bytes: Uint8Array, encoding: Encoding): number {
  if (encoding === "utf8") return unfinishedUtf8(bytes);
  if (encoding === "utf16le") return unfinishedUtf16(bytes);
  return encoding.startsWith("base64") ? bytes.length % 3 : 0;
}

export const StringDecoder = callable(
  class StringDecoder {
    declare encoding: Encoding;
    declare [HELD]: Uint8Array;

    write(chunk: string | ArrayBufferView): string {
      if (typeof chunk === "string") return chunk;
      let bytes = bytesOf(chunk, undefined, "buf");
      if (this[HELD].length > 0) bytes = new Uint8Array(joinBytes([this[HELD], bytes]));
      const end = bytes.length - unfinished(bytes, this.encoding);
      this[HELD] = new Uint8Array(bytes.subarray(end));
      return $Bytes.decode(bytes, this.encoding, 0, end);
    }

    end(chunk?: string | ArrayBufferView): string {
      const text = (chunk === undefined ? "" : this.write(chunk)) + $Bytes.decode(this[HELD], this.encoding);
      this[HELD] = new Uint8Array();
      return text;
    }
  },
  (decoder, encoding) => {
    decoder.encoding = encodingOf(encoding);
    decoder[HELD] = new Uint8Array();
  },
);
