// The checks of arguments that Node's modules share. Each gives its value back, or throws the error that Node throws.

import { outOfRange, wrongType, wrongValue } from "./errors.ts";

export function checkString(value: unknown, name: string): string {
  if (typeof value !== "string") throw wrongType(name, "of type string", value);
  return value;
}

export function checkBoolean(value: unknown, name: string): boolean {
  if (typeof value !== "boolean") throw wrongType(name, "of type boolean", value);
  return value;
}

export function checkFunction(value: unknown, name: string): Callback {
  if (typeof value !== "function") throw wrongType(name, "of type function", value);
  return value as Callback;
}

/** An object that is neither an array nor a function, as a bag of options must be. */
export function checkObject(value: unknown, name: string): Record<string, any> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw wrongType(name, "of type object", value);
  }
  return value;
}

export function checkArray(value: unknown, name: string): unknown[] {
  if (!Array.isArray(value)) throw wrongType(name, "an instance of Array", value);
  return value;
}

/** Any number if there are no bounds, and else one within them, which NaN never is. */
export function checkNumber(value: unknown, name: string, least?: number, most?: number): number {
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if ((least === undefined || value >= least) && (most === undefined || value <= most)) return value;
  const bounds = [least !== undefined && `>= ${least}`, most !== undefined && `<= ${most}`];
  throw outOfRange(name, bounds.filter(Boolean).join(" && "), value);
}

export function checkInteger(value: unknown, name: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== "number") throw wrongType(name, "of type number", value);
  if (!Number.isInteger(value)) throw outOfRange(name, "an integer", value);
  return checkNumber(value, name, least, most);
}

export function checkInt32(value: unknown, name: string, least = -(2 ** 31)): number {
  return checkInteger(value, name, least, 2 ** 31 - 1);
}

export function checkUint32(value: unknown, name: string): number {
  return checkInteger(value, name, 0, 2 ** 32 - 1);
}

/** A file's permissions, as a number or as octal digits. */
export function checkMode(value: unknown, name: string): number {
  if (typeof value !== "string") return checkUint32(value, name);
  if (!/^[0-7]+$/.test(value)) throw wrongValue(name, value, "must be a 32-bit unsigned integer or an octal string");
  return checkUint32(parseInt(value, 8), name);
}

export function checkOneOf<Choice>(value: unknown, name: string, choices: Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  const listed = choices.map((choice) => (typeof choice === "string" ? `'${choice}'` : String(choice)));
  throw wrongValue(name, value, `must be one of: ${listed.join(", ")}`);
}

/** An `AbortSignal` or anything like one, or nothing. */
export function checkSignal<Signal>(value: Signal, name: string): Signal {
  if (value !== undefined && (typeof value !== "object" || value === null || !("aborted" in value))) {
    throw wrongType(name, "an instance of AbortSignal", value);
  }
  return value;
}
