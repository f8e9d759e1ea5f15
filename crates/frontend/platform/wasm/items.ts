// Memories, tables and globals: https://webassembly.github.io/spec/js-api/#memories

import { unsupported } from "../internal/errors.ts";
import { isObject, type Options } from "../internal/options.ts";
import { type ItemType, type WasmValue, wasmi } from "./service.ts";
import { type Item, Store } from "./store.ts";

export interface Place extends Item {
  type: ItemType;
  /** Makes it again in another store. That can be done only for a table or a global that no instance has. */
  remake?(store: Store): number;
}

export const places = new WeakMap<object, Place>();

function placeOf<Kind extends ItemType["kind"]>(object: object, kind: Kind): Place & { type: { kind: Kind } } {
  const place = places.get(object);
  if (place?.type.kind !== kind) throw new TypeError(`Receiver is not a WebAssembly ${kind}`);
  return place as Place & { type: { kind: Kind } };
}

export function settle(object: object, place: Place): object {
  places.set(object, place);
  place.store.objects.set(place.number, object);
  return object;
}

function count(given: any, name: string): number {
  const number = Math.trunc(+given);
  if (number >= 0 && number < 2 ** 32) return number + 0;
  throw new TypeError(`${name} must be convertible to a valid number`);
}

function descriptorOf(given: unknown): Options {
  if (!isObject(given)) throw new TypeError("Argument 0 must be a descriptor");
  if (given.address !== undefined && `${given.address}` !== "i32")
    throw unsupported("WebAssembly with 64-bit addresses");
  return given;
}

function limitsOf({ initial, maximum }: Options): [number, number | undefined] {
  const least = count(initial, "Property 'initial': value");
  const most = maximum === undefined ? undefined : count(maximum, "Property 'maximum': value");
  if (most! < least) throw new RangeError(`Property 'maximum': value ${most} is below the lower bound ${least}`);
  return [least, most];
}

function valueType(given: unknown, allowed: RegExp): string {
  const type = `${given}`.replace(/^funcref$/, "anyfunc");
  if (!allowed.test(type)) throw new TypeError(`${type} is no such WebAssembly type`);
  return type;
}

/** With no value, a number is zero and a function is `null`. */
function initially(store: Store, value: unknown, type: string): WasmValue {
  return value === undefined && type !== "externref" ? undefined : store.toWasm(value, type);
}

export class Memory {
  constructor(given: unknown) {
    const descriptor = descriptorOf(given);
    const limits = limitsOf(descriptor);
    if (descriptor.shared) throw unsupported("A shared `WebAssembly.Memory`");
    const store = new Store();
    settle(this, { store, number: wasmi.call("newMemory", store.handle, ...limits), type: { kind: "memory" } });
  }

  grow(pages: unknown): number {
    const { store, number } = placeOf(this, "memory");
    return wasmi.call("grow", store.handle, number, count(pages, "Argument 0"), undefined)[0];
  }

  get buffer(): ArrayBuffer {
    const { store, number } = placeOf(this, "memory");
    return wasmi.call("buffer", store.handle, number);
  }
}

export class Table {
  constructor(given: unknown, value: unknown = undefined) {
    const descriptor = descriptorOf(given);
    const type = valueType(descriptor.element, /^(anyfunc|externref)$/);
    const [initial, maximum] = limitsOf(descriptor);
    const store = new Store();
    const number = wasmi.call("newTable", store.handle, type, initial, maximum, initially(store, value, type));
    const remake = (other: Store): number => {
      const copy = wasmi.call("newTable", other.handle, type, this.length, maximum, undefined);
      for (let at = this.length - 1; at >= 0; at--)
        wasmi.call("set", other.handle, copy, at, other.toWasm(this.get(at), type));
      return copy;
    };
    settle(this, { store, number, type: { kind: "table", value: type }, remake });
  }

  get length(): number {
    const { store, number } = placeOf(this, "table");
    return wasmi.call("size", store.handle, number);
  }

  grow(by: unknown, value: unknown = undefined): number {
    const { store, number, type } = placeOf(this, "table");
    return wasmi.call("grow", store.handle, number, count(by, "Argument 0"), initially(store, value, type.value))[0];
  }

  set(index: unknown, value: unknown = undefined): void {
    const { store, number, type } = placeOf(this, "table");
    wasmi.call("set", store.handle, number, count(index, "Argument 0"), initially(store, value, type.value));
  }

  get(index: unknown): unknown {
    const { store, number, type } = placeOf(this, "table");
    return store.fromWasm(wasmi.call("get", store.handle, number, count(index, "Argument 0")), type.value);
  }
}

export class Global {
  constructor(given: unknown, value: unknown = undefined) {
    const descriptor = descriptorOf(given);
    const mutable = Boolean(descriptor.mutable);
    const type = valueType(descriptor.value, /^([if](32|64)|anyfunc|externref)$/);
    const make = (store: Store, start: unknown): number =>
      wasmi.call("newGlobal", store.handle, type, mutable, initially(store, start, type));
    const store = new Store();
    const remake = (other: Store): number => make(other, this.value);
    settle(this, { store, number: make(store, value), type: { kind: "global", value: type, mutable }, remake });
  }

  valueOf(): unknown {
    return this.value;
  }

  get value(): unknown {
    const { store, number, type } = placeOf(this, "global");
    return store.fromWasm(wasmi.call("get", store.handle, number, 0), type.value);
  }

  set value(value: unknown) {
    const { store, number, type } = placeOf(this, "global");
    if (!type.mutable) throw new TypeError("set WebAssembly.Global.value: Can't set the value of an immutable global.");
    wasmi.call("set", store.handle, number, 0, store.toWasm(value, type.value));
  }
}
