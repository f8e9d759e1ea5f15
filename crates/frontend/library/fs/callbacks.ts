// The file system's functions that take callbacks.

import { Buffer } from "../buffer/buffer.ts";
import { checkFunction } from "../internal/checks.ts";
import type { Path } from "./arguments.ts";
import * as contents from "./contents.ts";
import { globSync } from "./glob.ts";
import { withCallback } from "./later.ts";
import * as metadata from "./metadata.ts";
import * as tree from "./tree.ts";

export const appendFile = withCallback(contents.appendFileSync);
export const fdatasync = withCallback(contents.fdatasyncSync);
export const fsync = withCallback(contents.fsyncSync);
export const ftruncate = withCallback(contents.ftruncateSync);
export const open = withCallback(contents.openSync);
export const readFile = withCallback(contents.readFileSync);
export const truncate = withCallback(contents.truncateSync);
export const writeFile = withCallback(contents.writeFileSync);
export const access = withCallback(metadata.accessSync);
export const chmod = withCallback(metadata.chmodSync);
export const chown = withCallback(metadata.chownSync);
export const fchmod = withCallback(metadata.fchmodSync);
export const fchown = withCallback(metadata.fchownSync);
export const fstat = withCallback(metadata.fstatSync);
export const futimes = withCallback(metadata.futimesSync);
export const lchown = withCallback(metadata.lchownSync);
export const lstat = withCallback(metadata.lstatSync);
export const lutimes = withCallback(metadata.lutimesSync);
export const stat = withCallback(metadata.statSync);
export const utimes = withCallback(metadata.utimesSync);
export const copyFile = withCallback(tree.copyFileSync);
export const cp = withCallback(tree.cpSync);
export const link = withCallback(tree.linkSync);
export const mkdir = withCallback(tree.mkdirSync);
export const mkdtemp = withCallback(tree.mkdtempSync);
export const readdir = withCallback(tree.readdirSync);
export const readlink = withCallback(tree.readlinkSync);
export const realpath = withCallback(tree.realpathSync);
export const rename = withCallback(tree.renameSync);
export const rm = withCallback(tree.rmSync);
export const rmdir = withCallback(tree.rmdirSync);
export const symlink = withCallback(tree.symlinkSync);
export const unlink = withCallback(tree.unlinkSync);
export const glob = withCallback(globSync);

Object.assign(realpath, { native: realpath });

export function close(descriptor: number, callback: Callback = () => {}): void {
  withCallback(contents.closeSync)(descriptor, callback);
}

export function exists(path: Path, callback: Callback): void {
  checkFunction(callback, "cb");
  $Library.later(() => callback(metadata.existsSync(path)));
}

const withData = (count: unknown, values: unknown[]): unknown[] => [count, values[1]];

export function read(descriptor: number, ...values: any[]): void {
  if (!ArrayBuffer.isView(values[0])) values.unshift(values[0]?.buffer ?? Buffer.alloc(16384));
  withCallback(contents.readSync, withData)(descriptor, ...values);
}

export const write = withCallback(contents.writeSync, withData);

for (const [target, count] of [
  [read, "bytesRead"],
  [write, "bytesWritten"],
]) {
  Object.defineProperty(target, Symbol.for("nodejs.util.promisify.results"), { value: [count, "buffer"] });
}
Object.defineProperty(exists, Symbol.for("nodejs.util.promisify.custom"), {
  value: (path: Path) => new Promise((resolve) => exists(path, resolve)),
});
