// Telling apart the ways in which a call of the system fails.

import type { Coded } from "../internal/errors.ts";
import type { Work } from "./work.ts";

export const failedWith = (error: unknown, ...codes: string[]): boolean => codes.includes((error as Coded).code);

/** Gives nothing if the work fails with one of these codes. */
export function* forgiving<T>(codes: string[], work: Work<T>): Work<T | undefined> {
  try {
    return yield* work;
  } catch (error) {
    if (failedWith(error, ...codes)) return undefined;
    throw error;
  }
}

/** Gives nothing if the system refuses the work for any reason. */
export function* ifPossible<T>(work: Work<T>): Work<T | undefined> {
  try {
    return yield* work;
  } catch (error) {
    if ((error as Coded).syscall) return undefined;
    throw error;
  }
}
