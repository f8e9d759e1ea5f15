// Arrays. The callbacks of the two kinds see different arrays, so neither extends the other.

interface ArrayLike<T> { readonly length: number; readonly [index: number]: T }
interface ConcatArray<T> extends ArrayLike<T> {
  join(separator?: string): string;
  slice(start?: number, end?: number): T[];
}
type FlatOnce<Item> = Item extends readonly (infer Inner)[] ? Inner : Item;
type FlatArray<Nested, Depth extends number> = Unsure;
interface ReadonlyArray<T> {
  readonly [index: number]: T;
  readonly length: number;
  at(index: number): T | undefined;
  concat(...parts: ConcatArray<T>[]): T[];
  concat(...parts: (T | ConcatArray<T>)[]): T[];
  entries(): ArrayIterator<[number, T]>;
  every<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S, self?: any): this is readonly S[];
  every(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): boolean;
  filter<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S, self?: any): S[];
  filter(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): T[];
  find<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S, self?: any): S | undefined;
  find(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): T | undefined;
  findIndex(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): number;
  findLast<S extends T>(test: (item: T, index: number, array: readonly T[]) => item is S, self?: any): S | undefined;
  findLast(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): T | undefined;
  findLastIndex(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): number;
  flat(): FlatOnce<T>[];
  flat(depth: number | undefined): Unsure[];
  flatMap<U, This = undefined>(change: (this: This, item: T, index: number, array: T[]) => U | readonly U[], self?: This): U[];
  forEach(visit: (item: T, index: number, array: readonly T[]) => void, self?: any): void;
  includes(item: T, from?: number): boolean;
  indexOf(item: T, from?: number): number;
  join(separator?: string): string;
  keys(): ArrayIterator<number>;
  lastIndexOf(item: T, from?: number): number;
  map<U>(change: (item: T, index: number, array: readonly T[]) => U, self?: any): U[];
  reduce(fold: (total: T, item: T, index: number, array: readonly T[]) => T): T;
  reduce(fold: (total: T, item: T, index: number, array: readonly T[]) => T, start: T): T;
  reduce<U>(fold: (total: U, item: T, index: number, array: readonly T[]) => U, start: U): U;
  reduceRight(fold: (total: T, item: T, index: number, array: readonly T[]) => T): T;
  reduceRight(fold: (total: T, item: T, index: number, array: readonly T[]) => T, start: T): T;
  reduceRight<U>(fold: (total: U, item: T, index: number, array: readonly T[]) => U, start: U): U;
  slice(start?: number, end?: number): T[];
  some(test: (item: T, index: number, array: readonly T[]) => unknown, self?: any): boolean;
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toReversed(): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  toSpliced(start: number, count?: number, ...items: T[]): T[];
  toString(): string;
  values(): ArrayIterator<T>;
  with(index: number, item: T): T[];
  [Symbol.iterator](): ArrayIterator<T>;
  readonly [Symbol.unscopables]: Unsure;
}
interface Array<T> {
  [index: number]: T;
  length: number;
  copyWithin(target: number, start: number, end?: number): this;
  fill(item: T, start?: number, end?: number): this;
  pop(): T | undefined;
  push(...items: T[]): number;
  reverse(): T[];
  shift(): T | undefined;
  sort(compare?: (a: T, b: T) => number): this;
  splice(start: number, count?: number, ...items: T[]): T[];
  unshift(...items: T[]): number;
  at(index: number): T | undefined;
  concat(...parts: ConcatArray<T>[]): T[];
  concat(...parts: (T | ConcatArray<T>)[]): T[];
  entries(): ArrayIterator<[number, T]>;
  every<S extends T>(test: (item: T, index: number, array: T[]) => item is S, self?: any): this is S[];
  every(test: (item: T, index: number, array: T[]) => unknown, self?: any): boolean;
  filter<S extends T>(test: (item: T, index: number, array: T[]) => item is S, self?: any): S[];
  filter(test: (item: T, index: number, array: T[]) => unknown, self?: any): T[];
  find<S extends T>(test: (item: T, index: number, array: T[]) => item is S, self?: any): S | undefined;
  find(test: (item: T, index: number, array: T[]) => unknown, self?: any): T | undefined;
  findIndex(test: (item: T, index: number, array: T[]) => unknown, self?: any): number;
  findLast<S extends T>(test: (item: T, index: number, array: T[]) => item is S, self?: any): S | undefined;
  findLast(test: (item: T, index: number, array: T[]) => unknown, self?: any): T | undefined;
  findLastIndex(test: (item: T, index: number, array: T[]) => unknown, self?: any): number;
  flat(): FlatOnce<T>[];
  flat(depth: number | undefined): Unsure[];
  flatMap<U, This = undefined>(change: (this: This, item: T, index: number, array: T[]) => U | readonly U[], self?: This): U[];
  forEach(visit: (item: T, index: number, array: T[]) => void, self?: any): void;
  includes(item: T, from?: number): boolean;
  indexOf(item: T, from?: number): number;
  join(separator?: string): string;
  keys(): ArrayIterator<number>;
  lastIndexOf(item: T, from?: number): number;
  map<U>(change: (item: T, index: number, array: T[]) => U, self?: any): U[];
  reduce(fold: (total: T, item: T, index: number, array: T[]) => T): T;
  reduce(fold: (total: T, item: T, index: number, array: T[]) => T, start: T): T;
  reduce<U>(fold: (total: U, item: T, index: number, array: T[]) => U, start: U): U;
  reduceRight(fold: (total: T, item: T, index: number, array: T[]) => T): T;
  reduceRight(fold: (total: T, item: T, index: number, array: T[]) => T, start: T): T;
  reduceRight<U>(fold: (total: U, item: T, index: number, array: T[]) => U, start: U): U;
  slice(start?: number, end?: number): T[];
  some(test: (item: T, index: number, array: T[]) => unknown, self?: any): boolean;
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toReversed(): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  toSpliced(start: number, count?: number, ...items: T[]): T[];
  toString(): string;
  values(): ArrayIterator<T>;
  with(index: number, item: T): T[];
  [Symbol.iterator](): ArrayIterator<T>;
  readonly [Symbol.unscopables]: Unsure;
}
interface ArrayConstructor {
  (length?: number): any[];
  <T>(length: number): T[];
  <T>(...items: T[]): T[];
  new (length?: number): any[];
  new <T>(length: number): T[];
  new <T>(...items: T[]): T[];
  readonly prototype: any[];
  from<T>(source: Iterable<T> | ArrayLike<T>): T[];
  from<T, U>(source: Iterable<T> | ArrayLike<T>, change: (item: T, index: number) => U, self?: any): U[];
  fromAsync<T>(source: AsyncIterable<T> | Iterable<T | PromiseLike<T>> | ArrayLike<T | PromiseLike<T>>): Promise<T[]>;
  fromAsync<T, U>(source: AsyncIterable<T> | Iterable<T> | ArrayLike<T>, change: (item: Awaited<T>, index: number) => U, self?: any): Promise<Awaited<U>[]>;
  isArray(value: any): value is any[];
  of<T>(...items: T[]): T[];
  readonly [Symbol.species]: ArrayConstructor;
}
declare var Array: ArrayConstructor;
interface TemplateStringsArray extends ReadonlyArray<string> { readonly raw: readonly string[] }
