// Making, moving and removing single entries.

import { checkBoolean, checkMode, checkObject, checkOneOf } from "../internal/checks.ts";
import { systemError, wrongValue } from "../internal/errors.ts";
import { nameIn, type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { failedWith, ifPossible } from "./failures.ts";
import { checkThreeBits } from "./metadata.ts";
import { statsOf } from "./stats.ts";
import { giving, system, type Work } from "./work.ts";

/** Gives whether it has made the folder, and not found one there. */
function* ensureFolder(path: string, mode: number): Work<boolean> {
  try {
    yield* system($Files.mkdir, path, mode);
    return true;
  } catch (error) {
    const found = yield* ifPossible(statsOf(path, true));
    if (found?.isDirectory()) return false;
    // A link that leads nowhere is in the way.
    throw !found && failedWith(error, "EEXIST") ? systemError("ENOENT", "mkdir", nameIn(path) as string) : error;
  }
}

/** Makes a folder and those above it, and gives the first that it has had to make, spelled as in the path. */
export function* makeFolders(path: string, mode: number): Work<string | undefined> {
  try {
    return (yield* ensureFolder(path, mode)) ? path : undefined;
  } catch (error) {
    const slash = path.lastIndexOf("/");
    if (!failedWith(error, "ENOENT") || slash <= 0) throw error;
    const first = yield* makeFolders(path.slice(0, slash), mode);
    const isMade = yield* ensureFolder(path, mode);
    return first ?? (isMade ? path : undefined);
  }
}

export function mkdir(path: Path, options?: Options | string | number): Work<unknown> {
  const folder = pathOf(path);
  const isMode = typeof options === "number" || typeof options === "string";
  const { recursive = false, mode }: Options = isMode ? { mode: options } : (options ?? {});
  checkBoolean(recursive, "options.recursive");
  const permissions = checkMode(mode ?? 0o777, isMode ? "mode" : "options.mode");
  if (!recursive) return system($Files.mkdir, folder, permissions);
  return giving(makeFolders(folder, permissions), (first) => first && nameIn(first));
}

export function rmdir(path: Path, options?: Options): Work {
  const folder = pathOf(path);
  const { recursive } = options === undefined ? ({} as Options) : checkObject(options, "options");
  if (recursive !== undefined) throw wrongValue("options.recursive", recursive, "is no longer supported");
  return system($Files.rmdir, folder);
}

export function unlink(path: Path): Work {
  const file = pathOf(path);
  return system($Files.unlink, file);
}

export function rename(oldPath: Path, newPath: Path): Work {
  const from = pathOf(oldPath, "oldPath");
  const to = pathOf(newPath, "newPath");
  return system($Files.rename, from, to);
}

export function copyFile(src: Path, dest: Path, mode?: number): Work {
  const from = pathOf(src, "src");
  const to = pathOf(dest, "dest");
  const flags = checkThreeBits(mode);
  return system($Files.copyfile, from, to, flags);
}

export function link(existingPath: Path, newPath: Path): Work {
  const from = pathOf(existingPath, "existingPath");
  const to = pathOf(newPath, "newPath");
  return system($Files.link, from, to);
}

/** Only Windows has a use for the type. */
export function symlink(target: Path, path: Path, type?: unknown): Work {
  checkOneOf(type, "type", ["dir", "file", "junction", null, undefined]);
  const text = pathOf(target, "target");
  const file = pathOf(path);
  return system($Files.symlink, text, file);
}

export function readlink(path: Path, options?: unknown): Work<string | Uint8Array> {
  const { encoding } = optionsOf(options);
  const file = pathOf(path);
  return giving(system($Files.readlink, file), (target) => nameIn(target, encoding));
}
