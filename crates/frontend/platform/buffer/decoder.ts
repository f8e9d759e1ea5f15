// Turns bytes into text, without cutting a character that spans two chunks.

import { callable } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { Buffer } from "./buffer.ts";
import { checkView, encodingOf, joinBytes, unfinishedUtf8, unfinishedUtf16 } from "./encodings.ts";

const HELD: unique symbol = Symbol("held");
const NOTHING = new Uint8Array();

function unfinished(bytes: Uint8Array, encoding: Encoding): number {
  if (encoding === "utf8") return unfinishedUtf8(bytes);
  if (encoding === "utf16le") return unfinishedUtf16(bytes);
  return encoding.startsWith("base64") ? bytes.length % 3 : 0;
}

export const StringDecoder = callable(
  class StringDecoder {
    declare encoding: Encoding;
    declare [HELD]: Uint8Array;

    /** The start of a character that is not complete, how many bytes it lacks, and how many it has in all. */
    get lastChar(): Uint8Array {
      return Buffer.concat([this[HELD]], 4);
    }

    get lastNeed(): number {
      return this.lastTotal - this[HELD].length;
    }

    get lastTotal(): number {
      const held = this[HELD];
      if (held.length === 0) return 0;
      if (this.encoding === "utf8") return Math.clz32(~(held[0] << 24));
      return this.encoding === "utf16le" ? (held.length === 1 ? 2 : 4) : 3;
    }

    text(bytes: Uint8Array, offset: number): string {
      this[HELD] = NOTHING;
      return this.write(bytes.subarray(offset));
    }

    write(chunk: string | ArrayBufferView): string {
      if (typeof chunk === "string") return chunk;
      let bytes = checkView(chunk, "buf");
      if (!this?.[HELD]) throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type StringDecoder');
      if (this[HELD].length > 0) bytes = new Uint8Array(joinBytes([this[HELD], bytes]));
      const end = bytes.length - unfinished(bytes, this.encoding);
      this[HELD] = end === bytes.length ? NOTHING : new Uint8Array(bytes.subarray(end));
      return $Bytes.decode(bytes, this.encoding, 0, end);
    }

    end(chunk?: string | ArrayBufferView): string {
      const text = (chunk === undefined ? "" : this.write(chunk)) + $Bytes.decode(this[HELD], this.encoding);
      this[HELD] = NOTHING;
      return text;
    }
  },
  (decoder, encoding) => {
    decoder.encoding = encodingOf(encoding);
    decoder[HELD] = NOTHING;
  },
);
