// The user, and the user's folders and processes.

import { present } from "../buffer/buffer.ts";
import { findEncoding } from "../buffer/encodings.ts";
import { checkInt32, checkInteger } from "../internal/checks.ts";
import { type Coded, refusal } from "../internal/errors.ts";
import { constants } from "./constants.ts";

/** `node:os` words a failure of the system in a way of its own. */
function ask<T>(question: () => T): T {
  try {
    return question();
  } catch (error) {
    const { errno, code, syscall } = error as Coded & { errno: number; syscall?: string };
    if (!syscall) throw error;
    const message = $System.errors().find(([number]) => number === errno)?.[2] ?? "unknown error";
    throw refusal("ERR_SYSTEM_ERROR", "A system error occurred", { errno, code, message, syscall });
  }
}

export const homedir = (): string => process.env.HOME ?? ask($System.user)[1];

export function tmpdir(): string {
  const { TMPDIR, TMP, TEMP } = process.env;
  const folder = TMPDIR || TMP || TEMP || "/tmp";
  return folder.length > 1 && folder.endsWith("/") ? folder.slice(0, -1) : folder;
}

export function userInfo(options?: { encoding?: string }): object {
  const encoding = options?.encoding === "buffer" ? undefined : (findEncoding(options?.encoding) ?? "utf8");
  const [username, homedir, shell] = ask($System.user).map((text) => present($Bytes.encode(text, "utf8"), encoding));
  const [, uid, , gid] = $System.ids();
  return { __proto__: null, uid, gid, username, homedir, shell };
}

export function getPriority(pid: number = 0): number {
  checkInt32(pid, "pid");
  return ask(() => $Machine.priority(pid));
}

/** With one argument, it sets this process's. */
export function setPriority(pid: number, priority?: number): void {
  const { PRIORITY_HIGHEST, PRIORITY_LOW } = constants.priority;
  const target = priority === undefined ? 0 : checkInt32(pid, "pid");
  const level = checkInteger(priority === undefined ? pid : priority, "priority", PRIORITY_HIGHEST, PRIORITY_LOW);
  ask(() => $Machine.setPriority(target, level));
}
