// Deep equality, as `assert` has it.

import { bytesOfView } from "../buffer/encodings.ts";

/** `partial` asks only that the first value has all that the second has. */
export type Mode = "loose" | "strict" | "partial";

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const tagOf = (value: object): string => Object.prototype.toString.call(value);
const isListed = (object: object, key: PropertyKey): boolean => Object.prototype.propertyIsEnumerable.call(object, key);

class Comparison {
  /** The pairs that are being compared. Meeting one again proves no difference. */
  readonly #open = new Map<object, Set<object>>();

  constructor(readonly mode: Mode) {}

  equal(left: any, right: any): boolean {
    if (Object.is(left, right)) return true;
    if (!isObject(left) || !isObject(right)) {
      // biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
      return this.mode === "loose" && !isObject(left) && !isObject(right) && left == right;
    }
    if (this.mode === "strict" && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    if (tagOf(left) !== tagOf(right) || Array.isArray(left) !== Array.isArray(right)) return false;
    const partners = this.#open.getOrInsertComputed(left, () => new Set());
    if (partners.has(right)) return true;
    partners.add(right);
    const isEqual = this.#contents(left, right) && this.#properties(left, right);
    partners.delete(right);
    return isEqual;
  }

  #fits(actual: number, expected: number): boolean {
    return this.mode === "partial" ? actual >= expected : actual === expected;
  }

  #contents(left: any, right: any): boolean {
    const kind = $Library.classOf(left);
    if (Array.isArray(left)) return this.mode === "partial" ? this.#inOrder(left, right) : left.length === right.length;
    if (kind !== $Library.classOf(right)) return kind === "Proxy" || $Library.classOf(right) === "Proxy";
    switch (kind) {
      case "Date":
      case "Number":
      case "String":
      case "Boolean":
      case "BigInt":
      case "Symbol":
        return Object.is(left.valueOf(), right.valueOf());
      case "RegExp":
        return String(left) === String(right) && left.lastIndex === right.lastIndex;
      case "Error":
        return ["name", "message", "cause", "errors"].every(
          (key) =>
            (this.mode === "partial" && !right[key]) ||
            (key in left === key in right && this.equal(left[key], right[key])),
        );
      case "Set":
      case "Map":
        return this.#fits(left.size, right.size) && this.#members(left, right);
      case "ArrayBuffer":
        return this.#contents(new Uint8Array(left), new Uint8Array(right));
      case "WeakMap":
      case "WeakSet":
      case "Promise":
        return false;
    }
    if (!ArrayBuffer.isView(left)) return typeof left.href !== "string" || left.href === right.href;
    if (this.mode === "partial") return this.#inOrder(bytesOfView(left), bytesOfView(right));
    return $Bytes.compare(bytesOfView(left), bytesOfView(right)) === 0;
  }

  #inOrder(actual: Iterable<unknown>, expected: ArrayLike<unknown>): boolean {
    let found = 0;
    for (const item of actual) if (found < expected.length && this.equal(item, expected[found])) found++;
    return found === expected.length;
  }

  #members(actual: Map<unknown, unknown>, expected: Map<unknown, unknown>): boolean {
    const isShared = ([key, value]: unknown[], other: Map<unknown, unknown>): boolean =>
      other.has(key) && (!other.get || Object.is(other.get(key), value));
    const candidates = [...actual.entries()].filter((entry) => !isShared(entry, expected));
    return [...expected.entries()].every((entry) => {
      if (isShared(entry, actual)) return true;
      const at = candidates.findIndex(
        ([key, value]) => this.equal(key, entry[0]) && (!actual.get || this.equal(value, entry[1])),
      );
      return at >= 0 && candidates.splice(at, 1).length > 0;
    });
  }

  #keys(object: object): PropertyKey[] {
    const hasElements = ArrayBuffer.isView(object) || (this.mode === "partial" && Array.isArray(object));
    const names = Object.keys(object).filter((name) => !hasElements || !/^\d+$/.test(name));
    return this.mode === "loose"
      ? names
      : [...names, ...Object.getOwnPropertySymbols(object).filter((key) => isListed(object, key))];
  }

  #properties(left: any, right: any): boolean {
    const keys = this.#keys(right);
    return (
      this.#fits(this.#keys(left).length, keys.length) &&
      keys.every((key) => isListed(left, key) && this.equal(left[key], right[key]))
    );
  }
}

export const deeplyEqual = (left: unknown, right: unknown, mode: Mode): boolean =>
  new Comparison(mode).equal(left, right);
