// A property that records how it is read and written, and whose value a test can change.

import { checkInteger } from "../../internal/checks.ts";
import { wrongValue } from "../../internal/errors.ts";

interface Access {
  type: "get" | "set";
  value: unknown;
  stack: Error;
}

export class PropertyMock {
  #accesses: Access[] = [];
  #value: unknown;
  /** By the index of an access, the value for it alone. */
  readonly #once = new Map<number, unknown>();
  readonly #owner: object;
  readonly #key: PropertyKey;
  readonly #original: PropertyDescriptor;

  constructor(owner: object, key: PropertyKey, value: unknown) {
    const original = Object.getOwnPropertyDescriptor(owner, key);
    if (!original) throw wrongValue("propertyName", key, "is not a property of the object");
    this.#owner = owner;
    this.#key = key;
    this.#original = original;
    this.#value = value;
    const get = (): unknown => this.#access("get", this.#value);
    Object.defineProperty(owner, key, { get, set: (next) => this.mockImplementation(next) });
  }

  #access(type: Access["type"], usual: unknown): unknown {
    const index = this.#accesses.length;
    const value = this.#once.has(index) ? this.#once.get(index) : usual;
    this.#once.delete(index);
    this.#accesses.push(Object.setPrototypeOf({ type, value, stack: new Error() }, null));
    return value;
  }

  get accesses(): Access[] {
    return this.#accesses.slice();
  }

  accessCount(): number {
    return this.#accesses.length;
  }

  mockImplementation(value: unknown): void {
    if (!this.#original.writable) throw wrongValue("propertyName", this.#key, "cannot be set");
    this.#value = this.#access("set", value);
  }

  mockImplementationOnce(value: unknown, onAccess: unknown = this.#accesses.length): void {
    this.#once.set(checkInteger(onAccess, "onAccess", this.#accesses.length), value);
  }

  resetAccesses(): void {
    this.#accesses = [];
  }

  restore(): void {
    Object.defineProperty(this.#owner, this.#key, this.#original);
  }
}
