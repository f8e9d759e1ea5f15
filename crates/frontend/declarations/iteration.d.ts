// Iterators, generators and promises.

interface IteratorYieldResult<T> { done?: false; value: T }
interface IteratorReturnResult<Result> { done: true; value: Result }
type IteratorResult<T, Result = any> = IteratorYieldResult<T> | IteratorReturnResult<Result>;
type BuiltinIteratorReturn = undefined;
interface Iterator<T, Result = any, Sent = any> {
  next(sent?: Unsure): IteratorResult<T, Result>;
  return?(result?: Result): IteratorResult<T, Result>;
  throw?(error?: any): IteratorResult<T, Result>;
}
interface Iterable<T, Result = any, Sent = any> { [Symbol.iterator](): Iterator<T, Result, Sent> }
interface IterableIterator<T, Result = any, Sent = any> extends Iterator<T, Result, Sent> {
  [Symbol.iterator](): IterableIterator<T, Result, Sent>;
}
interface IteratorObject<T, Result = unknown, Sent = unknown> extends Iterator<T, Result, Sent>, Disposable {
  drop(count: number): IteratorObject<T, undefined>;
  every(test: (item: T, index: number) => unknown): boolean;
  filter<S extends T>(test: (item: T, index: number) => item is S): IteratorObject<S, undefined>;
  filter(test: (item: T, index: number) => unknown): IteratorObject<T, undefined>;
  find<S extends T>(test: (item: T, index: number) => item is S): S | undefined;
  find(test: (item: T, index: number) => unknown): T | undefined;
  flatMap<U>(change: (item: T, index: number) => Iterator<U> | Iterable<U>): IteratorObject<U, undefined>;
  forEach(visit: (item: T, index: number) => void): void;
  map<U>(change: (item: T, index: number) => U): IteratorObject<U, undefined>;
  reduce(fold: (total: T, item: T, index: number) => T): T;
  reduce(fold: (total: T, item: T, index: number) => T, start: T): T;
  reduce<U>(fold: (total: U, item: T, index: number) => U, start: U): U;
  some(test: (item: T, index: number) => unknown): boolean;
  take(count: number): IteratorObject<T, undefined>;
  toArray(): T[];
  [Symbol.iterator](): IteratorObject<T, Result, Sent>;
  readonly [Symbol.toStringTag]: string;
}
interface IteratorConstructor {
  new <T, Result = undefined, Sent = unknown>(): IteratorObject<T, Result, Sent>;
  readonly prototype: IteratorObject<any, any, any>;
  concat<T>(...sources: Iterable<T>[]): IteratorObject<Unsure, undefined>;
  from<T>(source: Iterator<T> | Iterable<T>): IteratorObject<T, undefined>;
  zip: Unsure;
  zipKeyed: Unsure;
}
declare var Iterator: IteratorConstructor;
interface ArrayIterator<T> extends IteratorObject<T, undefined> { [Symbol.iterator](): ArrayIterator<T> }
interface MapIterator<T> extends IteratorObject<T, undefined> { [Symbol.iterator](): MapIterator<T> }
interface SetIterator<T> extends IteratorObject<T, undefined> { [Symbol.iterator](): SetIterator<T> }
interface StringIterator<T> extends IteratorObject<T, undefined> { [Symbol.iterator](): StringIterator<T> }
interface RegExpStringIterator<T> extends IteratorObject<T, undefined> { [Symbol.iterator](): RegExpStringIterator<T> }
interface Generator<T = unknown, Result = any, Sent = any> extends IteratorObject<T, Result, Sent> {
  return(result: Result): IteratorResult<T, Result>;
  throw(error: any): IteratorResult<T, Result>;
  [Symbol.iterator](): Generator<T, Result, Sent>;
}

interface AsyncIterator<T, Result = any, Sent = any> {
  next(sent?: Unsure): Promise<IteratorResult<T, Result>>;
  return?(result?: Result | PromiseLike<Result>): Promise<IteratorResult<T, Result>>;
  throw?(error?: any): Promise<IteratorResult<T, Result>>;
}
interface AsyncIterable<T, Result = any, Sent = any> { [Symbol.asyncIterator](): AsyncIterator<T, Result, Sent> }
interface AsyncIterableIterator<T, Result = any, Sent = any> extends AsyncIterator<T, Result, Sent> {
  [Symbol.asyncIterator](): AsyncIterableIterator<T, Result, Sent>;
}
interface AsyncIteratorObject<T, Result = unknown, Sent = unknown> extends AsyncIterator<T, Result, Sent>, AsyncDisposable {
  [Symbol.asyncIterator](): AsyncIteratorObject<T, Result, Sent>;
}
interface AsyncGenerator<T = unknown, Result = any, Sent = any> extends AsyncIteratorObject<T, Result, Sent> {
  return(result: Result | PromiseLike<Result>): Promise<IteratorResult<T, Result>>;
  throw(error: any): Promise<IteratorResult<T, Result>>;
  [Symbol.asyncIterator](): AsyncGenerator<T, Result, Sent>;
}

interface PromiseLike<T> {
  then<Kept = T, Caught = never>(
    fulfilled?: ((value: T) => Kept | PromiseLike<Kept>) | null,
    rejected?: ((reason: any) => Caught | PromiseLike<Caught>) | null,
  ): PromiseLike<Kept | Caught>;
}
interface Promise<T> {
  then<Kept = T, Caught = never>(
    fulfilled?: ((value: T) => Kept | PromiseLike<Kept>) | null,
    rejected?: ((reason: any) => Caught | PromiseLike<Caught>) | null,
  ): Promise<Kept | Caught>;
  catch<Caught = never>(rejected?: ((reason: any) => Caught | PromiseLike<Caught>) | null): Promise<T | Caught>;
  finally(settled?: (() => void) | null): Promise<T>;
  readonly [Symbol.toStringTag]: string;
}
interface PromiseFulfilledResult<T> { status: "fulfilled"; value: T }
interface PromiseRejectedResult { status: "rejected"; reason: any }
type PromiseSettledResult<T> = PromiseFulfilledResult<T> | PromiseRejectedResult;
interface PromiseWithResolvers<T> {
  promise: Promise<T>;
  resolve: (value: T | PromiseLike<T>) => void;
  reject: (reason?: any) => void;
}
interface PromiseConstructor {
  new <T>(start: (resolve: (value: T | PromiseLike<T>) => void, reject: (reason?: any) => void) => void): Promise<T>;
  readonly prototype: Promise<any>;
  all<All extends readonly unknown[] | []>(all: All): Promise<{ -readonly [I in keyof All]: Awaited<All[I]> }>;
  all<T>(all: Iterable<T | PromiseLike<T>>): Promise<Awaited<T>[]>;
  allSettled<All extends readonly unknown[] | []>(all: All): Promise<{ -readonly [I in keyof All]: PromiseSettledResult<Awaited<All[I]>> }>;
  allSettled<T>(all: Iterable<T | PromiseLike<T>>): Promise<PromiseSettledResult<Awaited<T>>[]>;
  any<All extends readonly unknown[] | []>(all: All): Promise<Awaited<All[number]>>;
  any<T>(all: Iterable<T | PromiseLike<T>>): Promise<Awaited<T>>;
  race<All extends readonly unknown[] | []>(all: All): Promise<Awaited<All[number]>>;
  race<T>(all: Iterable<T | PromiseLike<T>>): Promise<Awaited<T>>;
  reject<T = never>(reason?: any): Promise<T>;
  resolve(): Promise<void>;
  resolve<T>(value: T): Promise<Awaited<T>>;
  resolve<T>(value: T | PromiseLike<T>): Promise<Awaited<T>>;
  try<T, Args extends unknown[]>(run: (...args: Args) => T | PromiseLike<T>, ...args: Args): Promise<Awaited<T>>;
  allKeyed: Unsure;
  allSettledKeyed: Unsure;
  withResolvers<T>(): PromiseWithResolvers<T>;
  readonly [Symbol.species]: PromiseConstructor;
}
declare var Promise: PromiseConstructor;
