// Opening and closing files, and what is done to an open one as a whole.

import { checkInteger, checkMode } from "../internal/checks.ts";
import { descriptorOf, flagsOf, type Path, pathOf } from "./arguments.ts";
import { now, type Steps, system, type Work } from "./work.ts";

export function open(path: Path, flags?: unknown, mode?: unknown): Work<number> {
  const file = pathOf(path);
  const bits = flagsOf(flags);
  const permissions = checkMode(mode ?? 0o666, "mode");
  return system($Files.open, file, bits, permissions);
}

export function close(fd: number): Work {
  return system($Files.close, descriptorOf(fd));
}

class Loan<T> implements Work<T> {
  readonly #opening: Work<number>;
  readonly #use: (descriptor: number) => Work<T>;

  constructor(opening: Work<number>, use: (descriptor: number) => Work<T>) {
    this.#opening = opening;
    this.#use = use;
  }

  *[Symbol.iterator](): Steps<T> {
    const descriptor = yield* this.#opening;
    try {
      return yield* this.#use(descriptor);
    } finally {
      yield* system($Files.close, descriptor);
    }
  }

  directly(): T {
    const descriptor = now(this.#opening);
    try {
      return now(this.#use(descriptor));
    } finally {
      $Files.close(descriptor);
    }
  }
}

/** Opens a file for as long as it is used. */
export function withOpened<T>(opening: Work<number>, use: (descriptor: number) => Work<T>): Work<T> {
  return new Loan(opening, use);
}

const sizeOf = (length: unknown = 0): number => Math.max(checkInteger(length, "len", Number.MIN_SAFE_INTEGER), 0);

export function ftruncate(fd: number, length?: number): Work {
  const size = sizeOf(length);
  const descriptor = descriptorOf(fd);
  return system($Files.ftruncate, descriptor, size);
}

export function truncate(path: Path, length?: number): Work {
  const size = sizeOf(length);
  const opening = open(path, "r+");
  return withOpened(opening, (descriptor) => system($Files.ftruncate, descriptor, size));
}

export function fsync(fd: number): Work {
  const descriptor = descriptorOf(fd);
  return system($Files.fsync, descriptor);
}

export function fdatasync(fd: number): Work {
  const descriptor = descriptorOf(fd);
  return system($Files.fdatasync, descriptor);
}
