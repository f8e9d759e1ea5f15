// https://fetch.spec.whatwg.org/#scheme-fetch: the URLs that need no network.

import { CONTENTS, Contents } from "../blob/contents.ts";
import { findObjectUrl } from "../blob/urls.ts";
import { cut } from "../url/parser.ts";
import { percentDecodeBytes } from "../url/percent.ts";
import { atob } from "../web/base64.ts";
import { Body } from "./body.ts";
import { parseMimeType } from "./body_mixin.ts";
import { HeaderList } from "./header_list.ts";
import type { RequestRecord } from "./request_record.ts";
import { ResponseRecord } from "./response.ts";

function respond(status: number, statusText: string, contents: Contents, fields: object): ResponseRecord {
  const response = new ResponseRecord(status, statusText, new HeaderList());
  for (const [name, value] of Object.entries(fields)) response.headers.set(name, `${value}`);
  response.body = new Body(contents);
  return response;
}

const badData = (): Error => new Error("failed to fetch the data URL");

function decodeBase64(bytes: Uint8Array): Uint8Array {
  try {
    return new Uint8Array($Bytes.encode(atob($Bytes.decode(bytes, "latin1")), "latin1"));
  } catch {
    throw badData();
  }
}

/** https://fetch.spec.whatwg.org/#data-url-processor */
function fetchData(url: string): ResponseRecord {
  const [head, encoded] = cut(cut(url, "#")[0].slice("data:".length), ",");
  if (encoded === null) throw badData();
  const type = head.trim().replace(/; *base64$/i, "");
  const decoded = percentDecodeBytes(encoded, "utf8");
  const bytes = type === head.trim() ? decoded : decodeBase64(decoded);
  const mimeType = parseMimeType(type.startsWith(";") ? `text/plain${type}` : type) ?? "text/plain;charset=US-ASCII";
  return respond(200, "OK", new Contents([bytes]), { "Content-Type": mimeType });
}

/** The first byte and the end of a `Range` of so many bytes. */
function parseRange(range: string, size: number): [number, number] {
  const [, first, last] = /^bytes\s*=\s*(\d*)\s*-\s*(\d*)$/.exec(range) ?? [];
  if (!first && !last) throw badData();
  if (!first) return [Math.max(size - Number(last), 0), size];
  if (last && Number(first) > Number(last)) throw badData();
  if (Number(first) >= size) throw new Error("Range start is greater than the blob's size.");
  return [Number(first), last ? Math.min(Number(last) + 1, size) : size];
}

function fetchBlob({ method, url, headers }: RequestRecord): ResponseRecord {
  const blob = url.query === null && findObjectUrl(url.toString());
  if (method !== "GET" || !blob) throw new Error("invalid method");
  const { size, type } = blob;
  const range = headers.get("range");
  if (range === null) return respond(200, "OK", blob[CONTENTS], { "content-length": size, "content-type": type });
  const [start, end] = parseRange(range, size);
  return respond(206, "Partial Content", blob[CONTENTS].slice(start, end), {
    "content-length": end - start,
    "content-type": type,
    "content-range": `bytes ${start}-${end - 1}/${size}`,
  });
}

export function fetchLocally(request: RequestRecord): ResponseRecord {
  switch (request.url.scheme) {
    case "data":
      return fetchData(request.url.toString());
    case "blob":
      return fetchBlob(request);
    case "about":
      throw new Error("about scheme is not supported");
    case "file":
      throw new Error("not implemented... yet...");
    default:
      throw new Error("unknown scheme");
  }
}
