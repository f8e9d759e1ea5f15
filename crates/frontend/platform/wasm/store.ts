// Passes values and calls between a program and the instances of one store.
//
// A store is freed only as a whole. So each instance gets one of its own, unless it imports a memory, a table or a global from
// another. A function is passed from one store to another as any function of the program's is.

import { trap } from "./errors.ts";
import { type Signature, type WasmValue, wasmi } from "./service.ts";

export interface Item {
  store: Store;
  number: number;
}

/** What each function that a module has exported stands for. */
const exported = new WeakMap<object, Item & { signature: Signature }>();

export const signatureOf = (value: unknown): Signature | undefined => exported.get(value as object)?.signature;

export class Store {
  readonly handle: object = wasmi.call("newStore", $Annex.room());
  /** By the numbers of their items: the objects that the program has for those. */
  readonly objects = new Map<number, object>();
  /** The program's functions that modules call, by their numbers, and the numbers of those that are other stores'. */
  readonly #imports = new Map<number, { callback: Callback; signature: Signature }>();
  readonly #borrowed = new Map<unknown, number>();
  /** The program's values that modules have had a reference to, and their numbers. */
  readonly #references: unknown[] = [];
  readonly #referenceNumbers = new Map<unknown, number>();

  toWasm(value: any, type: string): WasmValue {
    if (type === "i32") return value | 0;
    if (type === "f32" || type === "f64") return +value;
    if (type === "i64") return `${BigInt.asIntN(64, value)}`;
    if (type === "v128") throw new TypeError("type incompatibility when transforming from/to JS");
    if (value === null) return undefined;
    if (type === "anyfunc") return this.numberOfExported(value);
    // A `Map` would take -0 for 0.
    const key = Object.is(value, -0) ? this : value;
    if (!this.#referenceNumbers.has(key)) this.#referenceNumbers.set(key, this.#references.push(value) - 1);
    return this.#referenceNumbers.get(key);
  }

  fromWasm(value: WasmValue, type: string): unknown {
    if (type === "i64") return BigInt(value!);
    if (type === "v128") throw new TypeError("type incompatibility when transforming from/to JS");
    if (type !== "anyfunc" && type !== "externref") return value;
    if (value === undefined) return null;
    return type === "anyfunc" ? this.functionAt(value as number) : this.#references[value as number];
  }

  /** Makes an item for one of the program's functions. */
  import(callback: Callback, signature: Signature): number {
    const number = wasmi.call("newFunction", this.handle, signature.parameters, signature.results);
    this.#imports.set(number, { callback, signature });
    return number;
  }

  numberOfExported(callback: any): number {
    const item = exported.get(callback);
    if (!item) throw new TypeError("A function reference must be null or a WebAssembly function object");
    if (item.store === this) return item.number;
    if (!this.#borrowed.has(callback)) {
      const number = this.import(callback, item.signature);
      this.#borrowed.set(callback, number);
      this.objects.set(number, callback);
    }
    return this.#borrowed.get(callback)!;
  }

  functionAt(number: number): Callback {
    if (!this.objects.has(number)) {
      const signature = wasmi.call("typeOf", this.handle, number) as Signature;
      const callback = (...values: unknown[]): unknown => this.#run(number, signature, values);
      Object.defineProperties(callback, {
        length: { value: signature.parameters.length },
        name: { value: `${number}` },
      });
      exported.set(callback, { store: this, number, signature });
      this.objects.set(number, callback);
    }
    return this.objects.get(number) as Callback;
  }

  #callImport(number: number, values: WasmValue[]): WasmValue[] {
    const { callback, signature } = this.#imports.get(number)!;
    const result: any = callback(...signature.parameters.map((type, at) => this.fromWasm(values[at], type)));
    const results = signature.results.length > 1 ? [...result] : [result];
    if (results.length !== Math.max(signature.results.length, 1)) throw new TypeError("multi-return length mismatch");
    return signature.results.map((type, at) => this.toWasm(results[at], type));
  }

  /** Makes the call that a run waits for. If that throws, the run ends. */
  #serve(number: number, values: WasmValue[]): WasmValue[] {
    try {
      return this.#callImport(number, values);
    } catch (error) {
      wasmi.call("abandon", this.handle);
      throw error;
    }
  }

  #run(number: number, { parameters, results }: Signature, given: unknown[]): unknown {
    const passed = parameters.map((type, at) => this.toWasm(given[at], type));
    let step = wasmi.call("call", this.handle, number, passed);
    while (step[0] === "call" || step[0] === "rest") {
      step = wasmi.call("resume", this.handle, step[0] === "call" ? this.#serve(step[2], step[1]) : []);
    }
    if (step[0] === "trap") throw trap(step[3]);
    if (step[0] === "stackOverflow") throw new RangeError("Maximum call stack size exceeded");
    const values = step[0] === "tailCall" ? this.#callImport(step[2], step[1]) : step[1];
    if (results.length > 1) return results.map((type, at) => this.fromWasm(values[at], type));
    return results.length === 0 ? undefined : this.fromWasm(values[0], results[0]);
  }
}
