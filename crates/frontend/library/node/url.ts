export * from "../url/files.ts";
export * from "../url/legacy.ts";
export { URLSearchParams } from "../web/search_params.ts";
export { URL } from "../web/url.ts";

export const domainToASCII = (name: string): string => $Urls.domain(`${name}`, false);
export const domainToUnicode = (name: string): string => $Urls.domain(`${name}`, true);
