// https://webidl.spec.whatwg.org/#es-type-mapping, with the errors that Node's `fetch` and its kin give.

import { coded } from "../internal/errors.ts";

export const illegalInvocation = (): Error => coded(TypeError, "ERR_INVALID_THIS", "Illegal invocation");

export function requireCount(found: number, needed: number, where: string): void {
  if (found >= needed) return;
  const required = `${needed} argument${needed === 1 ? "" : "s"} required`;
  throw new TypeError(`${where}: ${required}, but ${found > 0 ? "only " : ""}${found} found.`);
}

/** Text whose every character stands for a byte. */
export function byteString(value: unknown, where: string, name: string): string {
  if (typeof value === "symbol") {
    throw new TypeError(`${where}: ${name} is a symbol, which cannot be converted to a ByteString.`);
  }
  const text = `${value}`;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code <= 0xff) continue;
    const reason = `the character at index ${index} has a value of ${code} which is greater than 255`;
    throw new TypeError(`Cannot convert argument to a ByteString because ${reason}.`);
  }
  return text;
}

export const scalarString = (value: unknown): string => `${value}`.toWellFormed();

const NO_MEMBERS = Object.freeze({});

export function dictionary(value: unknown, where: string): Record<string, any> {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (typeof value === "object" || typeof value === "function") return value;
  throw new TypeError(`${where}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
}

export function enumeration(value: unknown, choices: string[], where: string): string {
  const text = `${value}`;
  if (choices.includes(text)) return text;
  throw new TypeError(`${where}: ${text} is not an accepted type. Expected one of ${choices.join(", ")}.`);
}

export function notAnInstance(value: unknown, className: string, where: string, name: string): TypeError {
  const shown = typeof value === "string" ? `"${value}"` : $Platform.inspect(value, {});
  return new TypeError(`${where}: Expected ${name} ("${shown}") to be an instance of ${className}.`);
}

type Entry = readonly [string, unknown];

/** Gives a class the methods that iterate over pairs. They see the changes that are made meanwhile. */
export function includePairs(Class: { name: string; prototype: object }, pairsOf: (owner: any) => Entry[]): void {
  class PairIterator extends Iterator<unknown> {
    readonly #owner: unknown;
    readonly #pick: (pair: Entry) => unknown;
    #index = 0;

    constructor(owner: unknown, pick: (pair: Entry) => unknown) {
      super();
      pairsOf(owner);
      this.#owner = owner;
      this.#pick = pick;
    }

    next(): IteratorResult<unknown, undefined> {
      const pairs = pairsOf(this.#owner);
      if (this.#index >= pairs.length) return { value: undefined, done: true };
      return { value: this.#pick(pairs[this.#index++]), done: false };
    }
  }
  Reflect.deleteProperty(PairIterator.prototype, "constructor");
  Object.defineProperties(PairIterator.prototype, {
    next: { enumerable: true },
    [Symbol.toStringTag]: { value: `${Class.name} Iterator`, configurable: true },
  });

  const methods = {
    keys(): PairIterator {
      return new PairIterator(this, (pair) => pair[0]);
    },
    values(): PairIterator {
      return new PairIterator(this, (pair) => pair[1]);
    },
    entries(): PairIterator {
      return new PairIterator(this, (pair) => [pair[0], pair[1]]);
    },
    forEach(visit: Callback, receiver: unknown = undefined): void {
      let pairs = pairsOf(this);
      if (typeof visit !== "function") {
        throw new TypeError(`Failed to execute 'forEach' on '${Class.name}': parameter 1 is not of type 'Function'.`);
      }
      for (let index = 0; index < pairs.length; index++, pairs = pairsOf(this)) {
        visit.call(receiver, pairs[index][1], pairs[index][0], this);
      }
    },
  };
  Object.assign(Class.prototype, methods);
  Object.defineProperty(Class.prototype, Symbol.iterator, {
    value: methods.entries,
    writable: true,
    configurable: true,
  });
}

/** What a custom inspection gives for an instance of a class that shows some properties. */
export function showNamed(name: string, shown: object, depth: number | null, options: object): string {
  return `${name} ${$Platform.inspect(shown, { ...options, depth })}`;
}
