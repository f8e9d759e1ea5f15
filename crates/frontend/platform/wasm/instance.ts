// https://webassembly.github.io/spec/js-api/#instances

import { unsupported } from "../internal/errors.ts";
import { isObject } from "../internal/options.ts";
import { LinkError, trap } from "./errors.ts";
import { Global, Memory, places, settle, Table } from "./items.ts";
import { describe, handleOf } from "./module.ts";
import { type Description, type ItemType, wasmi } from "./service.ts";
import { Store, signatureOf } from "./store.ts";

interface Import {
  value: any;
  type: ItemType;
}

function suits(value: any, type: ItemType): boolean {
  if (type.kind === "function") return typeof value === "function";
  if (places.get(value)?.type.kind === type.kind) return true;
  if (type.kind !== "global" || type.mutable) return false;
  return /^[if]/.test(type.value) ? typeof value === (type.value === "i64" ? "bigint" : "number") : true;
}

/** https://webassembly.github.io/spec/js-api/#read-the-imports */
function readImports({ imports }: Description, given: any): Import[] {
  if (given === undefined ? imports.length > 0 : !isObject(given)) {
    throw new TypeError("WebAssembly.Instance(): Imports argument must be present and must be an object");
  }
  return imports.map(([module, name, type], position) => {
    const where = `WebAssembly.Instance(): Import #${position} "${module}"`;
    const namespace = given[module];
    if (!isObject(namespace)) throw new TypeError(`${where}: module is not an object or function`);
    const value = namespace[name];
    const needed = type.kind === "function" ? "callable" : `WebAssembly.${CLASSES[type.kind].name}`;
    if (!suits(value, type)) throw new LinkError(`${where} "${name}": ${type.kind} import requires a ${needed}`);
    return { value, type };
  });
}

const CLASSES = { global: Global, memory: Memory, table: Table };

/** The store that the imports are in, of those that cannot be moved. */
function storeFor(imports: Import[]): Store {
  const fixed = imports.map(({ value }) => places.get(value)).filter((place) => place && !place.remake);
  const stores = new Set(fixed.map((place) => place!.store));
  if (stores.size > 1) throw unsupported("Importing the memories, tables or globals of unrelated instances together");
  return stores.values().next().value ?? new Store();
}

function bind(store: Store, { value, type }: Import): number {
  if (type.kind === "function") return signatureOf(value) ? store.numberOfExported(value) : store.import(value, type);
  const place = places.get(value);
  if (!place) {
    const { value: name } = type as { value: string };
    return wasmi.call("newGlobal", store.handle, name, false, store.toWasm(value, name));
  }
  const number = place.remake?.(store) ?? place.number;
  settle(value, { store, number, type: place.type });
  return number;
}

function objectFor(store: Store, number: number, type: ItemType): object {
  if (type.kind === "function") return store.functionAt(number);
  return store.objects.get(number) ?? settle(Object.create(CLASSES[type.kind].prototype), { store, number, type });
}

function link(store: Store, module: object, imports: number[]): [exports: number[], start: number | undefined] {
  try {
    return wasmi.call("instantiate", store.handle, module, imports);
  } catch (error) {
    const { message } = error as Error;
    throw error instanceof RangeError ? trap(message) : new LinkError(`WebAssembly.Instance(): ${message}`);
  }
}

export class Instance {
  readonly #exports: Record<string, object> = Object.create(null);

  constructor(module: unknown, given: unknown = undefined) {
    const description = describe(module);
    const imports = readImports(description, given);
    const store = storeFor(imports);
    const bound = imports.map((item) => bind(store, item));
    const [numbers, start] = link(store, handleOf(module), bound);
    if (start !== undefined) store.functionAt(start)();
    for (const [at, [name, type]] of description.exports.entries())
      this.#exports[name] = objectFor(store, numbers[at], type);
    Object.freeze(this.#exports);
  }

  get exports(): object {
    return this.#exports;
  }
}
