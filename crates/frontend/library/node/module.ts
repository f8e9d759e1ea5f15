import type { Path } from "../fs/arguments.ts";
import { pathOfUrl } from "../url/paths.ts";
import { wrongValue } from "../internal/errors.ts";

export const builtinModules: string[] = $Library.builtinModules();

export function isBuiltin(name: string): boolean {
  return builtinModules.includes(name) || builtinModules.includes(name.replace(/^node:/, ""));
}

export function createRequire(file: Exclude<Path, Uint8Array>): Callback {
  const path =
    typeof file === "object" ? pathOfUrl(file) : file.startsWith("file://") ? decodeURIComponent(file.slice(7)) : file;
  if (path.startsWith("/")) return $Library.requireOf(path);
  throw wrongValue("filename", file, "must be a file URL object, file URL string, or absolute path string");
}
