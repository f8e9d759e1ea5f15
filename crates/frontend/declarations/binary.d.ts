// Buffers and their views.

interface ArrayBuffer {
  readonly byteLength: number;
  readonly detached: boolean;
  readonly maxByteLength: number;
  readonly resizable: boolean;
  resize(length?: number): void;
  slice(start?: number, end?: number): ArrayBuffer;
  transfer(length?: number): ArrayBuffer;
  transferToFixedLength(length?: number): ArrayBuffer;
  readonly [Symbol.toStringTag]: Unsure;
}
interface ArrayBufferConstructor {
  new (length?: number, options?: { maxByteLength?: number }): ArrayBuffer;
  readonly prototype: ArrayBuffer;
  isView(value: any): value is ArrayBufferView;
  readonly [Symbol.species]: ArrayBufferConstructor;
}
declare var ArrayBuffer: ArrayBufferConstructor;
interface ArrayBufferView<Memory = any> { readonly buffer: Unsure; readonly byteLength: number; readonly byteOffset: number }

interface DataView<Memory = any> extends ArrayBufferView {
  getInt8(offset: number): number;
  setInt8(offset: number, value: number): void;
  getUint8(offset: number): number;
  setUint8(offset: number, value: number): void;
  getInt16(offset: number, littleEndian?: boolean): number;
  setInt16(offset: number, value: number, littleEndian?: boolean): void;
  getUint16(offset: number, littleEndian?: boolean): number;
  setUint16(offset: number, value: number, littleEndian?: boolean): void;
  getInt32(offset: number, littleEndian?: boolean): number;
  setInt32(offset: number, value: number, littleEndian?: boolean): void;
  getUint32(offset: number, littleEndian?: boolean): number;
  setUint32(offset: number, value: number, littleEndian?: boolean): void;
  getFloat16(offset: number, littleEndian?: boolean): number;
  setFloat16(offset: number, value: number, littleEndian?: boolean): void;
  getFloat32(offset: number, littleEndian?: boolean): number;
  setFloat32(offset: number, value: number, littleEndian?: boolean): void;
  getFloat64(offset: number, littleEndian?: boolean): number;
  setFloat64(offset: number, value: number, littleEndian?: boolean): void;
  getBigInt64(offset: number, littleEndian?: boolean): bigint;
  setBigInt64(offset: number, value: bigint, littleEndian?: boolean): void;
  getBigUint64(offset: number, littleEndian?: boolean): bigint;
  setBigUint64(offset: number, value: bigint, littleEndian?: boolean): void;
  readonly [Symbol.toStringTag]: string;
}
interface DataViewConstructor {
  new (buffer: Unsure, offset?: number, length?: number): DataView;
  readonly prototype: DataView;
}
declare var DataView: DataViewConstructor;

interface TypedArrayOf<T, Own> extends ArrayBufferView {
  [index: number]: T;
  readonly BYTES_PER_ELEMENT: number;
  readonly length: number;
  at(index: number): T | undefined;
  copyWithin(target: number, start: number, end?: number): this;
  entries(): ArrayIterator<[number, T]>;
  every(test: (item: T, index: number, array: this) => unknown, self?: any): boolean;
  fill(item: T, start?: number, end?: number): this;
  filter(test: (item: T, index: number, array: this) => unknown, self?: any): Own;
  find(test: (item: T, index: number, array: this) => unknown, self?: any): T | undefined;
  findIndex(test: (item: T, index: number, array: this) => unknown, self?: any): number;
  findLast(test: (item: T, index: number, array: this) => unknown, self?: any): T | undefined;
  findLastIndex(test: (item: T, index: number, array: this) => unknown, self?: any): number;
  forEach(visit: (item: T, index: number, array: this) => void, self?: any): void;
  includes(item: T, from?: number): boolean;
  indexOf(item: T, from?: number): number;
  join(separator?: string): string;
  keys(): ArrayIterator<number>;
  lastIndexOf(item: T, from?: number): number;
  map(change: (item: T, index: number, array: this) => T, self?: any): Own;
  reduce(fold: (total: T, item: T, index: number, array: this) => T): T;
  reduce<U>(fold: (total: U, item: T, index: number, array: this) => U, start: U): U;
  reduceRight(fold: (total: T, item: T, index: number, array: this) => T): T;
  reduceRight<U>(fold: (total: U, item: T, index: number, array: this) => U, start: U): U;
  reverse(): this;
  set(source: ArrayLike<T>, offset?: number): void;
  slice(start?: number, end?: number): Own;
  some(test: (item: T, index: number, array: this) => unknown, self?: any): boolean;
  sort(compare?: (a: T, b: T) => number | T): this;
  subarray(start?: number, end?: number): Own;
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toReversed(): Own;
  toSorted(compare?: (a: T, b: T) => number | T): Own;
  toString(): string;
  valueOf(): this;
  values(): ArrayIterator<T>;
  with(index: number, item: T): Own;
  [Symbol.iterator](): ArrayIterator<T>;
}
interface TypedArrayConstructorOf<T, Own> {
  new <Memory = any>(source?: Unsure, offset?: number, length?: number): Own;
  readonly prototype: Own;
  readonly BYTES_PER_ELEMENT: number;
  from(source: Iterable<T> | ArrayLike<T>): Own;
  from<Item>(source: Iterable<Item> | ArrayLike<Item>, change?: (item: Item, index: number) => T, self?: any): Own;
  of(...items: T[]): Own;
}
interface Int8Array<Memory = any> extends TypedArrayOf<number, Int8Array> {
  readonly [Symbol.toStringTag]: "Int8Array";
}
interface Int8ArrayConstructor extends TypedArrayConstructorOf<number, Int8Array> {}
declare var Int8Array: Int8ArrayConstructor;
interface Uint8Array<Memory = any> extends TypedArrayOf<number, Uint8Array> {
  setFromBase64(text: string, options?: Unsure): { read: number; written: number };
  setFromHex(text: string): { read: number; written: number };
  toBase64(options?: Unsure): string;
  toHex(): string;
  readonly [Symbol.toStringTag]: "Uint8Array";
}
interface Uint8ArrayConstructor extends TypedArrayConstructorOf<number, Uint8Array> {
  fromBase64(text: string, options?: Unsure): Uint8Array;
  fromHex(text: string): Uint8Array;
}
declare var Uint8Array: Uint8ArrayConstructor;
interface Uint8ClampedArray<Memory = any> extends TypedArrayOf<number, Uint8ClampedArray> {
  readonly [Symbol.toStringTag]: "Uint8ClampedArray";
}
interface Uint8ClampedArrayConstructor extends TypedArrayConstructorOf<number, Uint8ClampedArray> {}
declare var Uint8ClampedArray: Uint8ClampedArrayConstructor;
interface Int16Array<Memory = any> extends TypedArrayOf<number, Int16Array> {
  readonly [Symbol.toStringTag]: "Int16Array";
}
interface Int16ArrayConstructor extends TypedArrayConstructorOf<number, Int16Array> {}
declare var Int16Array: Int16ArrayConstructor;
interface Uint16Array<Memory = any> extends TypedArrayOf<number, Uint16Array> {
  readonly [Symbol.toStringTag]: "Uint16Array";
}
interface Uint16ArrayConstructor extends TypedArrayConstructorOf<number, Uint16Array> {}
declare var Uint16Array: Uint16ArrayConstructor;
interface Int32Array<Memory = any> extends TypedArrayOf<number, Int32Array> {
  readonly [Symbol.toStringTag]: "Int32Array";
}
interface Int32ArrayConstructor extends TypedArrayConstructorOf<number, Int32Array> {}
declare var Int32Array: Int32ArrayConstructor;
interface Uint32Array<Memory = any> extends TypedArrayOf<number, Uint32Array> {
  readonly [Symbol.toStringTag]: "Uint32Array";
}
interface Uint32ArrayConstructor extends TypedArrayConstructorOf<number, Uint32Array> {}
declare var Uint32Array: Uint32ArrayConstructor;
interface Float16Array<Memory = any> extends TypedArrayOf<number, Float16Array> {
  readonly [Symbol.toStringTag]: "Float16Array";
}
interface Float16ArrayConstructor extends TypedArrayConstructorOf<number, Float16Array> {}
declare var Float16Array: Float16ArrayConstructor;
interface Float32Array<Memory = any> extends TypedArrayOf<number, Float32Array> {
  readonly [Symbol.toStringTag]: "Float32Array";
}
interface Float32ArrayConstructor extends TypedArrayConstructorOf<number, Float32Array> {}
declare var Float32Array: Float32ArrayConstructor;
interface Float64Array<Memory = any> extends TypedArrayOf<number, Float64Array> {
  readonly [Symbol.toStringTag]: "Float64Array";
}
interface Float64ArrayConstructor extends TypedArrayConstructorOf<number, Float64Array> {}
declare var Float64Array: Float64ArrayConstructor;
interface BigInt64Array<Memory = any> extends TypedArrayOf<bigint, BigInt64Array> {
  readonly [Symbol.toStringTag]: "BigInt64Array";
}
interface BigInt64ArrayConstructor extends TypedArrayConstructorOf<bigint, BigInt64Array> {}
declare var BigInt64Array: BigInt64ArrayConstructor;
interface BigUint64Array<Memory = any> extends TypedArrayOf<bigint, BigUint64Array> {
  readonly [Symbol.toStringTag]: "BigUint64Array";
}
interface BigUint64ArrayConstructor extends TypedArrayConstructorOf<bigint, BigUint64Array> {}
declare var BigUint64Array: BigUint64ArrayConstructor;
