// The file system's functions that give promises.

import { coded } from "../internal/errors.ts";
import { descriptorOf, type Options, type Path, pathOf } from "./arguments.ts";
import * as contents from "./contents.ts";
import * as copying from "./copying.ts";
import * as descriptors from "./descriptors.ts";
import * as entries from "./entries.ts";
import * as folder from "./folder.ts";
import { searchFor } from "./glob.ts";
import { FileHandle } from "./handle.ts";
import * as metadata from "./metadata.ts";
import { promiseOf, withPromise } from "./operation.ts";
import { native } from "./realpath.ts";
import * as removal from "./removal.ts";
import * as temporary from "./temporary.ts";
import * as tree from "./tree.ts";

export { constants } from "./constants.ts";
export { changesOf as watch } from "./watcher.ts";

export const truncate = withPromise(descriptors.truncate);
export const lstat = withPromise(metadata.lstat);
export const access = withPromise(metadata.access);
export const chmod = withPromise(metadata.chmod);
export const chown = withPromise(metadata.chown);
export const lchown = withPromise(metadata.lchown);
export const lutimes = withPromise(metadata.lutimes);
export const stat = withPromise(metadata.stat);
export const statfs = withPromise(metadata.statfs);
export const utimes = withPromise(metadata.utimes);
export const copyFile = withPromise(tree.copyFile);
export const link = withPromise(tree.link);
export const mkdir = withPromise(tree.mkdir);
export const readlink = withPromise(tree.readlink);
export const rename = withPromise(tree.rename);
export const rmdir = withPromise(tree.rmdir);
export const symlink = withPromise(tree.symlink);
export const unlink = withPromise(tree.unlink);
export const cp = withPromise(copying.cp);
export const readdir = withPromise(entries.readdir);
export const opendir = withPromise(folder.opendir);
export const rm = withPromise(removal.rm);
export const mkdtemp = withPromise(temporary.mkdtemp);

export function realpath(path: Path, options?: unknown): Promise<unknown> {
  return promiseOf(() => native(path, options));
}

export async function lchmod(_path: Path, _mode: unknown): Promise<never> {
  throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The lchmod() method is not implemented");
}

export async function open(path: Path, flags?: unknown, mode?: unknown): Promise<FileHandle> {
  return new FileHandle(await promiseOf(() => descriptors.open(path, flags, mode)));
}

export async function mkstemp(prefix: Path, options?: unknown): Promise<object> {
  const { path, fd } = await promiseOf(() => temporary.mkstemp(prefix, options));
  return { __proto__: null, path, handle: new FileHandle(fd) };
}

export async function mkdtempDisposable(prefix: Path, options?: unknown): Promise<object> {
  const { path, removal } = await promiseOf(() => temporary.removableFolder(prefix, options));
  const remove = async (): Promise<void> => promiseOf(removal);
  return { __proto__: null, path, remove, [Symbol.asyncDispose]: remove };
}

export async function* glob(patterns: string | string[], options?: Options): AsyncGenerator<unknown> {
  const search = searchFor(patterns, options);
  while (!search.isDone) yield* await promiseOf(() => search.advance());
}

/** These functions take a handle where the others take a descriptor. */
function fileOf(file: Path | FileHandle): Path | number {
  if (file instanceof FileHandle) return descriptorOf(file.fd);
  return typeof file === "number" ? pathOf(file) : file;
}

export function readFile(file: Path | FileHandle, options?: unknown): Promise<unknown> {
  return promiseOf(() => contents.readFile(fileOf(file), options));
}

/** A handle's own method keeps it open for as long as the chunks take to come. */
function write(file: Path | FileHandle, data: unknown, options: unknown, usualFlag: string): Promise<unknown> {
  if (file instanceof FileHandle && file.fd >= 0) return FileHandle.prototype.writeFile.call(file, data, options);
  return promiseOf(() => contents.writeAnything(fileOf(file), data, options, usualFlag));
}

export function writeFile(file: Path | FileHandle, data: unknown, options?: unknown): Promise<unknown> {
  return write(file, data, options, "w");
}

export function appendFile(file: Path | FileHandle, data: unknown, options?: unknown): Promise<unknown> {
  return write(file, data, options, "a");
}
