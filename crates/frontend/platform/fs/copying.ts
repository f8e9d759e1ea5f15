// `cp`: copying a file, a link, or a folder with all that is in it.

import { checkBoolean, checkFunction, checkInteger, checkObject } from "../internal/checks.ts";
import { coded, refusal } from "../internal/errors.ts";
import { basename, dirname, isAbsolute, join, resolve } from "../path/posix.ts";
import { nameIn, type Options, type Path, pathOf } from "./arguments.ts";
import { entriesOf, leadsToFolder } from "./entries.ts";
import { forgiving, ifPossible } from "./failures.ts";
import { type BigIntStats, bigStatsOf } from "./stats.ts";
import { makeFolders } from "./tree.ts";
import { awaiting, now, system, type Work } from "./work.ts";

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

type Settings = typeof SWITCHES & { mode: number; filter?: Callback };

function settingsOf(given: unknown = {}): Settings {
  const settings = { ...SWITCHES, ...checkObject(given, "options") } as Settings;
  for (const name of Object.keys(SWITCHES)) checkBoolean(settings[name as keyof Settings], `options.${name}`);
  settings.mode = checkInteger(settings.mode ?? 0, "mode", 0, 7);
  if (settings.dereference && settings.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw coded(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
  if (settings.filter !== undefined) checkFunction(settings.filter, "options.filter");
  return settings;
}

/** Each reason to refuse a copy, with its heading and the system's error that is nearest to it. */
const REFUSALS = {
  ERR_FS_CP_EINVAL: ["Invalid src or dest", "EINVAL", 22],
  ERR_FS_CP_EEXIST: ["Target already exists", "EEXIST", 17],
  ERR_FS_CP_DIR_TO_NON_DIR: ["Cannot overwrite non-directory with directory", "EISDIR", 21],
  ERR_FS_CP_NON_DIR_TO_DIR: ["Cannot overwrite directory with non-directory", "ENOTDIR", 20],
  ERR_FS_CP_FIFO_PIPE: ["Cannot copy a FIFO pipe", "EINVAL", 22],
  ERR_FS_CP_SOCKET: ["Cannot copy a socket file", "EINVAL", 22],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ["Cannot overwrite symlink in subdirectory of self", "EINVAL", 22],
  ERR_FS_EISDIR: ["Path is a directory", "EISDIR", 21],
} as const;

const areSame = (one?: BigIntStats, other?: BigIntStats): boolean =>
  one !== undefined && one.ino === other?.ino && one.dev === other.dev;

const isWithin = (inner: string, outer: string): boolean => outer === "/" || `${inner}/`.startsWith(`${outer}/`);

/** The path without links that a file has, or would have once it and the folders above it were made. */
function* realPlace(path: string): Work<string> {
  const parent = dirname(path);
  const real = yield* ifPossible(system($Files.realpath, path));
  return real ?? (parent === path ? path : join(yield* realPlace(parent), basename(path)));
}

function* leadToSame(one: string, other: string): Work<boolean> {
  return areSame(yield* ifPossible(bigStatsOf(one, true)), yield* ifPossible(bigStatsOf(other, true)));
}

class Copy {
  readonly #settings: Settings;
  readonly #isSynchronous: boolean;

  constructor(options: unknown, isSynchronous: boolean) {
    this.#settings = settingsOf(options);
    this.#isSynchronous = isSynchronous;
  }

  *steps(from: string, to: string, isNested = false): Work {
    const { filter, dereference } = this.#settings;
    if (filter && !(yield* this.#passes(filter, from, to))) return;
    const source = yield* bigStatsOf(from, dereference);
    // Inside a folder, Node's `cpSync` with no filter passes over special files, and writes through links.
    const isLenient = isNested && this.#isSynchronous && !filter && !source.isSymbolicLink();
    if (isLenient && !source.isDirectory() && !source.isFile()) return;
    const target = yield* forgiving(["ENOENT"], bigStatsOf(to, dereference || isLenient));
    yield* this.#check(from, source, to, target, isNested);
    if (!isNested) yield* makeFolders(dirname(to), 0o777);
    if (source.isDirectory()) yield* this.#copyFolder(from, source, to, target);
    else if (source.isSymbolicLink()) yield* this.#copyLink(from, to, target);
    else if (!target || this.#mayReplace(to))
      yield* this.#copyFile(from, source, to, target !== undefined && !isLenient);
  }

  *#passes(filter: Callback, from: string, to: string): Work<unknown> {
    if (!this.#isSynchronous) {
      // The filter is not called before `cp` has returned.
      return yield* awaiting(Promise.resolve().then(() => filter(nameIn(from), nameIn(to))));
    }
    const answer = filter(nameIn(from), nameIn(to));
    if (!(answer instanceof Promise)) return answer;
    const message = 'Expected boolean to be returned from the "filter" function but got an instance of Promise.';
    throw coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
  }

  *#check(from: string, source: BigIntStats, to: string, target: BigIntStats | undefined, isNested: boolean): Work {
    if (areSame(source, target) || (this.#isSynchronous && !isNested && (yield* leadToSame(from, to)))) {
      this.#refuse("ERR_FS_CP_EINVAL", "src and dest cannot be the same", to);
    }
    if (source.isFIFO()) this.#refuse("ERR_FS_CP_FIFO_PIPE", `cannot copy a FIFO pipe: ${to}`, to);
    if (source.isSocket()) this.#refuse("ERR_FS_CP_SOCKET", `cannot copy a socket file: ${to}`, to);
    if (!source.isDirectory()) {
      if (!target?.isDirectory()) return;
      this.#refuse("ERR_FS_CP_NON_DIR_TO_DIR", `cannot overwrite directory ${to} with non-directory ${from}`, to);
    }
    if (target && !target.isDirectory()) {
      this.#refuse("ERR_FS_CP_DIR_TO_NON_DIR", `cannot overwrite non-directory ${to} with directory ${from}`, to);
    }
    const folder = this.#isSynchronous && !from.endsWith("/") ? `${from}/` : from;
    if (isWithin(yield* realPlace(to), yield* system($Files.realpath, from))) {
      this.#refuse("ERR_FS_CP_EINVAL", `cannot copy ${folder} to a subdirectory of self ${to}`, to);
    }
    if (this.#settings.recursive) return;
    const briefly = `Recursive option not enabled, cannot copy a directory: ${folder}`;
    this.#refuse("ERR_FS_EISDIR", this.#isSynchronous ? briefly : `${from} is a directory (not copied)`, from);
  }

  #mayReplace(path: string): boolean {
    const { force, errorOnExist } = this.#settings;
    if (!force && errorOnExist) this.#refuse("ERR_FS_CP_EEXIST", `${path} already exists`, path);
    return force;
  }

  /** A folder that exists keeps its permissions. A new one is private until it is full, and then gets the source's. */
  *#copyFolder(from: string, source: BigIntStats, to: string, target: BigIntStats | undefined): Work {
    if (target) this.#mayReplace(to);
    const entries = entriesOf(yield* system($Files.opendir, from));
    if (!target) yield* system($Files.mkdir, to, 0o700);
    try {
      for (const { name } of entries) yield* this.steps(join(from, name), join(to, name), true);
    } finally {
      if (!target) yield* system($Files.chmod, to, Number(source.mode));
    }
    if (!target) yield* this.#copyTimes(source, to);
  }

  *#copyFile(from: string, source: BigIntStats, to: string, removesFirst: boolean): Work {
    if (removesFirst) yield* system($Files.unlink, to);
    yield* system($Files.copyfile, from, to, this.#settings.mode);
    // Writing to a file clears its set-user and set-group bits.
    if (source.mode & 0o6000n) yield* system($Files.chmod, to, Number(source.mode));
    yield* this.#copyTimes(source, to);
  }

  *#copyTimes({ atimeNs, mtimeNs }: BigIntStats, to: string): Work {
    if (this.#settings.preserveTimestamps)
      yield* system($Files.utime, to, Number(atimeNs) / 1e9, Number(mtimeNs) / 1e9, true);
  }

  /** A link replaces only another link. Where anything else is in the way, making it fails. */
  *#copyLink(from: string, to: string, target: BigIntStats | undefined): Work {
    const text = yield* system($Files.readlink, from);
    const destination = isAbsolute(text) || this.#settings.verbatimSymlinks ? text : resolve(dirname(from), text);
    if (target?.isSymbolicLink()) {
      const replaced = resolve(dirname(to), yield* system($Files.readlink, to));
      // `cpSync` lets a link be copied again over an earlier copy of it, unless it is absolute.
      const isRepeat = this.#isSynchronous && destination !== text && destination === replaced;
      if ((yield* leadsToFolder(from)) && !isRepeat) this.#checkApart(resolve(destination), replaced, to);
      yield* system($Files.unlink, to);
    }
    yield* system($Files.symlink, destination, to);
  }

  /** Refuses to replace a link to one folder with a link to another, if either is within the other. */
  #checkApart(folder: string, replaced: string, link: string): void {
    if (isWithin(replaced, folder)) {
      this.#refuse("ERR_FS_CP_EINVAL", `cannot copy ${folder} to a subdirectory of self ${replaced}`, link);
    }
    if (isWithin(folder, replaced)) {
      this.#refuse("ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY", `cannot overwrite ${replaced} with ${folder}`, link);
    }
  }

  /** `cpSync` words most refusals more briefly. */
  #refuse(reason: keyof typeof REFUSALS, text: string, path: string): never {
    const [heading, code, errno] = REFUSALS[reason];
    const message = text.toWellFormed();
    if (this.#isSynchronous && code !== "EEXIST") throw coded(Error, reason, message.replace(/^cannot/, "Cannot"));
    throw refusal(reason, heading, { message, path: path.toWellFormed(), syscall: "cp", errno, code });
  }
}

export function cpSync(src: Path, dest: Path, options?: Options): void {
  now(new Copy(options, true).steps(pathOf(src, "src"), pathOf(dest, "dest")));
}

export function cp(src: Path, dest: Path, options?: Options): Work {
  return new Copy(options, false).steps(pathOf(src, "src"), pathOf(dest, "dest"));
}
