// Between paths and their URLs.

import { pathOfUrl } from "../fs/arguments.ts";
import { wrongType } from "../internal/errors.ts";
import { resolve } from "../path/posix.ts";
import { URL } from "../web/url.ts";

export function fileURLToPath(url: string | URL): string {
  if (typeof url !== "string" && !url?.href) throw wrongType("path", "of type string or an instance of URL", url);
  return pathOfUrl(typeof url === "string" ? new URL(url) : url);
}

export function pathToFileURL(path: string): URL {
  const whole = resolve(path) + (path.endsWith("/") && resolve(path) !== "/" ? "/" : "");
  const escape = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return new URL(`file://${whole.replace(/[\t\n\r "#%?[\\\]^|~]/g, escape)}`);
}
