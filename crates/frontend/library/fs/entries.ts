// What is known of a file: its `Stats`, or its entry in a folder.

import { constants } from "./constants.ts";

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFCHR, S_IFBLK, S_IFIFO, S_IFSOCK } = constants;

class Typed {
  readonly #type: number;

  constructor(mode: number) {
    this.#type = mode & S_IFMT;
  }

  isFile(): boolean {
    return this.#type === S_IFREG;
  }
  isDirectory(): boolean {
    return this.#type === S_IFDIR;
  }
  isSymbolicLink(): boolean {
    return this.#type === S_IFLNK;
  }
  isCharacterDevice(): boolean {
    return this.#type === S_IFCHR;
  }
  isBlockDevice(): boolean {
    return this.#type === S_IFBLK;
  }
  isFIFO(): boolean {
    return this.#type === S_IFIFO;
  }
  isSocket(): boolean {
    return this.#type === S_IFSOCK;
  }
}

export class Dirent extends Typed {
  name: string;
  parentPath: string;

  constructor(name: string, mode: number, parentPath: string) {
    super(mode);
    this.name = name;
    this.parentPath = parentPath;
  }
}

const FIELDS = ["dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks"];
const TIMES = ["atime", "mtime", "ctime", "birthtime"];

export class Stats extends Typed {
  [field: string]: any;

  constructor(numbers: number[], areBig = false) {
    super(numbers[1]);
    for (let at = 0; at < FIELDS.length; at++) this[FIELDS[at]] = areBig ? BigInt(numbers[at]) : numbers[at];
    TIMES.forEach((name, at) => {
      const [seconds, nanoseconds] = numbers.slice(FIELDS.length + 2 * at);
      if (areBig) this[`${name}Ns`] = BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
      this[`${name}Ms`] = areBig ? this[`${name}Ns`] / 1_000_000n : seconds * 1e3 + nanoseconds / 1e6;
    });
  }
}

for (const name of TIMES) {
  Object.defineProperty(Stats.prototype, name, {
    get(this: Stats) {
      return new Date(Math.round(Number(this[`${name}Ms`])));
    },
    set(this: Stats, value: Date) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true });
    },
    configurable: true,
    enumerable: true,
  });
}
