// Errors with Node's codes.

export type Coded = Error & { code: string; [detail: string]: unknown };

export const inspectCustom: unique symbol = Symbol.for("nodejs.util.inspect.custom");

export function coded(Class: new (message: string) => Error, code: string, message: string): Coded {
  const error = new Class(message);
  const heading = `${error.name} [${code}]`;
  error.stack &&= heading + error.stack.slice(error.name.length);
  const toString = () => `${heading}: ${error.message}`;
  Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
  return Object.assign(error, { code }) as Coded;
}

export function received(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor ? `an instance of ${value.constructor.name}` : $Platform.inspect(value, { depth: -1 });
  }
  const shortened = typeof value === "string" && value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type ${typeof value} (${$Platform.inspect(shortened, {})})`;
}

const roleOf = (name: string): string => (name.includes(".") ? "property" : "argument");

/** `expected` continues "must be". */
export function wrongType(name: string, expected: string, value: unknown): Coded {
  const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
  return coded(TypeError, "ERR_INVALID_ARG_TYPE", `The ${subject} must be ${expected}. Received ${received(value)}`);
}

export function wrongValue(name: string, value: unknown, reason = "is invalid"): Coded {
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${$Platform.inspect(value, {})}`;
  return coded(TypeError, "ERR_INVALID_ARG_VALUE", message);
}

export function outOfRange(name: string, range: string, value: unknown): Coded {
  const isLong = (typeof value === "bigint" || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32;
  const shown = $Platform.inspect(value, { numericSeparator: isLong });
  const message = `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
  return coded(RangeError, "ERR_OUT_OF_RANGE", message);
}

export function missingArguments(...names: string[]): Coded {
  const listed = names.map((name) => `"${name}"`).join(" and ");
  return coded(TypeError, "ERR_MISSING_ARGS", `The ${listed} argument${names.length > 1 ? "s" : ""} must be specified`);
}

export function unsupported(what: string): Coded {
  return coded(Error, "ERR_NOT_SUPPORTED", `${what} is not supported yet`);
}

export function abortError(signal?: { reason: unknown }): Coded {
  const error = new Error("The operation was aborted", signal && { cause: signal.reason });
  return Object.assign(error, { code: "ABORT_ERR", name: "AbortError" }) as Coded;
}

/** The system's error of a code or number, as Node words one that a call has failed with. */
export function systemError(which: string | number, syscall: string, path?: string): Coded {
  const [errno, code, text] = $System.errors().find((row) => row.includes(which))!;
  const error = new Error(`${code}: ${text}, ${syscall}${path === undefined ? "" : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path }) as Error as Coded;
}

interface Refused {
  code: string;
  message: string;
  syscall: string;
  errno: number;
  path?: string;
}

/** Node's `SystemError`, which has a code of Node's own and keeps the system's in `info`. */
export function refusal(code: string, heading: string, info: Refused): Coded {
  class SystemError extends Error {}
  Object.defineProperty(SystemError.prototype, "name", { value: "SystemError", writable: true, configurable: true });
  const { syscall, errno, path } = info;
  const message = `${heading}: ${syscall} returned ${info.code} (${info.message})${path === undefined ? "" : ` ${path}`}`;
  return Object.assign(coded(SystemError, code, message), { info, errno, syscall }, path === undefined ? {} : { path });
}
