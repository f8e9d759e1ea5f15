// What the name and the value of a field may be. These checks keep a program from splitting a message by accident.

import { checkBoolean, checkObject, checkOneOf } from "../internal/checks.ts";
import { coded, wrongValue } from "../internal/errors.ts";
import { invalidCharacter, invalidToken } from "./errors.ts";

/** How much is let through that the standard forbids. */
export const STRICT = 0;
/** Values may have control characters. */
export const RELAXED = 1;
/** The parser also takes odd line ends and ambiguous lengths. */
export const INSECURE = 2;

const VALIDATIONS = ["strict", "relaxed", "insecure"];

export interface ValidationOptions {
  insecureHTTPParser?: boolean;
  httpValidation?: string;
}

export function checkValidation({ insecureHTTPParser, httpValidation }: ValidationOptions): void {
  if (insecureHTTPParser !== undefined) checkBoolean(insecureHTTPParser, "options.insecureHTTPParser");
  if (httpValidation === undefined) return;
  checkOneOf(httpValidation, "options.httpValidation", VALIDATIONS);
  if (insecureHTTPParser === undefined) return;
  throw wrongValue("options.httpValidation", httpValidation, "cannot be used together with options.insecureHTTPParser");
}

export function leniencyOf({ insecureHTTPParser, httpValidation }: ValidationOptions): number {
  if (insecureHTTPParser || httpValidation === "insecure") return INSECURE;
  return httpValidation === "relaxed" ? RELAXED : STRICT;
}

/** A program uses the same few names again and again, so each is checked and put in lower case only once. */
const keys = new Map<string, string>();
const MOST_KEYS = 1000;
const LONGEST_KEY = 64;

/** A name in lower case, if it is a valid one. */
export function keyOf(name: string): string | undefined {
  const known = keys.get(name);
  if (known !== undefined || !isValidHeaderName(name)) return known;
  const key = name.toLowerCase();
  if (keys.size === MOST_KEYS) keys.clear();
  if (name.length <= LONGEST_KEY) keys.set(name, key);
  return key;
}

/** Gives the name in lower case. */
export function checkName(name: unknown, label: string = "Header name"): string {
  const key = keyOf(name as string);
  if (key === undefined) throw invalidToken(label, name);
  return key;
}

export function isFieldValue(text: string, leniency: number): boolean {
  return $Http.isFieldValue(text) || (leniency > STRICT && !/[\0\r\n\u0100-\uffff]/.test(text));
}

/** Gives the value as the text that was checked, since converting it a second time could give another. */
export function checkValue(name: string, value: unknown, leniency: number): string {
  if (typeof value === "number") return `${value}`;
  if (value === undefined) {
    throw coded(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
  }
  const text = `${value}`;
  if (!isFieldValue(text, leniency)) throw invalidCharacter("header content", name);
  return text;
}

export function validateHeaderName(name: unknown, label?: string): void {
  checkName(name, label || undefined);
}

export function validateHeaderValue(name: string, value: unknown): void {
  checkValue(name, value, STRICT);
}

export function isValidHeaderName(name: unknown): boolean {
  return typeof name === "string" && $Http.isToken(name);
}

export function isValidHeaderValue(value: unknown, options: unknown = {}): boolean {
  const { httpValidation = "strict" } = checkObject(options, "options");
  checkOneOf(httpValidation, "options.httpValidation", VALIDATIONS.slice(0, INSECURE));
  return value !== undefined && typeof value !== "symbol" && isFieldValue(`${value}`, leniencyOf({ httpValidation }));
}
