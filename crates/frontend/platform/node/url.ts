// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { requireArguments } from "../url/arguments.ts";
import { setHost } from "../url/setters.ts";
import { UrlRecord } from "../url/record.ts";

export * from "../url/files.ts";
export * from "../url/legacy.ts";
export { URLSearchParams } from "../web/search_params.ts";
export { URL } from "../web/url.ts";
export { URLPattern } from "../web/url_pattern.ts";

function hostOf(domain: unknown): string {
  const url = new UrlRecord("http");
  setHost(url, `${domain}`.toWellFormed(), false);
  return url.host ?? "";
}

export function domainToASCII(domain: unknown): string {
  requireArguments(arguments.length, "domain");
  return hostOf(domain);
}

export function domainToUnicode(domain: unknown): string {
  requireArguments(arguments.length, "domain");
  const host = hostOf(domain);
  return $Urls.domain(host, true) || host;
}
