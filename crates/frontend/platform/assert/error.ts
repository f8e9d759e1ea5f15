// The error of a failed assertion.

import { checkObject } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded, inspectCustom, wrongType } from "../internal/errors.ts";
import { type Comparison, describe } from "./messages.ts";

export interface Failure extends Comparison {
  message?: unknown;
  /** The stack starts at the caller of this. */
  stackStartFn?: unknown;
  stackStartFunction?: unknown;
}

/** The start of a long string, for when the error is logged. Its message has the whole. */
function abridged(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const lines = value.split("\n", 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join("\n")}\n...`;
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare code: string;
  declare actual: unknown;
  declare expected: unknown;

  constructor(options: Failure) {
    const { message, actual, expected, operator, diff = "simple" } = checkObject(options, "options");
    super(
      describe(
        { actual, expected, operator, diff },
        message === undefined || message === null ? undefined : String(message),
      ),
    );
    Object.assign(this, { generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator, diff });
    const start = options.stackStartFn ?? options.stackStartFunction;
    if (start) Error.captureStackTrace(this, start);
    // A stack is worded when it is first read, from the name that the error has then.
    hide(this, "name", "AssertionError [ERR_ASSERTION]");
    void this.stack;
    this.name = "AssertionError";
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [inspectCustom](_depth: number, options: object): string {
    const { actual, expected } = this;
    Object.assign(this, { actual: abridged(actual), expected: abridged(expected) });
    try {
      return $Platform.inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}

/** Throws the program's message if that is an error. `generated` is the message for when there is none. */
export function raise(failure: Failure, generated?: string): never {
  if (failure.message instanceof Error) throw failure.message;
  const error = new AssertionError({ ...failure, message: failure.message ?? generated });
  error.generatedMessage = !failure.message;
  throw error;
}

/**
 * The message that an assertion's last arguments stand for: a format and its values, an error to throw, or a function of
 * the two values. If that function fails, the usual message is better than none.
 */
export function messageOf(given: unknown[], actual: unknown, expected: unknown): string | Error | undefined {
  if (given.length === 0) return undefined;
  const [message] = given;
  if (typeof message === "string") return $Platform.format({}, ...given);
  if (typeof message !== "function" && !(message instanceof Error)) {
    throw wrongType("message", "one of type string or function", message);
  }
  if (given.length > 1) {
    const what =
      message instanceof Error
        ? `was passed as error object "${message}"`
        : `with function "${message.name || "anonymous"}"`;
    throw ambiguous("message", `The error message ${what} has trailing arguments that would be ignored.`);
  }
  if (message instanceof Error) return message;
  try {
    const made: unknown = message(actual, expected);
    return typeof made === "string" ? made : undefined;
  } catch {
    return undefined;
  }
}

export function ambiguous(name: string, why: string): Error {
  return coded(TypeError, "ERR_AMBIGUOUS_ARGUMENT", `The "${name}" argument is ambiguous. ${why}`);
}
