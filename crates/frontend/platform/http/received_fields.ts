// The objects that a received message shows its headers and its trailers in.

import { keyOf } from "./syntax.ts";

export type Fields = Record<string, string | string[] | undefined>;

/** A message has these once, so a repetition is dropped. */
const SINGLE = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since last-modified
  location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

export function addField(fields: Fields, name: string, value: string, joinsAll: boolean): void {
  const key = keyOf(name) ?? name.toLowerCase();
  const earlier = fields[key];
  if (key === "set-cookie") {
    if (earlier === undefined) fields[key] = [value];
    else (earlier as string[]).push(value);
  } else if (typeof earlier !== "string") {
    fields[key] = value;
  } else if (joinsAll || !SINGLE.has(key)) {
    fields[key] = `${earlier}${key === "cookie" ? ";" : ","} ${value}`;
  }
}

/** Only the first `count` strings are looked at. */
export function joinFields(raw: string[], count: number, joinsAll: boolean): Fields {
  const fields: Fields = {};
  for (let at = 0; at < count; at += 2) addField(fields, raw[at], raw[at + 1], joinsAll);
  return fields;
}

export function listFields(raw: string[], count: number): Record<string, string[]> {
  const fields: Record<string, string[]> = Object.create(null);
  for (let at = 0; at < count; at += 2) (fields[raw[at].toLowerCase()] ??= []).push(raw[at + 1]);
  return fields;
}
