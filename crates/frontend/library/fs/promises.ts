// The file system's functions that give promises.

import { bytesOf, joinBytes } from "../buffer/encodings.ts";
import { abortError } from "../internal/errors.ts";
import { type Options, optionsOf, type Path } from "./arguments.ts";
import * as contents from "./contents.ts";
import { opendirSync } from "./folder.ts";
import { globSync } from "./glob.ts";
import { withPromise } from "./later.ts";
import * as metadata from "./metadata.ts";
import * as tree from "./tree.ts";

export { constants } from "./constants.ts";

export const truncate = withPromise(contents.truncateSync);
export const access = withPromise(metadata.accessSync);
export const chmod = withPromise(metadata.chmodSync);
export const chown = withPromise(metadata.chownSync);
export const lchown = withPromise(metadata.lchownSync);
export const lstat = withPromise(metadata.lstatSync);
export const lutimes = withPromise(metadata.lutimesSync);
export const stat = withPromise(metadata.statSync);
export const utimes = withPromise(metadata.utimesSync);
export const copyFile = withPromise(tree.copyFileSync);
export const cp = withPromise(tree.cpSync);
export const link = withPromise(tree.linkSync);
export const mkdir = withPromise(tree.mkdirSync);
export const mkdtemp = withPromise(tree.mkdtempSync);
export const readdir = withPromise(tree.readdirSync);
export const readlink = withPromise(tree.readlinkSync);
export const realpath = withPromise(tree.realpathSync);
export const rename = withPromise(tree.renameSync);
export const rm = withPromise(tree.rmSync);
export const rmdir = withPromise(tree.rmdirSync);
export const symlink = withPromise(tree.symlinkSync);
export const unlink = withPromise(tree.unlinkSync);
export const opendir = withPromise(opendirSync);

export async function* glob(patterns: string | string[], options?: Options): AsyncGenerator<unknown> {
  yield* await withPromise(globSync)(patterns, options);
}

type File = Path | { fd: number };

function fileOf(file: File, options: unknown): Path | number {
  const { signal } = optionsOf(options);
  if (signal?.aborted) throw abortError(signal);
  return typeof file === "object" && file !== null && "fd" in file ? file.fd : file;
}

export const readFile = withPromise((file: File, options?: unknown) =>
  contents.readFileSync(fileOf(file, options), options),
);

export async function writeFile(file: File, data: any, options?: unknown): Promise<void> {
  if (
    typeof data === "object" &&
    !ArrayBuffer.isView(data) &&
    (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator])
  ) {
    const parts = [];
    for await (const part of data) parts.push(bytesOf(part, optionsOf(options).encoding, "data"));
    data = new Uint8Array(joinBytes(parts));
  }
  return withPromise(contents.writeFileSync)(fileOf(file, options), data, options);
}

export function appendFile(file: File, data: unknown, options?: unknown): Promise<void> {
  return writeFile(file, data, { flag: "a", ...optionsOf(options) });
}
