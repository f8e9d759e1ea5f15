// `rm`: removing a file, or a folder with all that is in it.

import { checkBoolean, checkInt32, checkObject, checkUint32 } from "../internal/checks.ts";
import { refusal, systemError } from "../internal/errors.ts";
import { basename } from "../path/posix.ts";
import { nameIn, type Options, type Path, pathOf } from "./arguments.ts";
import { entriesOf, FOLDER } from "./entries.ts";
import { failedWith, forgiving } from "./failures.ts";
import { statsOf } from "./stats.ts";
import { now, pause, system, type Work } from "./work.ts";

const GONE = ["ENOENT"];

/** The failures that may pass if another process is given time. */
const PASSING = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

/**
 * Nothing inside the folder is touched until the system has said that only the contents stand in the way.
 * So `link/` and `folder/.`, which it would never remove, are not emptied.
 */
function* removeFolder(path: string): Work {
  try {
    return yield* system($Files.rmdir, path);
  } catch (error) {
    if (failedWith(error, ...GONE)) return;
    if (!failedWith(error, "ENOTEMPTY", "EEXIST", "EPERM")) throw error;
  }
  for (const { name, type } of entriesOf((yield* forgiving(GONE, system($Files.opendir, path))) ?? [])) {
    const inner = path.endsWith("/") ? path + name : `${path}/${name}`;
    yield* type === FOLDER ? removeFolder(inner) : forgiving(GONE, system($Files.unlink, inner));
  }
  yield* forgiving(GONE, system($Files.rmdir, path));
}

/** Removes whatever is at a path, if anything is. */
export function* removeTree(path: string): Work {
  const found = yield* forgiving(GONE, statsOf(path, false));
  if (!found?.isDirectory()) return yield* forgiving(GONE, system($Files.unlink, path));
  // The system calls such a folder "not empty", but could not remove it by this name however empty it were.
  if (basename(path) === "..") throw systemError("EINVAL", "rmdir", nameIn(path) as string);
  yield* removeFolder(path);
}

function* removeWithRetries(path: string, { recursive, force, maxRetries, retryDelay }: Options): Work {
  const found = yield* forgiving(force ? GONE : [], statsOf(path, false));
  if (found?.isDirectory() && !recursive) {
    const info = { code: "EISDIR", message: "is a directory", path: nameIn(path) as string, syscall: "rm", errno: 21 };
    throw refusal("ERR_FS_EISDIR", "Path is a directory", info);
  }
  for (let retries = 0; ; ) {
    try {
      return yield* removeTree(path);
    } catch (error) {
      if (retries++ === maxRetries || !failedWith(error, ...PASSING)) throw error;
    }
    yield* pause(retries * retryDelay);
  }
}

function removal(path: Path, given: unknown = {}): Work {
  const file = pathOf(path);
  const options = { force: false, recursive: false, retryDelay: 100, maxRetries: 0, ...checkObject(given, "options") };
  checkBoolean(options.recursive, "options.recursive");
  checkInt32(options.retryDelay, "options.retryDelay", 0);
  checkUint32(options.maxRetries, "options.maxRetries");
  checkBoolean(options.force, "options.force");
  return removeWithRetries(file, options);
}

export function rmSync(path: Path, options?: Options): void {
  now(removal(path, options));
}

/** On Node the asynchronous forms leave `link/` alone, and do not call that a failure. */
function* sparingLinks(work: Work): Work {
  try {
    yield* work;
  } catch (error) {
    if (!failedWith(error, "ENOTDIR") || (error as { syscall: string }).syscall !== "rmdir") throw error;
  }
}

export const rm = (path: Path, options?: Options): Work => sparingLinks(removal(path, options));
