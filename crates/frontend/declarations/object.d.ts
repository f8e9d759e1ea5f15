// Objects, functions, symbols, errors and reflection.

declare var NaN: number;
declare var Infinity: number;
declare function eval(source: string): any;
declare function parseInt(text: string, radix?: number): number;
declare function parseFloat(text: string): number;
declare function isNaN(value: number): boolean;
declare function isFinite(value: number): boolean;
declare function decodeURI(text: string): string;
declare function decodeURIComponent(text: string): string;
declare function encodeURI(text: string): string;
declare function encodeURIComponent(text: string | number | boolean): string;
declare function escape(text: string): string;
declare function unescape(text: string): string;

interface Object {
  constructor: Function;
  hasOwnProperty(key: PropertyKey): boolean;
  isPrototypeOf(value: Object): boolean;
  propertyIsEnumerable(key: PropertyKey): boolean;
  toLocaleString(): string;
  toString(): string;
  valueOf(): Object;
}
interface ObjectConstructor {
  (): any;
  (value: any): any;
  new (value?: any): Object;
  readonly prototype: Object;
  assign<T extends {}, A>(target: T, a: A): T & A;
  assign<T extends {}, A, B>(target: T, a: A, b: B): T & A & B;
  assign<T extends {}, A, B, C>(target: T, a: A, b: B, c: C): T & A & B & C;
  assign(target: object, ...sources: any[]): any;
  create(prototype: object | null, properties?: PropertyDescriptorMap & ThisType<any>): any;
  defineProperties<T>(target: T, properties: PropertyDescriptorMap & ThisType<any>): T;
  defineProperty<T>(target: T, key: PropertyKey, descriptor: PropertyDescriptor & ThisType<any>): T;
  entries<V>(source: { [key: string]: V } | ArrayLike<V>): [string, V][];
  entries(source: {}): [string, any][];
  freeze<F extends Function>(target: F): F;
  freeze<T extends { [key: string]: Leaf | object | null | undefined }, Leaf extends string | number | boolean | bigint | symbol>(target: T): Readonly<T>;
  freeze<T>(target: T): Readonly<T>;
  fromEntries<V = any>(entries: Iterable<readonly [PropertyKey, V]>): { [key: string]: V };
  fromEntries(entries: Iterable<readonly any[]>): any;
  getOwnPropertyDescriptor(target: any, key: PropertyKey): PropertyDescriptor | undefined;
  getOwnPropertyDescriptors<T>(target: T): { [Key in keyof T]: TypedPropertyDescriptor<T[Key]> } & { [key: string]: PropertyDescriptor };
  getOwnPropertyNames(target: any): string[];
  getOwnPropertySymbols(target: any): symbol[];
  getPrototypeOf(target: any): any;
  groupBy<K extends PropertyKey, T>(items: Iterable<T>, keyOf: (item: T, index: number) => K): Partial<Record<K, T[]>>;
  hasOwn(target: object, key: PropertyKey): boolean;
  is(a: any, b: any): boolean;
  isExtensible(target: any): boolean;
  isFrozen(target: any): boolean;
  isSealed(target: any): boolean;
  keys(source: {}): string[];
  preventExtensions<T>(target: T): T;
  seal<T>(target: T): T;
  setPrototypeOf(target: any, prototype: object | null): any;
  values<V>(source: { [key: string]: V } | ArrayLike<V>): V[];
  values(source: {}): any[];
}
declare var Object: ObjectConstructor;
interface PropertyDescriptor {
  value?: any;
  get?(): any;
  set?(value: any): void;
  writable?: boolean;
  enumerable?: boolean;
  configurable?: boolean;
}
interface TypedPropertyDescriptor<V> {
  value?: V;
  get?: () => V;
  set?: (value: V) => void;
  writable?: boolean;
  enumerable?: boolean;
  configurable?: boolean;
}
interface PropertyDescriptorMap { [key: PropertyKey]: PropertyDescriptor }

interface Function {
  readonly length: number;
  readonly name: string;
  prototype: any;
  arguments: any;
  caller: Function;
  apply(self: any, args?: any): any;
  bind(self: any, ...args: any[]): any;
  call(self: any, ...args: any[]): any;
  toString(): string;
  [Symbol.hasInstance](value: any): boolean;
  [Symbol.metadata]: DecoratorMetadata | null;
}
interface CallableFunction extends Function {
  apply<R>(this: (...args: never) => R, self: any, args?: any): R;
  bind<F>(this: F, self: any): OmitThisParameter<F>;
  bind(self: any, ...args: any[]): Unsure;
  call<R>(this: (...args: never) => R, self: any, ...args: Unsure[]): R;
}
interface NewableFunction extends Function {}
interface FunctionConstructor {
  (...parts: string[]): Function;
  new (...parts: string[]): Function;
  readonly prototype: Function;
}
declare var Function: FunctionConstructor;
interface IArguments {
  [index: number]: any;
  length: number;
  callee: Function;
  [Symbol.iterator](): ArrayIterator<any>;
}

interface Boolean { valueOf(): boolean }
interface BooleanConstructor {
  <T>(value?: T): boolean;
  new (value?: any): Boolean;
  readonly prototype: Boolean;
}
declare var Boolean: BooleanConstructor;

interface Symbol {
  readonly description: string | undefined;
  toString(): string;
  valueOf(): symbol;
  [Symbol.toPrimitive](hint: string): symbol;
  readonly [Symbol.toStringTag]: string;
}
interface SymbolConstructor {
  (description?: string | number): symbol;
  readonly prototype: Symbol;
  for(key: string): symbol;
  keyFor(symbol: symbol): string | undefined;
  readonly asyncDispose: unique symbol;
  readonly asyncIterator: unique symbol;
  readonly dispose: unique symbol;
  readonly hasInstance: unique symbol;
  readonly isConcatSpreadable: unique symbol;
  readonly iterator: unique symbol;
  readonly match: unique symbol;
  readonly matchAll: unique symbol;
  readonly metadata: unique symbol;
  readonly replace: unique symbol;
  readonly search: unique symbol;
  readonly species: unique symbol;
  readonly split: unique symbol;
  readonly toPrimitive: unique symbol;
  readonly toStringTag: unique symbol;
  readonly unscopables: unique symbol;
}
declare var Symbol: SymbolConstructor;

interface Error { name: string; message: string; stack?: string; cause?: unknown }
interface ErrorOptions { cause?: unknown }
interface ErrorConstructor {
  (message?: string, options?: ErrorOptions): Error;
  new (message?: string, options?: ErrorOptions): Error;
  readonly prototype: Error;
  stackTraceLimit: number;
  captureStackTrace(target: object, above?: Function): void;
  isError(value: unknown): value is Error;
  prepareStackTrace: Unsure;
}
declare var Error: ErrorConstructor;
interface EvalError extends Error {}
interface EvalErrorConstructor extends ErrorConstructor { readonly prototype: EvalError }
declare var EvalError: EvalErrorConstructor;
interface RangeError extends Error {}
interface RangeErrorConstructor extends ErrorConstructor { readonly prototype: RangeError }
declare var RangeError: RangeErrorConstructor;
interface ReferenceError extends Error {}
interface ReferenceErrorConstructor extends ErrorConstructor { readonly prototype: ReferenceError }
declare var ReferenceError: ReferenceErrorConstructor;
interface SyntaxError extends Error {}
interface SyntaxErrorConstructor extends ErrorConstructor { readonly prototype: SyntaxError }
declare var SyntaxError: SyntaxErrorConstructor;
interface TypeError extends Error {}
interface TypeErrorConstructor extends ErrorConstructor { readonly prototype: TypeError }
declare var TypeError: TypeErrorConstructor;
interface URIError extends Error {}
interface URIErrorConstructor extends ErrorConstructor { readonly prototype: URIError }
declare var URIError: URIErrorConstructor;
interface AggregateError extends Error { errors: any[] }
interface AggregateErrorConstructor {
  (errors: Iterable<any>, message?: string, options?: ErrorOptions): AggregateError;
  new (errors: Iterable<any>, message?: string, options?: ErrorOptions): AggregateError;
  readonly prototype: AggregateError;
}
declare var AggregateError: AggregateErrorConstructor;
interface SuppressedError extends Error { error: any; suppressed: any }
interface SuppressedErrorConstructor {
  (error: any, suppressed: any, message?: string): SuppressedError;
  new (error: any, suppressed: any, message?: string): SuppressedError;
  readonly prototype: SuppressedError;
}
declare var SuppressedError: SuppressedErrorConstructor;

interface JSON {
  parse(text: string, revive?: (this: any, key: string, value: any, context: Unsure) => any): any;
  stringify(value: any, replace?: (this: any, key: string, value: any) => any, indent?: string | number): string;
  stringify(value: any, keys?: (string | number)[] | null, indent?: string | number): string;
  rawJSON(text: Unsure): Unsure;
  isRawJSON(value: unknown): boolean;
  readonly [Symbol.toStringTag]: string;
}
declare var JSON: JSON;

declare namespace Reflect {
  function apply(target: Function, self: any, args: ArrayLike<any>): Unsure;
  function construct(target: Function, args: ArrayLike<any>, newTarget?: Function): Unsure;
  function defineProperty(target: object, key: PropertyKey, descriptor: PropertyDescriptor & ThisType<any>): boolean;
  function deleteProperty(target: object, key: PropertyKey): boolean;
  function get(target: object, key: PropertyKey, receiver?: unknown): Unsure;
  function getOwnPropertyDescriptor(target: object, key: PropertyKey): TypedPropertyDescriptor<Unsure> | undefined;
  function getPrototypeOf(target: object): object | null;
  function has(target: object, key: PropertyKey): boolean;
  function isExtensible(target: object): boolean;
  function ownKeys(target: object): (string | symbol)[];
  function preventExtensions(target: object): boolean;
  function set(target: object, key: PropertyKey, value: any, receiver?: any): boolean;
  function setPrototypeOf(target: object, prototype: object | null): boolean;
}
interface ProxyHandler<T extends object> {
  apply?(target: T, self: any, args: any[]): any;
  construct?(target: T, args: any[], newTarget: Function): object;
  defineProperty?(target: T, key: string | symbol, descriptor: PropertyDescriptor): boolean;
  deleteProperty?(target: T, key: string | symbol): boolean;
  get?(target: T, key: string | symbol, receiver: any): any;
  getOwnPropertyDescriptor?(target: T, key: string | symbol): PropertyDescriptor | undefined;
  getPrototypeOf?(target: T): object | null;
  has?(target: T, key: string | symbol): boolean;
  isExtensible?(target: T): boolean;
  ownKeys?(target: T): ArrayLike<string | symbol>;
  preventExtensions?(target: T): boolean;
  set?(target: T, key: string | symbol, value: any, receiver: any): boolean;
  setPrototypeOf?(target: T, prototype: object | null): boolean;
}
interface ProxyConstructor {
  new <T extends object>(target: T, handler: ProxyHandler<T>): T;
  revocable<T extends object>(target: T, handler: ProxyHandler<T>): { proxy: T; revoke: () => void };
}
declare var Proxy: ProxyConstructor;

interface Disposable { [Symbol.dispose](): void }
interface AsyncDisposable { [Symbol.asyncDispose](): PromiseLike<void> }
interface DisposableStack extends Disposable {
  readonly disposed: boolean;
  adopt<T>(value: T, release: (value: T) => void): T;
  defer(release: () => void): void;
  dispose(): void;
  move(): DisposableStack;
  use<T extends Disposable | null | undefined>(value: T): T;
  readonly [Symbol.toStringTag]: string;
}
interface DisposableStackConstructor { new (): DisposableStack; readonly prototype: DisposableStack }
declare var DisposableStack: DisposableStackConstructor;
interface AsyncDisposableStack {
  readonly disposed: boolean;
  adopt<T>(value: T, release: (value: T) => PromiseLike<void> | void): T;
  defer(release: () => PromiseLike<void> | void): void;
  disposeAsync(): Promise<void>;
  move(): AsyncDisposableStack;
  use<T extends AsyncDisposable | Disposable | null | undefined>(value: T): T;
  [Symbol.asyncDispose](): Promise<void>;
  readonly [Symbol.toStringTag]: string;
}
interface AsyncDisposableStackConstructor { new (): AsyncDisposableStack; readonly prototype: AsyncDisposableStack }
declare var AsyncDisposableStack: AsyncDisposableStackConstructor;
