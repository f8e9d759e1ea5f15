// The checks that the web's streams make of their arguments, and their errors.

import { checkFunction } from "../internal/checks.ts";
import { type Coded, coded, wrongType, wrongValue } from "../internal/errors.ts";

export type Size = (chunk: any) => number;

export interface Strategy {
  highWaterMark?: number;
  size?: Size;
}

export const invalidState = (reason: string): Coded =>
  coded(TypeError, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

export const illegalConstructor = (): Coded => coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");

export const wrongRange = (name: string, value: unknown): Coded =>
  coded(RangeError, "ERR_INVALID_ARG_VALUE", wrongValue(name, value).message);

/** Any object at all, even an array or a function. */
export function checkDictionary(value: unknown, name: string): Record<string, any> {
  if (Object(value) !== value) throw wrongType(name, "of type object", value);
  return value as object;
}

export const checkOptions = (value: unknown, name: string): Record<string, any> => checkDictionary(value ?? {}, name);

/** A method of a source, a sink or a transformer, bound to that. One that is left out does nothing. */
export function methodOf(owner: Record<string, any>, ownerName: string, name: string): Callback {
  const method = owner[name];
  return method === undefined ? ignore : checkFunction(method, `${ownerName}.${name}`).bind(owner);
}

export function ignore(): void {}

export const countOne: Size = () => 1;

export function checkStrategy(given: unknown, name: string): Strategy {
  const { highWaterMark, size } = checkOptions(given, name);
  if (size !== undefined) checkFunction(size, "strategy.size");
  return { highWaterMark, size };
}

export function highWaterMarkOf(strategy: Strategy, usual: number): number {
  const given = strategy.highWaterMark;
  if (given === undefined) return usual;
  const mark = +given;
  if (!(mark >= 0)) throw wrongRange("strategy.highWaterMark", mark);
  return mark;
}

export function checkSize(given: number): number {
  const size = +given;
  if (!(size >= 0 && size < Infinity)) throw wrongRange("size", size);
  return size;
}

/** The promise that some work gives, or one that is rejected with what it throws. It takes no longer to settle. */
export function rejecting<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return work();
  } catch (error) {
    return Promise.reject(error);
  }
}
