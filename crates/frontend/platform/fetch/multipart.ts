// https://andreubotella.github.io/multipart-form-data/: a form as the bytes of a body, and back.

import { CONTENTS, Contents, decodeText, type Part } from "../blob/contents.ts";
import { File } from "../blob/globals.ts";
import { percentDecode } from "../url/percent.ts";
import type { Entry } from "./form_data.ts";
import { isToken } from "./header_list.ts";

const bytesOf = (text: string): Uint8Array => new Uint8Array($Bytes.encode(text, "utf8"));
const withCrlf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
const escapeName = (name: string): string => name.replace(/["\r\n]/g, encodeURIComponent);
const unescapeName = (name: string): string => name.replace(/%(22|0d|0a)/gi, decodeURIComponent);

/** Whoever could guess a boundary could forge fields by putting it in a value. */
export function newBoundary(): string {
  const random = new BigUint64Array(1);
  $Hashes.fillRandomly(random);
  return `----formdata-undici-${String(random[0] % 10n ** 12n).padStart(12, "0")}`;
}

export function encodeMultipart(entries: Entry[], boundary: string): Contents {
  const partsOf = ([name, value]: Entry): Part[] => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name="${escapeName(withCrlf(name))}"`;
    if (typeof value === "string") return [bytesOf(`${head}\r\n\r\n${withCrlf(value)}\r\n`)];
    // The type of a file that `openAsBlob` has made is any text at all.
    const type = value.type.replace(/[\r\n]/g, "") || "application/octet-stream";
    const about = `${value.name && `; filename="${escapeName(value.name)}"`}\r\nContent-Type: ${type}\r\n\r\n`;
    return [bytesOf(head + about), ...value[CONTENTS].parts, bytesOf("\r\n")];
  };
  return new Contents([...entries.flatMap(partsOf), bytesOf(`--${boundary}--\r\n`)]);
}

const malformed = (reason: string): TypeError =>
  new TypeError("Failed to parse body as FormData.", { cause: new TypeError(reason) });

/** The parameters of a `Content-Disposition`. Within quotes a backslash is no escape, since browsers send paths so. */
function parseDisposition(text: string): Map<string, string> {
  if (!/^form-data/i.test(text)) throw malformed("expected form-data for content-disposition header");
  const parameter = /[ \t]*;[ \t]*([^=; \t]+)[ \t]*=[ \t]*(?:"([^"]*)"|([^;" \t]*))/y;
  const parameters = new Map<string, string>();
  let end = (parameter.lastIndex = "form-data".length);
  for (let match = parameter.exec(text); match; match = parameter.exec(text)) {
    parameters.set(match[1].toLowerCase(), match[2] === undefined ? match[3] : unescapeName(match[2]));
    end = parameter.lastIndex;
  }
  if (/[^; \t]/.test(text.slice(end))) throw malformed("expected CRLF");
  return parameters;
}

function parseHeaders(text: string): Map<string, string> {
  const headers = new Map<string, string>();
  for (const line of text.split("\r\n")) {
    const colon = line.indexOf(":");
    const name = line.slice(0, colon).trim();
    if (colon < 0 || !isToken(name)) throw malformed("header name does not match the field-name token production");
    headers.set(name.toLowerCase(), line.slice(colon + 1).trim());
  }
  return headers;
}

function entryOf(headers: Map<string, string>, raw: Uint8Array): Entry {
  const disposition = headers.get("content-disposition");
  const parameters = disposition === undefined ? undefined : parseDisposition(disposition);
  const name = parameters?.get("name");
  if (!parameters || name === undefined) throw malformed("header name is null");
  const isBase64 = headers.get("content-transfer-encoding")?.toLowerCase() === "base64";
  const bytes = isBase64 ? new Uint8Array($Bytes.encode($Bytes.decode(raw, "latin1"), "base64")) : raw;
  const extended = parameters.get("filename*")?.match(/^utf-8'[^']*'(.*)/i)?.[1];
  const filename = extended === undefined ? parameters.get("filename") : percentDecode(extended);
  if (filename === undefined) return [name, decodeText(bytes)];
  return [name, new File([bytes], filename, { type: headers.get("content-type") ?? "text/plain" })];
}

export function parseMultipart(body: Uint8Array, boundary: string | null): Entry[] {
  if (!boundary) throw malformed("missing boundary in content-type header");
  const delimiter = bytesOf(`\r\n--${boundary}`);
  const blankLine = bytesOf("\r\n\r\n");
  const first = $Bytes.find(body, delimiter.subarray(2), 0, false);
  if (first < 0) throw malformed("no boundary found in multipart body");
  const entries = [];
  let at = first + delimiter.length - 2;
  // Two hyphens follow the last delimiter, and a line break each of the others.
  while (body[at] !== 0x2d || body[at + 1] !== 0x2d) {
    const headEnd = $Bytes.find(body, blankLine, at + 2, false);
    if (body[at] !== 0x0d || body[at + 1] !== 0x0a || headEnd < 0) throw malformed("expected CRLF");
    const headers = parseHeaders($Bytes.decode(body, "utf8", at + 2, headEnd));
    const end = $Bytes.find(body, delimiter, headEnd + 2, false);
    if (end < 0) throw malformed("expected boundary after body");
    entries.push(entryOf(headers, body.subarray(headEnd + 4, end)));
    at = end + delimiter.length;
  }
  return entries;
}
