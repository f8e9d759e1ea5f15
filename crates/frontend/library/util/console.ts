// A console that writes to streams of the program's choice.

import type { Output } from "../readline/cursor.ts";

export function Console(first: Output | { stdout: Output; stderr?: Output }, second?: Output): object {
  const { stdout, stderr = stdout } = "write" in first ? { stdout: first, stderr: second } : first;
  return $Library.console((text, isError) => (isError ? stderr : stdout).write(text));
}

Object.assign(console, { Console });
