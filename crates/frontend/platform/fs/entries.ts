// The entries of folders.

import { checkBoolean } from "../internal/checks.ts";
import { join } from "../path/posix.ts";
import { nameIn, nameLike, optionsOf, type Path, pathOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { ifPossible } from "./failures.ts";
import { statsOf } from "./stats.ts";
import { system, type Work } from "./work.ts";

/** What this module itself knows of an entry. Its type is one of the `UV_DIRENT` constants. */
export interface Entry {
  name: string;
  type: number;
}

export const { UV_DIRENT_DIR: FOLDER, UV_DIRENT_LINK: LINK } = constants;

export function entriesOf(listing: (string | number)[]): Entry[] {
  const entries = [];
  for (let at = 0; at < listing.length; at += 2) {
    entries.push({ name: listing[at] as string, type: listing[at + 1] as number });
  }
  return entries;
}

export function typeOfMode(mode: number): number {
  const types: Record<number, number> = {
    [constants.S_IFREG]: constants.UV_DIRENT_FILE,
    [constants.S_IFDIR]: FOLDER,
    [constants.S_IFLNK]: LINK,
    [constants.S_IFIFO]: constants.UV_DIRENT_FIFO,
    [constants.S_IFSOCK]: constants.UV_DIRENT_SOCKET,
    [constants.S_IFCHR]: constants.UV_DIRENT_CHAR,
    [constants.S_IFBLK]: constants.UV_DIRENT_BLOCK,
  };
  return types[mode & constants.S_IFMT];
}

export function* leadsToFolder(path: string): Work<boolean> {
  return (yield* ifPossible(statsOf(path, true)))?.isDirectory() ?? false;
}

const TYPE = Symbol("type");

export class Dirent {
  name: string | Uint8Array;
  parentPath: string | Uint8Array;
  [TYPE]: number;

  constructor(name: string | Uint8Array, type: number, parentPath: string | Uint8Array) {
    this.name = name;
    this.parentPath = parentPath;
    this[TYPE] = type;
  }

  isDirectory(): boolean {
    return this[TYPE] === FOLDER;
  }
  isFile(): boolean {
    return this[TYPE] === constants.UV_DIRENT_FILE;
  }
  isBlockDevice(): boolean {
    return this[TYPE] === constants.UV_DIRENT_BLOCK;
  }
  isCharacterDevice(): boolean {
    return this[TYPE] === constants.UV_DIRENT_CHAR;
  }
  isSymbolicLink(): boolean {
    return this[TYPE] === LINK;
  }
  isFIFO(): boolean {
    return this[TYPE] === constants.UV_DIRENT_FIFO;
  }
  isSocket(): boolean {
    return this[TYPE] === constants.UV_DIRENT_SOCKET;
  }
}

/** A recursive listing goes level by level, and into the folders that links lead to. */
export function readdir(path: Path, options?: unknown): Work<unknown[]> {
  const { encoding, withFileTypes, recursive } = optionsOf(options);
  const root = pathOf(path);
  const isRecursive = checkBoolean(recursive ?? false, "options.recursive");
  function* list(): Work<unknown[]> {
    const found = [];
    const folders = [{ folder: root, prefix: "" }];
    for (const { folder, prefix } of folders) {
      const parentPath = nameLike(folder, path);
      for (const { name, type } of entriesOf(yield* system($Files.scandir, folder))) {
        if (withFileTypes) found.push(new Dirent(nameIn(name, encoding), type, parentPath));
        else found.push(nameIn(prefix + name, encoding));
        if (isRecursive && (type === FOLDER || (type === LINK && (yield* leadsToFolder(join(folder, name)))))) {
          folders.push({ folder: join(folder, name), prefix: `${prefix}${name}/` });
        }
      }
    }
    return found;
  }
  return list();
}
