// Reading and changing what the system records of a file.

import { checkInteger, checkMode, checkSignal } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { isUrl } from "../url/paths.ts";
import { descriptorOf, type Options, type Path, pathOf, secondsOf } from "./arguments.ts";
import { forgiving } from "./failures.ts";
import { bigStatsOf, StatFs, statsOf } from "./stats.ts";
import { abortable, giving, instant, now, system, type Work } from "./work.ts";

function describe(file: string | number, followsLinks: boolean, options: Options | undefined): Work<object> {
  const read: (file: string | number, followsLinks: boolean) => Work<object> =
    options?.bigint === true ? bigStatsOf : statsOf;
  return abortable(checkSignal(options?.signal, "options.signal"), read(file, followsLinks));
}

export function stat(path: Path, options?: Options): Work<object | undefined> {
  const work = describe(pathOf(path), true, options);
  if (options?.throwIfNoEntry !== false) return work;
  return abortable(work.signal, forgiving(["ENOENT", "ENOTDIR"], work));
}

export const lstat = (path: Path, options?: Options): Work<object> => describe(pathOf(path), false, options);
export const fstat = (fd: number, options?: Options): Work<object> => describe(descriptorOf(fd), true, options);

/** Of the three forms, only this one takes `throwIfNoEntry`. */
export function lstatSync(path: Path, options?: Options): object | undefined {
  return now(forgiving(options?.throwIfNoEntry === false ? ["ENOENT"] : [], lstat(path, options)));
}

export function statfs(path: Path, options?: Options): Work<StatFs> {
  const file = pathOf(path);
  const areBig = options?.bigint === true;
  return giving(system($Files.statfs, file, areBig), (figures) => new StatFs(figures));
}

/** The three flags that `access` and `copyFile` take. */
export function checkThreeBits(mode: unknown): number {
  const bits = mode ?? 0;
  if (typeof bits !== "number") throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "mode must be int32 or null/undefined");
  if (!Number.isFinite(bits)) throw coded(RangeError, "ERR_OUT_OF_RANGE", "mode is out of range");
  if (bits <= -1 || bits >= 8) throw coded(RangeError, "ERR_OUT_OF_RANGE", "mode is out of range: >= 0 && <= 7");
  return bits | 0;
}

export function access(path: Path, mode?: number): Work {
  const file = pathOf(path);
  const bits = checkThreeBits(mode);
  return system($Files.access, file, bits);
}

/** A path that is not valid is not there either. */
export function isThere(path: Path): Work<boolean> {
  try {
    return giving(
      access(path),
      () => true,
      () => false,
    );
  } catch {
    return instant(() => false);
  }
}

let hasWarnedOfType = false;

export function existsSync(path: Path): boolean {
  if (typeof path !== "string" && !(path instanceof Uint8Array) && !isUrl(path) && !hasWarnedOfType) {
    hasWarnedOfType = true;
    emitWarning("Passing invalid argument types to fs.existsSync is deprecated", "DeprecationWarning", "DEP0187");
  }
  return now(isThere(path));
}

export function chmod(path: Path, mode: unknown): Work {
  const file = pathOf(path);
  const permissions = checkMode(mode, "mode");
  return system($Files.chmod, file, permissions);
}

export function fchmod(fd: number, mode: unknown): Work {
  const permissions = checkMode(mode, "mode");
  const descriptor = descriptorOf(fd);
  return system($Files.chmod, descriptor, permissions);
}

/** An owner of -1 stays as it is. */
function changeOwner(file: string | number, uid: unknown, gid: unknown, followsLinks: boolean): Work {
  const user = checkInteger(uid, "uid", -1, 2 ** 32 - 1);
  const group = checkInteger(gid, "gid", -1, 2 ** 32 - 1);
  return system($Files.chown, file, user, group, followsLinks);
}

export const chown = (path: Path, uid: number, gid: number): Work => changeOwner(pathOf(path), uid, gid, true);
export const lchown = (path: Path, uid: number, gid: number): Work => changeOwner(pathOf(path), uid, gid, false);
export const fchown = (fd: number, uid: number, gid: number): Work => changeOwner(descriptorOf(fd), uid, gid, true);

function changeTimes(file: string | number, accessed: number, modified: number, followsLinks: boolean): Work {
  return system($Files.utime, file, accessed, modified, followsLinks);
}

export function utimes(path: Path, atime: unknown, mtime: unknown): Work {
  return changeTimes(pathOf(path), secondsOf(atime), secondsOf(mtime), true);
}

export function lutimes(path: Path, atime: unknown, mtime: unknown): Work {
  return changeTimes(pathOf(path), secondsOf(atime), secondsOf(mtime), false);
}

export function futimes(fd: number, atime: unknown, mtime: unknown): Work {
  const accessed = secondsOf(atime, "atime");
  const modified = secondsOf(mtime, "mtime");
  return changeTimes(descriptorOf(fd), accessed, modified, true);
}
