// The file system's functions that take callbacks.

import { checkFunction } from "../internal/checks.ts";
import type { Path } from "./arguments.ts";
import * as contents from "./contents.ts";
import * as copying from "./copying.ts";
import * as descriptors from "./descriptors.ts";
import * as entries from "./entries.ts";
import * as folder from "./folder.ts";
import * as globs from "./glob.ts";
import * as metadata from "./metadata.ts";
import { withCallback } from "./operation.ts";
import * as real from "./realpath.ts";
import * as removal from "./removal.ts";
import * as temporary from "./temporary.ts";
import * as transfers from "./transfers.ts";
import * as tree from "./tree.ts";
import { later } from "./work.ts";

export const appendFile = withCallback(contents.appendFile);
export const readFile = withCallback(contents.readFile);
export const writeFile = withCallback(contents.writeFile);
export const fdatasync = withCallback(descriptors.fdatasync);
export const fsync = withCallback(descriptors.fsync);
export const ftruncate = withCallback(descriptors.ftruncate);
export const open = withCallback(descriptors.open);
export const truncate = withCallback(descriptors.truncate);
export const lstat = withCallback(metadata.lstat);
export const access = withCallback(metadata.access);
export const chmod = withCallback(metadata.chmod);
export const chown = withCallback(metadata.chown);
export const lchown = withCallback(metadata.lchown);
export const lutimes = withCallback(metadata.lutimes);
export const stat = withCallback(metadata.stat);
export const statfs = withCallback(metadata.statfs);
export const utimes = withCallback(metadata.utimes);
export const fchmod = withCallback(metadata.fchmod);
export const fchown = withCallback(metadata.fchown);
export const fstat = withCallback(metadata.fstat);
export const futimes = withCallback(metadata.futimes);
export const copyFile = withCallback(tree.copyFile);
export const link = withCallback(tree.link);
export const mkdir = withCallback(tree.mkdir);
export const readlink = withCallback(tree.readlink);
export const rename = withCallback(tree.rename);
export const rmdir = withCallback(tree.rmdir);
export const symlink = withCallback(tree.symlink);
export const unlink = withCallback(tree.unlink);
export const cp = withCallback(copying.cp);
export const readdir = withCallback(entries.readdir);
export const opendir = withCallback(folder.opendir, undefined, "callback");
export const rm = withCallback(removal.rm);
export const glob = withCallback(globs.glob);
export const mkdtemp = withCallback(temporary.mkdtemp);
export const mkstemp = withCallback(temporary.mkstemp);
export const read = withCallback(transfers.read, ["bytesRead", "buffer"]);
export const readv = withCallback(transfers.readv, ["bytesRead", "buffers"]);
export const write = withCallback(transfers.write, ["bytesWritten", "buffer"]);
export const writev = withCallback(transfers.writev, ["bytesWritten", "buffers"]);
export const realpath = Object.assign(withCallback(real.realpath), { native: withCallback(real.native) });

/** Linux has no permissions on links, and Node has no function here. */
export const lchmod = undefined;

const closeThen = withCallback(descriptors.close);

function throwIfFailed(error: unknown): void {
  if (error) throw error;
}

export function close(fd: number, callback: Callback = throwIfFailed): void {
  closeThen(fd, callback);
}

export function exists(path: Path, callback: Callback): void {
  checkFunction(callback, "cb");
  later(metadata.isThere(path), callback, throwIfFailed);
}

Object.defineProperty(exists, Symbol.for("nodejs.util.promisify.custom"), {
  value: { exists: (path: Path) => new Promise((resolve) => exists(path, resolve)) }.exists,
});
