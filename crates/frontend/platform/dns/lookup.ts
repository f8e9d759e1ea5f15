// Asking the system's resolver for the addresses of a name, and for the name of an address.

import { checkBoolean, checkFunction, checkNumber, checkOneOf, checkString } from "../internal/checks.ts";
import { type Coded, coded, missingArguments, wrongType, wrongValue } from "../internal/errors.ts";
import { checkPort } from "../net/arguments.ts";
import { isIP } from "../net/ip.ts";
import { ADDRCONFIG, ALL, V4MAPPED } from "./constants.ts";

type Order = "verbatim" | "ipv4first" | "ipv6first";

interface Answer {
  address: string;
  family: number;
}

interface Query {
  hostname: string;
  family: number;
  hints: number;
  order: Order;
  all: boolean;
}

const ORDERS: Order[] = ["verbatim", "ipv4first", "ipv6first"];
const FAMILIES = [0, 4, 6];
const PROMISIFIED = Symbol.for("nodejs.util.promisify.results");

let defaultOrder: Order = "verbatim";

export const getDefaultResultOrder = (): Order => defaultOrder;

export function setDefaultResultOrder(order: Order): void {
  defaultOrder = checkOneOf(order, "dnsOrder", ORDERS);
}

/** The options may be a family alone. */
function queryOf(hostname: unknown, given: unknown): Query {
  if (hostname && checkString(hostname, "hostname").includes("\0")) {
    throw wrongValue("hostname", hostname, "must be a string without null bytes");
  }
  if (typeof given === "number") checkOneOf(given, "family", FAMILIES);
  else if (given !== undefined && typeof given !== "object")
    throw wrongType("options", "of type object or integer", given);
  const { family, hints, all, verbatim, order }: Record<string, any> =
    typeof given === "number" ? { family: given } : (given ?? {});
  const flags = checkNumber(hints ?? 0, "options.hints") >>> 0;
  if (flags & ~(ADDRCONFIG | ALL | V4MAPPED)) throw wrongValue("hints", flags);
  const isVerbatim = checkBoolean(verbatim ?? true, "options.verbatim");
  const implied = (verbatim ?? null) === null ? defaultOrder : isVerbatim ? "verbatim" : "ipv4first";
  return {
    hostname: hostname as string,
    family: family === "IPv4" ? 4 : family === "IPv6" ? 6 : checkOneOf(family ?? 0, "options.family", FAMILIES),
    hints: flags,
    order: checkOneOf(order ?? implied, "options.order", ORDERS),
    all: checkBoolean(all ?? false, "options.all"),
  };
}

function resolverError(cause: Coded, hostname: string): Error {
  const { errno, syscall } = cause;
  const code = cause.code === "EAI_NONAME" || cause.code === "EAI_NODATA" ? "ENOTFOUND" : cause.code;
  return Object.assign(new Error(`${syscall} ${code} ${hostname}`), { errno, code, syscall, hostname });
}

function inOrder(answers: Answer[], order: Order): Answer[] {
  if (order === "verbatim") return answers;
  return answers.sort((left, right) => (left.family - right.family) * (order === "ipv4first" ? 1 : -1));
}

/** The resolver knows a name that is not ASCII only by its Punycode. */
const asciiName = (name: string): string => (/^[\0-\x7f]*$/.test(name) ? name : $Urls.domain(name, false) || name);

function resolve(
  { hostname, family, hints, order }: Query,
  succeed: (answers: Answer[]) => void,
  fail: Callback,
): void {
  if (!hostname) throw wrongValue("hostname", hostname, "must be a non-empty string");
  if (isIP(hostname)) return process.nextTick(succeed, [{ address: hostname, family: isIP(hostname) }]);
  const report = (error: Coded | null, addresses: string[]): unknown => {
    if (error) return fail(resolverError(error, hostname));
    return succeed(
      inOrder(
        addresses.map((address) => ({ address, family: isIP(address) })),
        order,
      ),
    );
  };
  try {
    $Sockets.lookup(asciiName(hostname), family, hints, report);
  } catch (error) {
    process.nextTick(fail, error);
  }
}

export function lookup(hostname: string, options: unknown, callback?: Callback): void {
  const hasOptions = typeof options !== "function";
  const query = queryOf(hostname, hasOptions ? options : undefined);
  const done = checkFunction(hasOptions ? callback : options, "callback");
  resolve(
    query,
    (answers) => (query.all ? done(null, answers) : done(null, answers[0].address, answers[0].family)),
    done,
  );
}
Object.defineProperty(lookup, PROMISIFIED, { value: ["address", "family"] });

export function lookupAsPromise(hostname: string, options?: unknown): Promise<Answer | Answer[]> {
  const query = queryOf(hostname, options);
  return new Promise((succeed, fail) => resolve(query, (answers) => succeed(query.all ? answers : answers[0]), fail));
}

function checkEndpoint(address: string, port: unknown): number {
  if (!isIP(address)) throw wrongValue("address", address);
  return checkPort(port);
}

export function lookupService(address: string, port: number, callback: Callback): void {
  if (callback === undefined) {
    throw coded(TypeError, "ERR_MISSING_ARGS", 'The "address", "port", and "callback" arguments must be specified');
  }
  const number = checkEndpoint(address, port);
  checkFunction(callback, "callback");
  $Sockets.lookupService(address, number, (error, names) =>
    error ? callback(resolverError(error, address)) : callback(null, ...names),
  );
}
Object.defineProperty(lookupService, PROMISIFIED, { value: ["hostname", "service"] });

export function lookupServiceAsPromise(address: string, port: number): Promise<{ hostname: string; service: string }> {
  if (port === undefined) throw missingArguments("address", "port");
  checkEndpoint(address, port);
  return new Promise((succeed, fail) =>
    lookupService(address, port, (error, hostname, service) => (error ? fail(error) : succeed({ hostname, service }))),
  );
}
