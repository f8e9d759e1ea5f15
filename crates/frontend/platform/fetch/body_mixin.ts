// https://fetch.spec.whatwg.org/#body-mixin: the members that `Request` and `Response` share.

import { Contents } from "../blob/contents.ts";
import { Blob } from "../blob/globals.ts";
import { MIMEType } from "../util/mime.ts";
import { URLSearchParams } from "../web/search_params.ts";
import { ReadableStream } from "../webstreams/readable.ts";
import { streamOfText } from "../webstreams/sources.ts";
import { Body } from "./body.ts";
import { FormData, findEntries } from "./form_data.ts";
import type { HeaderList } from "./header_list.ts";
import { parseMultipart } from "./multipart.ts";

export interface Message {
  headers: HeaderList;
  body: Body | null;
}

export function parseMimeType(text: string): MIMEType | undefined {
  try {
    return new MIMEType(text);
  } catch {
    return undefined;
  }
}

/** https://fetch.spec.whatwg.org/#concept-header-extract-mime-type: the last valid one, if there are several. */
function mimeTypeOf({ headers }: Message): MIMEType | undefined {
  let found: MIMEType | undefined;
  for (const text of headers.get("content-type")?.match(/(?:"(?:\\.|[^"\\])*"?|[^",])+/g) ?? []) {
    const type = parseMimeType(text);
    if (!type || type.essence === "*/*") continue;
    const charset = type.essence === found?.essence && found.params.get("charset");
    if (charset && !type.params.has("charset")) type.params.set("charset", charset);
    found = type;
  }
  return found;
}

function usableBody({ body }: Message): Body {
  if (body?.isUnusable) throw new TypeError("Body is unusable: Body has already been read");
  return body ?? new Body("");
}

async function formOf(message: Message): Promise<FormData> {
  const bytes = new Uint8Array(await usableBody(message).bytes());
  const type = mimeTypeOf(message);
  const form = new FormData();
  const entries = findEntries(form)!;
  if (type?.essence === "multipart/form-data") {
    for (const entry of parseMultipart(bytes, type.params.get("boundary"))) entries.push(entry);
  } else if (type?.essence === "application/x-www-form-urlencoded") {
    for (const entry of new URLSearchParams($Bytes.decode(bytes, "utf8")) as any) entries.push(entry);
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}

/** `messageOf` throws for anything but an instance of the class. */
export function includeBody(Class: { prototype: object }, messageOf: (owner: unknown) => Message): void {
  const members = {
    get body(): ReadableStream | null {
      return messageOf(this).body?.stream ?? null;
    },
    get bodyUsed(): boolean {
      return messageOf(this).body?.isUsed ?? false;
    },
    async blob(): Promise<object> {
      const bytes = new Uint8Array(await usableBody(messageOf(this)).bytes());
      return new Blob(new Contents([bytes]), { type: `${mimeTypeOf(messageOf(this)) ?? ""}`.toLowerCase() });
    },
    async arrayBuffer(): Promise<ArrayBuffer> {
      return await usableBody(messageOf(this)).bytes();
    },
    async text(): Promise<string> {
      return await usableBody(messageOf(this)).text();
    },
    async json(): Promise<unknown> {
      return JSON.parse(await usableBody(messageOf(this)).text());
    },
    async formData(): Promise<FormData> {
      return await formOf(messageOf(this));
    },
    async bytes(): Promise<Uint8Array> {
      return new Uint8Array(await usableBody(messageOf(this)).bytes());
    },
    textStream(): ReadableStream {
      return new ReadableStream(streamOfText(usableBody(messageOf(this)).transfer().chunks()));
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}
