import { deeplyEqual } from "../util/equality.ts";
import * as kinds from "./util/types.ts";

export { parseArgs } from "../util/arguments.ts";
export { parseEnv } from "../util/environment.ts";
export * from "../util/functions.ts";
export { debuglog as debug } from "../util/functions.ts";
export * from "../util/showing.ts";
export { TextDecoder, TextEncoder } from "../web/encoding.ts";

export const types = { ...kinds };
export const isArray = Array.isArray;
export const _extend = Object.assign;
export const toUSVString = (text: unknown): string => `${text}`.toWellFormed();
export const isDeepStrictEqual = (left: unknown, right: unknown): boolean => deeplyEqual(left, right, "strict");

const rowOf = (errno: number): unknown[] | undefined => $System.errors().find((row) => row[0] === errno);

export const getSystemErrorName = (errno: number): unknown => rowOf(errno)?.[1] ?? `Unknown system error ${errno}`;
export const getSystemErrorMessage = (errno: number): unknown => rowOf(errno)?.[2] ?? `Unknown system error ${errno}`;
export const getSystemErrorMap = (): unknown => new Map($System.errors().map(([errno, ...rest]) => [errno, rest]));
