// The arguments and the errors of https://w3c.github.io/webcrypto/.

import { findBytes } from "../crypto/arguments.ts";
import { coded } from "../internal/errors.ts";
import { isObject, type Options } from "../internal/options.ts";
import { DOMException } from "../web/exception.ts";

export const notSupported = (message: string): Error => new DOMException(message, "NotSupportedError");
export const dataError = (message: string): Error => new DOMException(message, "DataError");
export const accessError = (message: string): Error => new DOMException(message, "InvalidAccessError");
export const syntaxError = (message: string): Error => new DOMException(message, "SyntaxError");

export function operationError(message = "The operation failed for an operation-specific reason"): Error {
  return new DOMException(message, "OperationError");
}

export function bufferSource(value: unknown, what: string): Uint8Array {
  const bytes = findBytes(value);
  if (!bytes)
    throw coded(
      TypeError,
      "ERR_INVALID_ARG_TYPE",
      `${what} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`,
    );
  return bytes;
}

/** A member that an algorithm's parameters must have. */
export function member(parameters: Options, name: string): any {
  if (parameters[name] === undefined)
    throw coded(TypeError, "ERR_MISSING_OPTION", `Failed to normalize algorithm: '${name}' is required.`);
  return parameters[name];
}

export const bytesMember = (parameters: Options, name: string): Uint8Array =>
  bufferSource(member(parameters, name), name);

export function countMember(parameters: Options, name: string): number {
  const count = Math.trunc(+member(parameters, name));
  if (count >= 0 && count < 2 ** 32) return count;
  throw coded(TypeError, "ERR_OUT_OF_RANGE", `Failed to normalize algorithm: '${name}' is outside the expected range.`);
}

/** An algorithm's parameters, with its name spelt as it is in a list. */
export function normalized(given: unknown, names: string[]): Options {
  const parameters = isObject(given) ? given : { name: given };
  const wanted = `${member(parameters, "name")}`;
  const name = names.find((name) => name.toUpperCase() === wanted.toUpperCase());
  if (!name) throw notSupported(`Unrecognized algorithm name: ${wanted} is not supported for this operation`);
  return Object.create(parameters, { name: { value: name } });
}

export const hashNameOf = (given: unknown): string =>
  normalized(given, ["SHA-1", "SHA-256", "SHA-384", "SHA-512", "SHA3-256", "SHA3-384", "SHA3-512"]).name;
