// Opening and closing files, and what is done to an open one as a whole.

import { checkInteger, checkMode } from "../internal/checks.ts";
import { descriptorOf, flagsOf, type Path, pathOf } from "./arguments.ts";
import type { Work } from "./operation.ts";
import { forgetReaders } from "./readers.ts";

export function open(path: Path, flags?: unknown, mode?: unknown): Work<number> {
  const file = pathOf(path);
  const bits = flagsOf(flags);
  const permissions = checkMode(mode ?? 0o666, "mode");
  return () => $Files.open(file, bits, permissions);
}

export function close(fd: number): Work {
  const descriptor = descriptorOf(fd);
  return () => {
    forgetReaders(descriptor);
    $Files.close(descriptor);
  };
}

/** Opens a file for as long as it is used. */
export function withOpened<T>(opening: Work<number>, use: (descriptor: number) => T): T {
  const descriptor = opening();
  try {
    return use(descriptor);
  } finally {
    $Files.close(descriptor);
  }
}

const sizeOf = (length: unknown = 0): number => Math.max(checkInteger(length, "len", Number.MIN_SAFE_INTEGER), 0);

export function ftruncate(fd: number, length?: number): Work {
  const size = sizeOf(length);
  const descriptor = descriptorOf(fd);
  return () => $Files.ftruncate(descriptor, size);
}

export function truncate(path: Path, length?: number): Work {
  const size = sizeOf(length);
  const opening = open(path, "r+");
  return () => withOpened(opening, (descriptor) => $Files.ftruncate(descriptor, size));
}

export function fsync(fd: number): Work {
  const descriptor = descriptorOf(fd);
  return () => $Files.fsync(descriptor);
}

export function fdatasync(fd: number): Work {
  const descriptor = descriptorOf(fd);
  return () => $Files.fdatasync(descriptor);
}
