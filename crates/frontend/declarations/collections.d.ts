// Maps, sets and weak references.

interface ReadonlyMap<K, V> {
  readonly size: number;
  get(key: K): V | undefined;
  has(key: K): boolean;
  forEach(visit: (value: V, key: K, map: ReadonlyMap<K, V>) => void, self?: any): void;
  entries(): MapIterator<[K, V]>;
  keys(): MapIterator<K>;
  values(): MapIterator<V>;
  [Symbol.iterator](): MapIterator<[K, V]>;
}
interface Map<K, V> extends ReadonlyMap<K, V> {
  clear(): void;
  delete(key: K): boolean;
  forEach(visit: (value: V, key: K, map: Map<K, V>) => void, self?: any): void;
  getOrInsert(key: K, value: V): V;
  getOrInsertComputed(key: K, make: (key: K) => V): V;
  set(key: K, value: V): this;
  readonly [Symbol.toStringTag]: string;
}
interface MapConstructor {
  new (): Map<any, any>;
  new <K, V>(entries?: Iterable<readonly [K, V]> | null): Map<K, V>;
  readonly prototype: Map<any, any>;
  groupBy<K, T>(items: Iterable<T>, keyOf: (item: T, index: number) => K): Map<K, T[]>;
  readonly [Symbol.species]: MapConstructor;
}
declare var Map: MapConstructor;

interface ReadonlySetLike<T> { readonly size: number; has(item: T): boolean; keys(): Iterator<T> }
interface ReadonlySet<T> {
  forEach(visit: (item: T, again: T, set: ReadonlySet<T>) => void, self?: any): void;
  readonly size: number;
  has(item: T): boolean;
  entries(): SetIterator<[T, T]>;
  keys(): SetIterator<T>;
  values(): SetIterator<T>;
  difference<U>(other: ReadonlySetLike<U>): Set<T>;
  intersection<U>(other: ReadonlySetLike<U>): Set<T & U>;
  symmetricDifference<U>(other: ReadonlySetLike<U>): Set<T | U>;
  union<U>(other: ReadonlySetLike<U>): Set<T | U>;
  isDisjointFrom(other: ReadonlySetLike<unknown>): boolean;
  isSubsetOf(other: ReadonlySetLike<unknown>): boolean;
  isSupersetOf(other: ReadonlySetLike<unknown>): boolean;
  [Symbol.iterator](): SetIterator<T>;
}
interface Set<T> extends ReadonlySet<T> {
  add(item: T): this;
  clear(): void;
  delete(item: T): boolean;
  forEach(visit: (item: T, again: T, set: Set<T>) => void, self?: any): void;
  readonly [Symbol.toStringTag]: string;
}
interface SetConstructor {
  new <T = any>(items?: readonly T[] | null): Set<T>;
  new <T>(items?: Iterable<T> | null): Set<T>;
  readonly prototype: Set<any>;
  readonly [Symbol.species]: SetConstructor;
}
declare var Set: SetConstructor;

type WeakKey = object | symbol;
interface WeakMap<K extends WeakKey, V> {
  delete(key: K): boolean;
  get(key: K): V | undefined;
  getOrInsert(key: K, value: V): V;
  getOrInsertComputed(key: K, make: (key: K) => V): V;
  has(key: K): boolean;
  set(key: K, value: V): this;
  readonly [Symbol.toStringTag]: string;
}
interface WeakMapConstructor {
  new <K extends WeakKey = WeakKey, V = any>(entries?: Iterable<readonly [K, V]> | null): WeakMap<K, V>;
  readonly prototype: WeakMap<WeakKey, any>;
}
declare var WeakMap: WeakMapConstructor;
interface WeakSet<T extends WeakKey> {
  add(item: T): this;
  delete(item: T): boolean;
  has(item: T): boolean;
  readonly [Symbol.toStringTag]: string;
}
interface WeakSetConstructor {
  new <T extends WeakKey = WeakKey>(items?: Iterable<T> | null): WeakSet<T>;
  readonly prototype: WeakSet<WeakKey>;
}
declare var WeakSet: WeakSetConstructor;
interface WeakRef<T extends WeakKey> { deref(): T | undefined; readonly [Symbol.toStringTag]: "WeakRef" }
interface WeakRefConstructor { new <T extends WeakKey>(target: T): WeakRef<T>; readonly prototype: WeakRef<any> }
declare var WeakRef: WeakRefConstructor;
interface FinalizationRegistry<Held> {
  register(target: WeakKey, held: Held, token?: WeakKey): void;
  unregister(token: WeakKey): boolean;
  readonly [Symbol.toStringTag]: "FinalizationRegistry";
}
interface FinalizationRegistryConstructor {
  new <Held>(clean: (held: Held) => void): FinalizationRegistry<Held>;
  readonly prototype: FinalizationRegistry<any>;
}
declare var FinalizationRegistry: FinalizationRegistryConstructor;
