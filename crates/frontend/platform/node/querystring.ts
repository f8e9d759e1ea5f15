import { Buffer } from "../buffer/buffer.ts";
import { coded } from "../internal/errors.ts";
import { percentDecodeBytes } from "../url/percent.ts";

type Coder = (text: string) => string;

interface Options {
  maxKeys?: number;
  encodeURIComponent?: Coder;
  decodeURIComponent?: Coder;
}

const DEFAULT_MAX_KEYS = 1000;

/** As on Node, any surrogate pairs up with the unit after it, whatever that is. */
function pairSurrogates(text: string): string {
  return text.replace(/[\ud800-\udfff].?/gs, (pair) => {
    if (pair.length < 2) throw coded(URIError, "ERR_INVALID_URI", "URI malformed");
    return String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff));
  });
}

export function escape(value: unknown): string {
  const text = `${value}`;
  return encodeURIComponent(text.isWellFormed() ? text : pairSurrogates(text));
}

export function unescapeBuffer(text: string, decodesSpaces?: boolean): Uint8Array {
  return Buffer.from(percentDecodeBytes(decodesSpaces ? text.replaceAll("+", " ") : text, "latin1"));
}

export function unescape(text: string, decodesSpaces?: boolean): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodesSpaces).toString();
  }
}

export function stringify(fields?: unknown, between?: string, equals?: string, options?: Options): string {
  if (typeof fields !== "object" || fields === null) return "";
  const encode = typeof options?.encodeURIComponent === "function" ? options.encodeURIComponent : querystring.escape;
  const spell = (value: unknown): string =>
    encode(["string", "bigint", "boolean"].includes(typeof value) || Number.isFinite(value) ? `${value}` : "");
  const pairs = Object.entries(fields).flatMap(([name, values]) => {
    const start = spell(name) + (equals || "=");
    return Array.from(Array.isArray(values) ? values : [values], (value) => start + spell(value));
  });
  return pairs.join(between || "&");
}

/** A program's own decoder sees every text that is not empty, with its pluses as `%20`. */
function decoderOf(options: Options | undefined): Coder {
  const decode = typeof options?.decodeURIComponent === "function" ? options.decodeURIComponent : querystring.unescape;
  return (given) => {
    const text = given.replaceAll("+", decode === unescape ? " " : "%20");
    if (decode === unescape ? !/%[\da-f]{2}/i.test(text) : text === "") return text;
    try {
      return decode(text);
    } catch {
      return querystring.unescape(text, true);
    }
  };
}

export function parse(query?: unknown, between?: string, equals?: string, options?: Options): object {
  const fields: Record<string, string | string[]> = Object.create(null);
  if (typeof query !== "string") return fields;
  const decode = decoderOf(options);
  const separator = String(between || "&");
  const mark = String(equals || "=");
  const maxKeys = typeof options?.maxKeys === "number" ? options.maxKeys : DEFAULT_MAX_KEYS;
  const limit = Number.isInteger(maxKeys) && maxKeys > 0 && maxKeys < query.length ? maxKeys : undefined;
  for (const field of separator === "" ? [query] : query.split(separator, limit)) {
    if (field === "") continue;
    const at = field.indexOf(mark);
    const name = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? "" : decode(field.slice(at + mark.length));
    const earlier = fields[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else fields[name] = earlier === undefined ? value : [earlier, value];
  }
  return fields;
}

/** A program may replace `escape` and `unescape` here, and the other functions then call its own. */
const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };

export { parse as decode, querystring as default, stringify as encode };
