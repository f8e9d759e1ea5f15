import { checkNumber, checkOneOf } from "../internal/checks.ts";
import { outOfRange } from "../internal/errors.ts";
import { signals } from "../internal/signals.ts";
import { deeplyEqual } from "../util/equality.ts";

export { parseArgs } from "../util/arguments.ts";
export { getCallSites } from "../util/call_sites.ts";
export { diff } from "../util/difference.ts";
export { parseEnv } from "../util/environment.ts";
export * from "../util/functions.ts";
export { debuglog as debug } from "../util/functions.ts";
export * from "../util/mime.ts";
export * from "../util/pacing.ts";
export * from "../util/promises.ts";
export * from "../util/showing.ts";
export { stripVTControlCharacters, styleText } from "../util/styles.ts";
export { TextDecoder, TextEncoder } from "../web/encoding.ts";
export { default as types } from "./util/types.ts";

export const isArray = Array.isArray;
export const toUSVString = (text: unknown): string => `${text}`.toWellFormed();

export function _extend(target: object, source: unknown): object {
  return typeof source === "object" ? Object.assign(target, source) : target;
}

export function isDeepStrictEqual(left: unknown, right: unknown, skipPrototype?: boolean): boolean {
  return deeplyEqual(left, right, skipPrototype ? "structural" : "strict");
}

export const isPartialDeepStrictEqual = (left: unknown, right: unknown): boolean => deeplyEqual(left, right, "partial");

export function convertProcessSignalToExitCode(name: unknown): number {
  return 128 + signals[checkOneOf(name, "signalCode", Object.keys(signals))];
}

/** The code and the message of an error's number. */
function wordsFor(errno: number): string[] {
  if (checkNumber(errno, "err") >= 0 || !Number.isSafeInteger(errno))
    throw outOfRange("err", "a negative integer", errno);
  const unknown = `Unknown system error ${errno}`;
  return getSystemErrorMap().get(errno) ?? [unknown, unknown];
}

export const getSystemErrorName = (errno: number): string => wordsFor(errno)[0];
export const getSystemErrorMessage = (errno: number): string => wordsFor(errno)[1];

export function getSystemErrorMap(): Map<number, string[]> {
  return new Map($System.errors().map(([errno, ...words]) => [errno, words]));
}
