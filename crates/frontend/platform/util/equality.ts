// Deep equality, as `assert` has it.

/**
 * `structural` is `strict` without regard to prototypes. `partial` asks only that the first value has all that the second
 * has.
 */
export type Mode = "loose" | "strict" | "structural" | "partial";

/** By their tags, the web's classes whose state Node compares, and the accessors that show it. */
const STATE: Record<string, string[] | undefined> = {
  "[object AbortSignal]": ["aborted", "reason"],
  "[object CustomEvent]": ["type", "detail"],
  "[object Event]": ["type"],
  "[object TextDecoder]": ["encoding", "fatal", "ignoreBOM"],
  "[object URL]": ["href"],
};

/** The classes whose instances stand for one primitive. */
const WRAPPERS: Record<string, { prototype: { valueOf(): unknown } } | undefined> = {
  BigInt,
  Boolean,
  Date,
  Number,
  String,
  Symbol,
};

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const tagOf = (value: object): string => Object.prototype.toString.call(value);
const isListed = (object: object, key: PropertyKey): boolean => Object.prototype.propertyIsEnumerable.call(object, key);

// biome-ignore lint/suspicious/noDoubleEquals: this is the loose comparison
export const looselyEqual = (left: unknown, right: unknown): boolean => left == right || Object.is(left, right);

/** The built-in class that decides how an object is compared, whatever its prototype says. */
function kindOf(object: object): string | undefined {
  if (Array.isArray(object)) return "Array";
  const kind = $Platform.classOf(object);
  if (kind !== undefined && kind !== "Proxy" && kind !== "Module") return kind;
  return object instanceof Error ? "Error" : undefined;
}

function haveSameClass(left: object, right: object): boolean {
  if (Object.getPrototypeOf(left) === Object.getPrototypeOf(right)) return true;
  return (
    left.constructor !== undefined && !Object.hasOwn(left, "constructor") && left.constructor === right.constructor
  );
}

function bytesOf(binary: ArrayBuffer | ArrayBufferView): Uint8Array {
  if (binary.byteLength === 0) return new Uint8Array();
  return ArrayBuffer.isView(binary)
    ? new Uint8Array(binary.buffer, binary.byteOffset, binary.byteLength)
    : new Uint8Array(binary);
}

class Comparison {
  /** The pairs that are being compared. Meeting one again proves no difference. */
  readonly #open = new Map<object, Set<object>>();

  constructor(readonly mode: Mode) {}

  equal(left: any, right: any): boolean {
    if (Object.is(left, right)) return true;
    if (!isObject(left) || !isObject(right)) {
      return this.mode === "loose" && !isObject(left) && !isObject(right) && looselyEqual(left, right);
    }
    const kind = kindOf(left);
    const tag = tagOf(left);
    if (kind !== kindOf(right) || tag !== tagOf(right)) return false;
    if (this.mode === "strict" && !haveSameClass(left, right)) return false;
    const partners = this.#open.getOrInsertComputed(left, () => new Set());
    if (partners.has(right)) return true;
    partners.add(right);
    const isEqual =
      (kind ? this.#contents(kind, left, right) : this.#agree(STATE[tag] ?? [], left, right)) &&
      this.#properties(left, right, kind === "Array" || ArrayBuffer.isView(left));
    partners.delete(right);
    if (partners.size === 0) this.#open.delete(left);
    return isEqual;
  }

  #fits(actual: number, expected: number): boolean {
    return this.mode === "partial" ? actual >= expected : actual === expected;
  }

  #agree(keys: string[], left: any, right: any): boolean {
    return keys.every((key) => this.equal(left[key], right[key]));
  }

  #contents(kind: string, left: any, right: any): boolean {
    const wrapper = WRAPPERS[kind]?.prototype;
    if (wrapper) return Object.is(wrapper.valueOf.call(left), wrapper.valueOf.call(right));
    switch (kind) {
      case "Array":
        return this.#elements(left, right);
      case "RegExp":
        return left.source === right.source && left.flags === right.flags && left.lastIndex === right.lastIndex;
      case "Error":
        return this.#errors(left, right);
      case "Set":
      case "Map":
        return this.#fits(left.size, right.size) && this.#members(left, right, kind === "Map");
      case "WeakMap":
      case "WeakSet":
      case "Promise":
        return false;
    }
    return kind?.endsWith("ArrayBuffer") || ArrayBuffer.isView(left) ? this.#binary(kind, left, right) : true;
  }

  #errors(left: any, right: any): boolean {
    const hasCause = Object.hasOwn(right, "cause");
    const keys = ["name", "message", "cause", "errors"];
    if (this.mode !== "partial") return Object.hasOwn(left, "cause") === hasCause && this.#agree(keys, left, right);
    const asked = keys.filter((key) => right[key] !== undefined && (key !== "message" || right.message !== ""));
    return (!hasCause || Object.hasOwn(left, "cause")) && this.#agree(asked, left, right);
  }

  #binary(kind: string, left: any, right: any): boolean {
    const hasElements = !kind?.endsWith("ArrayBuffer") && kind !== "DataView";
    if (this.mode === "partial")
      return hasElements ? this.#inOrder(left, right) : this.#inOrder(bytesOf(left), bytesOf(right));
    if (this.mode === "loose" && kind.startsWith("Float")) {
      return left.length === right.length && left.every((element: number, at: number) => element === right[at]);
    }
    return $Bytes.compare(bytesOf(left), bytesOf(right)) === 0;
  }

  #elements(left: unknown[], right: unknown[]): boolean {
    if (!this.#fits(left.length, right.length)) return false;
    if (this.mode === "partial")
      return this.#inOrder(Object.values(elementsOf(left)), Object.values(elementsOf(right)));
    for (let at = 0; at < right.length; at++) {
      const isHole = (array: unknown[]): boolean => array[at] === undefined && !Object.hasOwn(array, at);
      if (isHole(left) && isHole(right)) return this.#properties(elementsOf(left, at), elementsOf(right, at), false);
      if (!this.equal(left[at], right[at]) || isHole(left) !== isHole(right)) return false;
    }
    return true;
  }

  /** Whether the expected elements come among the actual ones, in their order. */
  #inOrder(actual: ArrayLike<unknown>, expected: ArrayLike<unknown>): boolean {
    let found = 0;
    for (let at = 0; at < actual.length && found < expected.length; at++) {
      if (this.equal(actual[at], expected[found])) found++;
    }
    return found === expected.length;
  }

  /** Members whose keys the other side has too are paired at once. Only the rest are searched for. */
  #members(actual: Map<unknown, unknown>, expected: Map<unknown, unknown>, isMap: boolean): boolean {
    const paired = new Set<unknown>();
    const sought: [unknown, unknown][] = [];
    for (const [key, value] of expected.entries()) {
      if (actual.has(key) && (!isMap || this.equal(actual.get(key), value))) paired.add(key);
      else if (isObject(key) || this.mode === "loose") sought.push([key, value]);
      else return false;
    }
    const candidates = new Map(sought.length > 0 ? [...actual.entries()].filter(([key]) => !paired.has(key)) : []);
    return sought.every(([wantedKey, wantedValue]) => {
      for (const [key, value] of candidates) {
        if (this.equal(key, wantedKey) && (!isMap || this.equal(value, wantedValue))) return candidates.delete(key);
      }
      return false;
    });
  }

  #keys(object: object, skipsElements: boolean): PropertyKey[] {
    const keys = skipsElements
      ? $Platform.namedKeys(object)
      : Reflect.ownKeys(object).filter((key) => isListed(object, key));
    return this.mode === "loose" ? keys.filter((key) => typeof key === "string") : keys;
  }

  #properties(left: any, right: any, skipsElements: boolean): boolean {
    const keys = this.#keys(right, skipsElements);
    if (!this.#fits(this.#keys(left, skipsElements).length, keys.length)) return false;
    for (const key of keys) if (!isListed(left, key) || !this.equal(left[key], right[key])) return false;
    return true;
  }
}

/** The elements that an array has from an index on, as an object. It takes no longer for the holes between them. */
function elementsOf(array: unknown[], start = 0): Record<string, unknown> {
  const named = new Set($Platform.namedKeys(array));
  return Object.fromEntries(Object.entries(array).filter(([key]) => !named.has(key) && Number(key) >= start));
}

export const deeplyEqual = (left: unknown, right: unknown, mode: Mode): boolean =>
  new Comparison(mode).equal(left, right);
