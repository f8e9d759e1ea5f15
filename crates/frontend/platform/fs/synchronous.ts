// The file system's synchronous functions.

import * as contents from "./contents.ts";
import * as descriptors from "./descriptors.ts";
import { readdir } from "./entries.ts";
import { opendir } from "./folder.ts";
import { glob } from "./glob.ts";
import * as metadata from "./metadata.ts";
import { synchronous } from "./operation.ts";
import { native, realpath } from "./realpath.ts";
import { mkdtemp, mkstemp } from "./temporary.ts";
import * as tree from "./tree.ts";

export { readFileSync } from "./contents.ts";
export { cpSync } from "./copying.ts";
export { existsSync, lstatSync } from "./metadata.ts";
export { rmSync } from "./removal.ts";
export { mkdtempDisposableSync } from "./temporary.ts";
export { readSync, readvSync, writeSync, writevSync } from "./transfers.ts";

export const appendFileSync = synchronous(contents.appendFile);
export const writeFileSync = synchronous(contents.writeFile);
export const closeSync = synchronous(descriptors.close);
export const fdatasyncSync = synchronous(descriptors.fdatasync);
export const fsyncSync = synchronous(descriptors.fsync);
export const ftruncateSync = synchronous(descriptors.ftruncate);
export const openSync = synchronous(descriptors.open);
export const truncateSync = synchronous(descriptors.truncate);
export const accessSync = synchronous(metadata.access);
export const chmodSync = synchronous(metadata.chmod);
export const chownSync = synchronous(metadata.chown);
export const lchownSync = synchronous(metadata.lchown);
export const lutimesSync = synchronous(metadata.lutimes);
export const statSync = synchronous(metadata.stat);
export const statfsSync = synchronous(metadata.statfs);
export const utimesSync = synchronous(metadata.utimes);
export const fchmodSync = synchronous(metadata.fchmod);
export const fchownSync = synchronous(metadata.fchown);
export const fstatSync = synchronous(metadata.fstat);
export const futimesSync = synchronous(metadata.futimes);
export const copyFileSync = synchronous(tree.copyFile);
export const linkSync = synchronous(tree.link);
export const mkdirSync = synchronous(tree.mkdir);
export const readlinkSync = synchronous(tree.readlink);
export const renameSync = synchronous(tree.rename);
export const rmdirSync = synchronous(tree.rmdir);
export const symlinkSync = synchronous(tree.symlink);
export const unlinkSync = synchronous(tree.unlink);
export const globSync = synchronous(glob);
export const mkdtempSync = synchronous(mkdtemp);
export const mkstempSync = synchronous(mkstemp);
export const opendirSync = synchronous(opendir);
export const readdirSync = synchronous(readdir);
export const realpathSync = Object.assign(synchronous(realpath), { native: synchronous(native) });

/** Linux has no permissions on links, and Node has no function here. */
export const lchmodSync = undefined;
