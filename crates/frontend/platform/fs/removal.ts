// `rm`: removing a file, or a folder with all that is in it.

import { checkBoolean, checkInt32, checkObject, checkUint32 } from "../internal/checks.ts";
import { refusal, systemError } from "../internal/errors.ts";
import { basename } from "../path/posix.ts";
import { nameIn, type Options, type Path, pathOf } from "./arguments.ts";
import { entriesOf, FOLDER } from "./entries.ts";
import { failedWith, forgiving } from "./failures.ts";
import type { Work } from "./operation.ts";
import { statsOf } from "./stats.ts";

const GONE = ["ENOENT"];

/** The failures that may pass if another process is given time. */
const PASSING = ["EBUSY", "EMFILE", "ENFILE", "ENOTEMPTY", "EPERM"];

/**
 * Nothing inside the folder is touched until the system has said that only the contents stand in the way.
 * So `link/` and `folder/.`, which it would never remove, are not emptied.
 */
function removeFolder(path: string): void {
  try {
    return $Files.rmdir(path);
  } catch (error) {
    if (failedWith(error, ...GONE)) return;
    if (!failedWith(error, "ENOTEMPTY", "EEXIST", "EPERM")) throw error;
  }
  for (const { name, type } of entriesOf(forgiving(GONE, () => $Files.opendir(path)) ?? [])) {
    const inner = path.endsWith("/") ? path + name : `${path}/${name}`;
    if (type === FOLDER) removeFolder(inner);
    else forgiving(GONE, () => $Files.unlink(inner));
  }
  forgiving(GONE, () => $Files.rmdir(path));
}

/** Removes whatever is at a path, if anything is. */
export function removeTree(path: string): void {
  if (!forgiving(GONE, () => statsOf(path, false))?.isDirectory()) return forgiving(GONE, () => $Files.unlink(path));
  // The system calls such a folder "not empty", but could not remove it by this name however empty it were.
  if (basename(path) === "..") throw systemError("EINVAL", "rmdir", nameIn(path) as string);
  removeFolder(path);
}

/** Tries to remove something, and yields how many milliseconds to wait before each further try. */
type Attempts = Generator<number, void>;

function* attemptsAt(path: string, { recursive, force, maxRetries, retryDelay }: Options): Attempts {
  const found = forgiving(force ? GONE : [], () => statsOf(path, false));
  if (found?.isDirectory() && !recursive) {
    const info = { code: "EISDIR", message: "is a directory", path: nameIn(path) as string, syscall: "rm", errno: 21 };
    throw refusal("ERR_FS_EISDIR", "Path is a directory", info);
  }
  for (let retries = 0; ; ) {
    try {
      return removeTree(path);
    } catch (error) {
      if (retries++ === maxRetries || !failedWith(error, ...PASSING)) throw error;
    }
    yield retries * retryDelay;
  }
}

function checkedAttempts(path: Path, given: unknown = {}): Attempts {
  const file = pathOf(path);
  const options = { force: false, recursive: false, retryDelay: 100, maxRetries: 0, ...checkObject(given, "options") };
  checkBoolean(options.recursive, "options.recursive");
  checkInt32(options.retryDelay, "options.retryDelay", 0);
  checkUint32(options.maxRetries, "options.maxRetries");
  checkBoolean(options.force, "options.force");
  return attemptsAt(file, options);
}

export function rmSync(path: Path, options?: Options): void {
  for (const delay of checkedAttempts(path, options)) $Files.sleep(delay);
}

export function rm(path: Path, options?: Options): Work<Promise<void>> {
  const attempts = checkedAttempts(path, options);
  return async () => {
    try {
      for (const delay of attempts) await new Promise((resolve) => setTimeout(resolve, delay));
    } catch (error) {
      // On Node this form leaves `link/` alone, and does not call that a failure.
      if (!failedWith(error, "ENOTDIR") || (error as { syscall: string }).syscall !== "rmdir") throw error;
    }
  };
}
