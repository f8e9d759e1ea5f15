// Telling apart the ways in which a call of the system fails.

import type { Coded } from "../internal/errors.ts";
import { giving, type Work } from "./work.ts";

export const failedWith = (error: unknown, ...codes: string[]): boolean => codes.includes((error as Coded).code);

function unlessFailing<T>(work: Work<T>, isForgiven: (error: unknown) => boolean): Work<T | undefined> {
  const recover = (error: unknown): undefined => {
    if (!isForgiven(error)) throw error;
  };
  return giving<T, T | undefined>(work, (result) => result, recover);
}

/** Gives nothing if the work fails with one of these codes. */
export function forgiving<T>(codes: string[], work: Work<T>): Work<T | undefined> {
  return codes.length === 0 ? work : unlessFailing(work, (error) => failedWith(error, ...codes));
}

/** Gives nothing if the system refuses the work for any reason. */
export function ifPossible<T>(work: Work<T>): Work<T | undefined> {
  return unlessFailing(work, (error) => Boolean((error as Coded).syscall));
}
