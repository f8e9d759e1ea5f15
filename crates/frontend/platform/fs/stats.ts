// What the system records of a file, and of a file system.

import { exposeMembers } from "../internal/classes.ts";
import { unsupported } from "../internal/errors.ts";
import { constants } from "./constants.ts";
import { giving, system, type Work } from "./work.ts";

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFCHR, S_IFBLK, S_IFIFO, S_IFSOCK } = constants;

const typeOf = (stats: { mode: number | bigint }): number => Number(stats.mode) & S_IFMT;

class StatsBase<Figure extends number | bigint> {
  dev: Figure;
  mode: Figure;
  nlink: Figure;
  uid: Figure;
  gid: Figure;
  rdev: Figure;
  blksize: Figure;
  ino: Figure;
  size: Figure;
  blocks: Figure;
  atimeMs: Figure;
  mtimeMs: Figure;
  ctimeMs: Figure;
  birthtimeMs: Figure;

  /** It takes the fields in the order above. */
  constructor(fields: Figure[]) {
    [this.dev, this.mode, this.nlink, this.uid, this.gid, this.rdev, this.blksize] = fields;
    [this.ino, this.size, this.blocks, this.atimeMs, this.mtimeMs, this.ctimeMs, this.birthtimeMs] = fields.slice(7);
  }

  isDirectory(): boolean {
    return typeOf(this) === S_IFDIR;
  }
  isFile(): boolean {
    return typeOf(this) === S_IFREG;
  }
  isBlockDevice(): boolean {
    return typeOf(this) === S_IFBLK;
  }
  isCharacterDevice(): boolean {
    return typeOf(this) === S_IFCHR;
  }
  isSymbolicLink(): boolean {
    return typeOf(this) === S_IFLNK;
  }
  isFIFO(): boolean {
    return typeOf(this) === S_IFIFO;
  }
  isSocket(): boolean {
    return typeOf(this) === S_IFSOCK;
  }
}
exposeMembers(StatsBase.prototype);

const TIMES = ["atime", "mtime", "ctime", "birthtime"];

// A date is made when it is first read, and is a property of the instance from then on.
for (const name of TIMES) {
  Object.defineProperty(StatsBase.prototype, name, {
    get(this: Record<string, unknown>) {
      const date = new Date(Math.round(Number(this[`${name}Ms`])));
      Reflect.defineProperty(this, name, { value: date, writable: true, enumerable: true, configurable: true });
      return date;
    },
    set(this: object, value: unknown) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
    configurable: true,
    enumerable: true,
  });
  Object.defineProperty(StatsBase.prototype, `${name}Instant`, {
    get() {
      throw unsupported(`stats.${name}Instant, which needs Temporal,`);
    },
    configurable: true,
  });
}

export class Stats extends StatsBase<number> {
  constructor(...fields: number[]) {
    super(fields);
  }
}

/** The system gives this many fields, and then each time as seconds and nanoseconds. */
const PLAIN_FIELDS = 10;

export class BigIntStats extends StatsBase<bigint> {
  atimeNs: bigint;
  mtimeNs: bigint;
  ctimeNs: bigint;
  birthtimeNs: bigint;

  constructor(figures: bigint[]) {
    const times = timesOf(figures, (seconds, nanoseconds) => seconds * 1_000_000_000n + nanoseconds);
    super([...figures.slice(0, PLAIN_FIELDS), ...times.map((time) => time / 1_000_000n)]);
    [this.atimeNs, this.mtimeNs, this.ctimeNs, this.birthtimeNs] = times;
  }
}

function timesOf<Figure>(figures: Figure[], combine: (seconds: Figure, nanoseconds: Figure) => Figure): Figure[] {
  return TIMES.map((_, index) => combine(figures[PLAIN_FIELDS + 2 * index], figures[PLAIN_FIELDS + 2 * index + 1]));
}

/** The overloads of `$Files.stat`, as one signature. */
const stat: (file: string | number, followsLinks: boolean, areBig: any) => any[] = $Files.stat;

function plainStats(figures: number[]): Stats {
  const times = timesOf(figures, (seconds, nanoseconds) => seconds * 1e3 + nanoseconds / 1e6);
  return new Stats(...figures.slice(0, PLAIN_FIELDS), ...times);
}

/** What stands for the status of a file that is not there. */
export function blankStats(isBig: boolean): Stats | BigIntStats {
  const zeros = new Array<number>(PLAIN_FIELDS + 2 * TIMES.length).fill(0);
  return isBig ? new BigIntStats(zeros.map(BigInt)) : plainStats(zeros);
}

export function statsOf(file: string | number, followsLinks: boolean): Work<Stats> {
  return giving(system(stat, file, followsLinks, false), plainStats);
}

export function bigStatsOf(file: string | number, followsLinks: boolean): Work<BigIntStats> {
  return giving(system(stat, file, followsLinks, true), (figures) => new BigIntStats(figures));
}

export class StatFs {
  constructor([type, bsize, frsize, blocks, bfree, bavail, files, ffree]: (number | bigint)[]) {
    Object.assign(this, { type, bsize, frsize, blocks, bfree, bavail, files, ffree });
  }
}
