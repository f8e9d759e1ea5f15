// https://xhr.spec.whatwg.org/#interface-formdata
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { CONTENTS, isBlob } from "../blob/contents.ts";
import { File } from "../blob/globals.ts";
import { webInterface } from "../internal/classes.ts";
import { refuseToClone } from "../internal/cloning.ts";
import { inspectCustom } from "../internal/errors.ts";
import { illegalInvocation, includePairs, notAnInstance, requireCount, scalarString, showNamed } from "../web/idl.ts";

type Value = string | InstanceType<typeof File>;

export type Entry = [name: string, value: Value];

/** https://html.spec.whatwg.org/#create-an-entry */
function valueOf(value: any, filename: unknown, hasFilename: boolean, where: string): Value {
  if (!isBlob(value)) {
    if (hasFilename) throw notAnInstance(value, "Blob", where, "value");
    return scalarString(value);
  }
  if (value instanceof File && filename === undefined) return value;
  return new File(value[CONTENTS], filename === undefined ? "blob" : filename, value);
}

/** The entries of a value, if that is a form. */
export let findEntries: (value: unknown) => Entry[] | undefined;

function entriesOf(form: unknown): Entry[] {
  const entries = findEntries(form);
  if (!entries) throw illegalInvocation();
  return entries;
}

export class FormData {
  #entries: Entry[] = [];

  static {
    findEntries = (value) =>
      typeof value === "object" && value !== null && #entries in value ? value.#entries : undefined;
  }

  constructor(form: unknown = undefined) {
    if (form !== undefined)
      throw new TypeError("FormData constructor: Argument 1 could not be converted to: undefined.");
  }

  append(name: unknown, value: unknown, filename: unknown = undefined): void {
    requireCount(arguments.length, 2, "FormData.append");
    entriesOf(this).push([scalarString(name), valueOf(value, filename, arguments.length > 2, "FormData.append")]);
  }

  delete(name: unknown): void {
    requireCount(arguments.length, 1, "FormData.delete");
    const key = scalarString(name);
    this.#entries = entriesOf(this).filter((entry) => entry[0] !== key);
  }

  get(name: unknown): Value | null {
    requireCount(arguments.length, 1, "FormData.get");
    const key = scalarString(name);
    return entriesOf(this).find((entry) => entry[0] === key)?.[1] ?? null;
  }

  getAll(name: unknown): Value[] {
    requireCount(arguments.length, 1, "FormData.getAll");
    const key = scalarString(name);
    return entriesOf(this).flatMap((entry) => (entry[0] === key ? [entry[1]] : []));
  }

  has(name: unknown): boolean {
    requireCount(arguments.length, 1, "FormData.has");
    const key = scalarString(name);
    return entriesOf(this).some((entry) => entry[0] === key);
  }

  set(name: unknown, value: unknown, filename: unknown = undefined): void {
    requireCount(arguments.length, 2, "FormData.set");
    const key = scalarString(name);
    const entry: Entry = [key, valueOf(value, filename, arguments.length > 2, "FormData.set")];
    const place = entriesOf(this).findIndex((other) => other[0] === key);
    this.#entries = this.#entries.filter((other) => other[0] !== key);
    this.#entries.splice(place < 0 ? this.#entries.length : place, 0, entry);
  }

  [inspectCustom](depth: number, options: object): string {
    const groups = Map.groupBy(entriesOf(this), (entry) => entry[0]);
    const shown = (entries: Entry[]): unknown => (entries.length === 1 ? entries[0][1] : entries.map((it) => it[1]));
    const fields = Array.from(groups, ([name, entries]) => [name, shown(entries)]);
    return showNamed("FormData", Object.fromEntries(fields), Math.max(depth, 2), options);
  }
}
includePairs(FormData, entriesOf);
webInterface(FormData);
refuseToClone(FormData);
