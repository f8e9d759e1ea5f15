// The arguments of `connect` and `listen`.

import { coded, received } from "../internal/errors.ts";

export type Options = Record<string, any>;

/** Marks a pair that has been through `normalizeArguments`, which may then stand for the arguments themselves. */
const IS_NORMAL: unique symbol = Symbol("normalizedArgs");

/** A string that could be a port is taken for one. */
export const isPath = (value: unknown): value is string => typeof value === "string" && !(Number(value) >= 0);

/** The options and the callback, from options, or a path, or a port and a host, and then perhaps a callback. */
export function normalizeArguments(values: unknown[]): [Options, Callback | null] {
  const [first, second] = values;
  if (Array.isArray(first) && IS_NORMAL in first) return first as unknown as [Options, Callback | null];
  let options: Options;
  if (typeof first === "object" && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else if (typeof second === "string") options = { port: first, host: second };
  else options = values.length === 0 ? {} : { port: first };
  const last = values.at(-1);
  const pair: [Options, Callback | null] = [options, typeof last === "function" ? (last as Callback) : null];
  return Object.assign(pair, { [IS_NORMAL]: true });
}

export function checkPort(port: unknown, name = "Port"): number {
  const isNumeric = typeof port === "number" || (typeof port === "string" && port.trim() !== "");
  const number = isNumeric ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= 0 && number <= 0xffff) return number;
  throw coded(RangeError, "ERR_SOCKET_BAD_PORT", `${name} should be >= 0 and < 65536. Received ${received(port)}.`);
}
