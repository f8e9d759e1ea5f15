// `process.emitWarning`.

import { checkString } from "./checks.ts";
import { wrongType } from "./errors.ts";

interface WarningOptions {
  type?: string;
  code?: string;
  detail?: unknown;
  /** The warning's stack starts at the caller of this. */
  ctor?: unknown;
}

/** The options, which may also be given one by one with the function last. */
function optionsOf(given: unknown[]): WarningOptions {
  const [first] = given;
  if (typeof first === "object" && first !== null && !Array.isArray(first)) {
    const { type, code, detail, ctor } = first as WarningOptions;
    return { type: type || undefined, code, detail, ctor };
  }
  const end = given.findIndex((value) => typeof value === "function");
  const [type, code] = (end < 0 ? given : given.slice(0, end)) as string[];
  return { type, code, ctor: given[end] };
}

function warningOf(warning: unknown, { type, code, detail, ctor }: WarningOptions): Error {
  if (type !== undefined) checkString(type, "type");
  if (code !== undefined) checkString(code, "code");
  if (warning instanceof Error) return warning;
  if (typeof warning !== "string") throw wrongType("warning", "of type string or an instance of Error", warning);
  const error = Object.assign(new Error(warning), { name: type || "Warning" });
  if (code !== undefined) Object.assign(error, { code });
  if (typeof detail === "string") Object.assign(error, { detail });
  if (ctor) Error.captureStackTrace(error, ctor);
  return error;
}

/** What `process.emitWarning` is at first. */
export function raiseWarning(given: unknown, ...options: unknown[]): void {
  const warning = warningOf(given, optionsOf(options));
  const isDeprecation = warning.name === "DeprecationWarning";
  if (isDeprecation && process.noDeprecation) return;
  if (!isDeprecation || !process.throwDeprecation) return $Platform.announceWarning(warning);
  process.nextTick(() => {
    throw warning;
  });
}

/** Warns by way of `process.emitWarning` if there is one, since programs replace that to filter warnings. */
export function emitWarning(warning: string | Error, type?: string | WarningOptions, code?: string): void {
  (process.emitWarning ?? raiseWarning).call(process, warning, type, code);
}
