// Listing, making, moving and removing entries.

import { type Coded, coded, systemError } from "../internal/errors.ts";
import { dirname, join, resolve } from "../path/posix.ts";
import { modeOf, type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { Dirent } from "./entries.ts";
import { existsSync, lstatSync, statSync, utimesSync } from "./metadata.ts";

const QUIETLY = { throwIfNoEntry: false };

export function entriesOf(folder: string): Dirent[] {
  const listed = $Files.scandir(folder);
  const entries = [];
  for (let at = 0; at < listed.length; at += 2) {
    entries.push(new Dirent(listed[at] as string, listed[at + 1] as number, folder));
  }
  return entries;
}

export function readdirSync(path: Path, options?: unknown): (string | Dirent)[] {
  const { withFileTypes, recursive } = optionsOf(options);
  const folders = [[pathOf(path), ""]];
  const found = [];
  for (const [folder, prefix] of folders) {
    for (const entry of entriesOf(folder)) {
      found.push(withFileTypes ? entry : prefix + entry.name);
      if (recursive && entry.isDirectory()) folders.push([join(folder, entry.name), `${prefix}${entry.name}/`]);
    }
  }
  return found;
}

/** Gives the first folder that it has had to make. */
function makeFolders(path: string, mode: number): string | undefined {
  try {
    $Files.mkdir(path, mode);
    return resolve(path);
  } catch (error) {
    const { code } = error as Coded;
    if (code === "EEXIST" && statSync(path, QUIETLY)?.isDirectory()) return undefined;
    if (code !== "ENOENT" || existsSync(dirname(path))) throw error;
    const first = makeFolders(dirname(path), mode);
    makeFolders(path, mode);
    return first;
  }
}

export function mkdirSync(path: Path, options?: Options | string | number): string | undefined {
  const { recursive, mode } = typeof options === "object" ? (options ?? {}) : ({ mode: options } as Options);
  return (recursive ? makeFolders : $Files.mkdir)(pathOf(path), modeOf(mode ?? 0o777)) as string | undefined;
}

export const mkdtempSync = (prefix: Path): string => $Files.mkdtemp(`${pathOf(prefix, "prefix")}XXXXXX`);
export const rmdirSync = (path: Path): void => $Files.rmdir(pathOf(path));
export const unlinkSync = (path: Path): void => $Files.unlink(pathOf(path));
export const renameSync = (from: Path, to: Path): void => $Files.rename(pathOf(from, "oldPath"), pathOf(to, "newPath"));
export const linkSync = (from: Path, to: Path): void =>
  $Files.link(pathOf(from, "existingPath"), pathOf(to, "newPath"));
export const symlinkSync = (target: Path, path: Path): void => $Files.symlink(pathOf(target, "target"), pathOf(path));
export const readlinkSync = (path: Path): string => $Files.readlink(pathOf(path));
export const realpathSync = (path: Path): string => $Files.realpath(pathOf(path));

Object.assign(realpathSync, { native: realpathSync });

function remove(path: string, isFolder: boolean): void {
  if (!isFolder) return $Files.unlink(path);
  for (const entry of entriesOf(path)) remove(`${path}/${entry.name}`, entry.isDirectory());
  $Files.rmdir(path);
}

export function rmSync(target: Path, options?: Options): void {
  const path = pathOf(target);
  const found = lstatSync(path, { throwIfNoEntry: !options?.force });
  if (found?.isDirectory() && !options?.recursive) {
    const error = coded(Error, "ERR_FS_EISDIR", `Path is a directory: rm returned EISDIR (is a directory) ${path}`);
    throw Object.assign(error, { errno: 21, syscall: "rm", path });
  }
  if (found) remove(path, found.isDirectory());
}

export function copyFileSync(source: Path, target: Path, mode = 0): void {
  const [from, to] = [pathOf(source, "src"), pathOf(target, "dest")];
  if (mode & constants.COPYFILE_EXCL && existsSync(to)) {
    const error = systemError("EEXIST", "copyfile", from);
    throw Object.assign(error, { message: `${error.message} -> '${to}'`, dest: to });
  }
  $Files.copyfile(from, to);
}

export function cpSync(source: Path, target: Path, options: Options = {}): void {
  const [from, to] = [pathOf(source, "src"), pathOf(target, "dest")];
  if (options.filter && !options.filter(from, to)) return;
  const found = (options.dereference ? statSync : lstatSync)(from)!;
  if (`${resolve(to)}/`.startsWith(`${resolve(from)}/`)) {
    throw coded(Error, "ERR_FS_CP_EINVAL", `Cannot copy ${from} to a subdirectory of self ${to}`);
  }
  if (found.isDirectory()) {
    if (!options.recursive) {
      throw coded(Error, "ERR_FS_EISDIR", `Recursive option not enabled, cannot copy a directory: ${from}`);
    }
    makeFolders(to, 0o777);
    for (const { name } of entriesOf(from)) cpSync(join(from, name), join(to, name), options);
    return $Files.chmod(to, found.mode);
  }
  if (lstatSync(to, QUIETLY)) {
    if (options.force === false && options.errorOnExist) throw coded(Error, "ERR_FS_CP_EEXIST", `${to} already exists`);
    if (options.force === false) return;
    $Files.unlink(to);
  }
  makeFolders(dirname(to), 0o777);
  if (found.isSymbolicLink()) {
    const link = $Files.readlink(from);
    return $Files.symlink(options.verbatimSymlinks ? link : resolve(dirname(from), link), to);
  }
  $Files.copyfile(from, to);
  if (options.preserveTimestamps) utimesSync(to, found.atime, found.mtime);
}
