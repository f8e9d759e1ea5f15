import type { Path } from "../fs/arguments.ts";
import { pathOfUrl } from "../url/paths.ts";
import { resolve } from "../path/posix.ts";
import { wrongValue } from "../internal/errors.ts";

export const builtinModules: string[] = $Platform.builtinModules();

export function isBuiltin(name: string): boolean {
  return builtinModules.includes(name) || builtinModules.includes(name.replace(/^node:/, ""));
}

export function createRequire(file: Exclude<Path, Uint8Array>): Callback {
  const path =
    typeof file === "object" ? pathOfUrl(file) : file.startsWith("file://") ? decodeURIComponent(file.slice(7)) : file;
  if (path.startsWith("/")) return $Platform.requireOf(path);
  throw wrongValue("filename", file, "must be a file URL object, file URL string, or absolute path string");
}

/** The folders in which packages are looked for, from a folder. */
export function _nodeModulePaths(folder: string): string[] {
  return (createRequire(`${resolve(folder)}/`) as any).resolve.paths("package");
}

export const { cache: _cache, extensions: _extensions } = createRequire("/") as any;

export const globalPaths: string[] = [];

// A program is compiled already, and its stack traces are those of its source. So it has neither a cache of compiled code
// nor source maps, and these answer as Node does with both turned off.

export const constants = { compileCacheStatus: { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 } };

export const enableCompileCache = (): object => ({ status: constants.compileCacheStatus.DISABLED });

export const flushCompileCache = (): void => {};

export const getCompileCacheDir = (): undefined => undefined;

export const findSourceMap = (): undefined => undefined;

export const getSourceMapsSupport = (): object => ({ enabled: false, nodeModules: false, generatedCode: false });
