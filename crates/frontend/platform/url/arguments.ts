// The arguments of the functions for URLs.

import { coded } from "../internal/errors.ts";

export const scalars = (value: unknown): string => `${value}`.toWellFormed();

/** `count` is how many arguments have been given. */
export function requireArguments(count: number, first: string, second?: string): void {
  if (count >= (second ? 2 : 1)) return;
  const subject = second ? `"${first}" and "${second}" arguments` : `"${first}" argument`;
  throw coded(TypeError, "ERR_MISSING_ARGS", `The ${subject} must be specified`);
}

export function invalidUrl(input: string, base?: string): Error {
  return Object.assign(
    new TypeError("Invalid URL"),
    { code: "ERR_INVALID_URL", input },
    base !== undefined && { base },
  );
}
