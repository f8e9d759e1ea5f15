// https://encoding.spec.whatwg.org/, for the encodings of Unicode and Windows-1252.

import {
  bytesOfView,
  checkBinary,
  isArrayBuffer,
  joinBytes,
  unfinishedUtf8,
  unfinishedUtf16,
} from "../buffer/encodings.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { checkObject, checkString } from "../internal/checks.ts";
import { coded, inspectCustom, wrongType } from "../internal/errors.ts";

export class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: unknown = ""): Uint8Array {
    return new Uint8Array($Bytes.encode(`${text}`, "utf8"));
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    if (!(target instanceof Uint8Array)) throw wrongType("dest", "an instance of Uint8Array", target);
    const fitting = this.encode(checkString(text, "src").slice(0, target.length + 1)).subarray(0, target.length);
    const whole = fitting.subarray(0, fitting.length - unfinishedUtf8(fitting));
    target.set(whole);
    return { read: $Bytes.decode(whole, "utf8").length, written: whole.length };
  }

  [inspectCustom](): object {
    return { encoding: this.encoding };
  }
}
webInterface(TextEncoder);

const LABELS = {
  "utf-8": /^(utf-?8|unicode-?1-?1-?utf-?8|(x-)?unicode20utf8)$/,
  "utf-16le": /^(utf-16(le)?|ucs-2|unicode(feff)?|csunicode|iso-10646-ucs-2)$/,
  "utf-16be": /^(utf-16be|unicodefffe)$/,
  "windows-1252":
    /^((us-)?ascii|ansi_x3\.4-1968|(csiso)?latin1|l1|iso(-?8859-?1|_8859-1(:1987)?|-ir-100)|(windows-|(x-)?cp)1252|(cp|ibm)819)$/,
};

/** What Windows-1252 has where Latin-1 has its second run of control characters. */
const WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** How many bytes at the end may yet become a character of UTF-8. Those that cannot are an error at once. */
function unfinishedCharacter(bytes: Uint8Array): number {
  const count = unfinishedUtf8(bytes);
  if (count === 0) return 0;
  const start = bytes.subarray(-count);
  // A valid start has a lead byte, and as a whole becomes one replacement character.
  return start[0] >= 0xc2 && start[0] <= 0xf4 && $Bytes.decode(start, "utf8").length === 1 ? count : 0;
}

const swapPairs = (bytes: Uint8Array): Uint8Array => bytes.map((byte, at) => bytes[at ^ 1] ?? byte);

function checkOptions(options: unknown): void {
  if (options !== undefined && options !== null && Object(options) !== options) checkObject(options, "options");
}

export class TextDecoder {
  readonly #encoding: string;
  readonly #isFatal: boolean;
  readonly #keepsMark: boolean;
  #held: Uint8Array = new Uint8Array();
  #hasStarted = false;

  constructor(label: unknown = "utf-8", options?: { fatal?: boolean; ignoreBOM?: boolean } | null) {
    const name = `${label}`.replace(/^[\t\n\f\r ]+|[\t\n\f\r ]+$/g, "").toLowerCase();
    const found = Object.entries(LABELS).find(([, labels]) => labels.test(name));
    checkOptions(options);
    if (!found) throw coded(RangeError, "ERR_ENCODING_NOT_SUPPORTED", `The "${label}" encoding is not supported`);
    this.#encoding = found[0];
    this.#isFatal = Boolean(options?.fatal);
    this.#keepsMark = Boolean(options?.ignoreBOM);
  }

  get encoding(): string {
    return this.#encoding;
  }

  get fatal(): boolean {
    return this.#isFatal;
  }

  get ignoreBOM(): boolean {
    return this.#keepsMark;
  }

  decode(input: unknown = new Uint8Array(), options?: { stream?: boolean } | null): string {
    if (!isArrayBuffer(input) && !ArrayBuffer.isView(input)) {
      throw wrongType("input", "an instance of ArrayBuffer or ArrayBufferView", input);
    }
    checkOptions(options);
    let bytes = ArrayBuffer.isView(input) ? bytesOfView(input) : checkBinary(input, "input");
    if (this.#encoding === "windows-1252") {
      return $Bytes.decode(bytes, "latin1").replace(/[\x80-\x9f]/g, (unit) => WINDOWS[unit.charCodeAt(0) - 0x80]);
    }
    if (this.#held.length > 0) bytes = new Uint8Array(joinBytes([this.#held, bytes]));
    const ordered = this.#encoding === "utf-16be" ? swapPairs(bytes) : bytes;
    const unfinished = this.#encoding === "utf-8" ? unfinishedCharacter : unfinishedUtf16;
    const end = bytes.length - (options?.stream ? unfinished(ordered) : 0);
    if (end < bytes.length || this.#held.length > 0) this.#held = new Uint8Array(bytes.subarray(end));
    const text = this.#convert(end < bytes.length ? ordered.subarray(0, end) : ordered);
    const hasMark = !this.#hasStarted && !this.#keepsMark && text.startsWith("\ufeff");
    this.#hasStarted = Boolean(options?.stream) && (this.#hasStarted || text !== "");
    return hasMark ? text.slice(1) : text;
  }

  #convert(bytes: Uint8Array): string {
    const isNarrow = this.#encoding === "utf-8";
    let text = $Bytes.decode(bytes, isNarrow ? "utf8" : "utf16le");
    if (!isNarrow && unfinishedUtf16(bytes) === 1) text += "\ud800";
    if (this.#isFatal && !(isNarrow ? $Bytes.isUtf8(bytes) : text.isWellFormed())) {
      this.#held = new Uint8Array();
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw coded(TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA", message);
    }
    return isNarrow ? text : text.toWellFormed();
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["encoding", "fatal", "ignoreBOM"], depth, options);
  }
}
webInterface(TextDecoder);
