// https://fetch.spec.whatwg.org/#headers-class
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { inspectCustom } from "../internal/errors.ts";
import { byteString, illegalInvocation, includePairs, requireCount, showNamed } from "../web/idl.ts";
import { HeaderList, isToken } from "./header_list.ts";

function checkName(given: unknown, where: string): string {
  if (typeof given === "string" && isToken(given)) return given;
  const name = byteString(given, where, "name");
  if (!isToken(name)) throw new TypeError(`${where}: "${name}" is an invalid header name.`);
  return name;
}

const isBlank = (code: number): boolean => code === 0x20 || code === 0x09 || code === 0x0a || code === 0x0d;

/** A value without the white space around it. A line break within it would start another header, and is refused. */
function checkValue(given: unknown, where: string): string {
  const text = byteString(given, where, "value");
  let start = 0;
  let end = text.length;
  while (start < end && isBlank(text.charCodeAt(start))) start++;
  while (start < end && isBlank(text.charCodeAt(end - 1))) end--;
  const value = text.slice(start, end);
  for (let index = 0; index < value.length; index++) {
    const code = value.charCodeAt(index);
    if (code === 0 || code === 0x0a || code === 0x0d) {
      throw new TypeError(`${where}: "${value}" is an invalid header value.`);
    }
  }
  return value;
}

function append(list: HeaderList, name: unknown, value: unknown): void {
  list.append(checkName(name, "Headers.append"), checkValue(value, "Headers.append"));
}

const wrongInit = (reason: string): TypeError => new TypeError(`Headers constructor: ${reason}.`);

function appendPairs(list: HeaderList, pairs: Iterable<any>): void {
  let index = 0;
  for (const given of pairs) {
    if (typeof given !== "object" || typeof given?.[Symbol.iterator] !== "function") {
      throw wrongInit(`init[${index}] (${$Platform.inspect(given, {})}) is not iterable`);
    }
    const pair = Array.isArray(given) ? given : [...given];
    if (pair.length !== 2) throw wrongInit(`expected name/value pair to be length 2, found ${pair.length}`);
    append(list, pair[0], pair[1]);
    index++;
  }
}

function appendRecord(list: HeaderList, record: Record<string, unknown>): void {
  for (const symbol of Object.getOwnPropertySymbols(record)) {
    if (Object.prototype.propertyIsEnumerable.call(record, symbol)) {
      byteString(symbol, "Headers constructor", `Key ${String(symbol)} in init`);
    }
  }
  for (const name of Object.keys(record)) append(list, name, record[name]);
}

let findList: (value: unknown) => HeaderList | undefined;

/** A new list of what a program has given as headers. */
export function listFrom(init: any): HeaderList {
  const list = new HeaderList();
  if (init === undefined) return list;
  if (init === null || (typeof init !== "object" && typeof init !== "function")) {
    const kinds = "sequence<sequence<ByteString>>, record<ByteString, ByteString>";
    throw wrongInit(`Argument 1 could not be converted to one of: ${kinds}`);
  }
  const iterate = init[Symbol.iterator];
  const original = iterate === iterateHeaders && findList(init);
  if (original) return original.copy();
  if (typeof iterate === "function") appendPairs(list, init);
  else appendRecord(list, init);
  return list;
}

function listOf(headers: unknown): HeaderList {
  const list = findList(headers);
  if (!list) throw illegalInvocation();
  return list;
}

function mutableListOf(headers: unknown): HeaderList {
  const list = listOf(headers);
  if (list.isImmutable) throw new TypeError("immutable");
  return list;
}

export class Headers {
  readonly #list: HeaderList;

  static {
    findList = (value) => (typeof value === "object" && value !== null && #list in value ? value.#list : undefined);
  }

  /** The platform may give it the list that it is to show. */
  constructor(init: unknown = undefined) {
    this.#list = init instanceof HeaderList ? init : listFrom(init);
  }

  append(name: unknown, value: unknown): void {
    requireCount(arguments.length, 2, "Headers.append");
    append(mutableListOf(this), name, value);
  }

  delete(name: unknown): void {
    requireCount(arguments.length, 1, "Headers.delete");
    mutableListOf(this).delete(checkName(name, "Headers.delete").toLowerCase());
  }

  get(name: unknown): string | null {
    requireCount(arguments.length, 1, "Headers.get");
    return listOf(this).get(checkName(name, "Headers.get").toLowerCase());
  }

  has(name: unknown): boolean {
    requireCount(arguments.length, 1, "Headers.has");
    return listOf(this).has(checkName(name, "Headers.has").toLowerCase());
  }

  set(name: unknown, value: unknown): void {
    requireCount(arguments.length, 2, "Headers.set");
    mutableListOf(this).set(checkName(name, "Headers.set"), checkValue(value, "Headers.set"));
  }

  getSetCookie(): string[] {
    return listOf(this).cookies();
  }

  [inspectCustom](depth: number, options: object): string {
    const fields = Array.from(listOf(this).fields.values(), ({ name, value }) => [name, value]);
    return showNamed("Headers", Object.fromEntries(fields), Math.max(depth, 0), options);
  }
}
includePairs(Headers, (headers) => listOf(headers).sorted());
webInterface(Headers);
refuseToClone(Headers);

const iterateHeaders: unknown = Reflect.get(Headers.prototype, Symbol.iterator);
