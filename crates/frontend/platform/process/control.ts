// The calls that change this process, or signal another. Each checks all its arguments before it acts.

import { checkArray, checkMode, checkObject, checkString } from "../internal/checks.ts";
import { type Coded, wrongType, wrongValue } from "../internal/errors.ts";
import { signals, unknownSignal } from "../internal/signals.ts";

const isInt32 = (value: unknown): value is number => typeof value === "number" && (value | 0) === value;
const isCString = (value: unknown): value is string => typeof value === "string" && !value.includes("\0");

export function chdir(folder: string): void {
  $System.chdir(checkString(folder, "directory"));
}

export function umask(mask?: number | string): number {
  if (mask !== undefined) return $System.umask(checkMode(mask, "mask") & 0o777);
  // The system tells the mask only in exchange for another. The strictest is the safe one to have meanwhile.
  const current = $System.umask(0o777);
  $System.umask(current);
  return current;
}

/** A process may be named by the digits of its number too. */
export function kill(pid: unknown, signal?: string | number): boolean {
  const target = pid === null ? NaN : Number(pid);
  if (!isInt32(target)) throw wrongType("pid", "of type number", pid);
  const number = isInt32(signal) ? signal : signals[signal || "SIGTERM"];
  if (number === undefined) throw unknownSignal(signal);
  try {
    $System.kill(target, number);
  } catch (error) {
    const { syscall, code } = error as Coded;
    throw syscall ? Object.assign(error as Coded, { message: `kill ${code}` }) : error;
  }
  return true;
}

export function abort(): never {
  return $System.abort();
}

export function execve(file: string, given: unknown = [], env: unknown = process.env): never {
  checkString(file, "execPath");
  const argv = Array.from(checkArray(given, "args"), (word, at) => {
    if (!isCString(word)) throw wrongValue(`args[${at}]`, word, "must be a string without null bytes");
    return word;
  });
  const variables = Object.entries(checkObject(env, "env"));
  if (!variables.flat().every(isCString)) {
    throw wrongValue("env", env, "must be an object with string keys and values without null bytes");
  }
  // The file is a path, and is never searched for.
  const path = file.includes("/") ? file : `./${file}`;
  return $System.execve({ file: path, argv, environment: variables.map((pair) => pair.join("=")) });
}
