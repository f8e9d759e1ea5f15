// Numbers, big integers and dates.

interface Number {
  toExponential(digits?: number): string;
  toFixed(digits?: number): string;
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toPrecision(digits?: number): string;
  toString(radix?: number): string;
  valueOf(): number;
}
interface NumberConstructor {
  (value?: any): number;
  new (value?: any): Number;
  readonly prototype: Number;
  readonly EPSILON: number;
  readonly MAX_SAFE_INTEGER: number;
  readonly MAX_VALUE: number;
  readonly MIN_SAFE_INTEGER: number;
  readonly MIN_VALUE: number;
  readonly NaN: number;
  readonly NEGATIVE_INFINITY: number;
  readonly POSITIVE_INFINITY: number;
  isFinite(value: unknown): boolean;
  isInteger(value: unknown): boolean;
  isNaN(value: unknown): boolean;
  isSafeInteger(value: unknown): boolean;
  parseFloat(text: string): number;
  parseInt(text: string, radix?: number): number;
}
declare var Number: NumberConstructor;

interface BigInt {
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toString(radix?: number): string;
  valueOf(): bigint;
  readonly [Symbol.toStringTag]: "BigInt";
}
interface BigIntConstructor {
  (value: bigint | boolean | number | string): bigint;
  readonly prototype: BigInt;
  asIntN(bits: number, value: bigint): bigint;
  asUintN(bits: number, value: bigint): bigint;
}
declare var BigInt: BigIntConstructor;

interface Math {
  readonly E: number;
  readonly LN10: number;
  readonly LN2: number;
  readonly LOG10E: number;
  readonly LOG2E: number;
  readonly PI: number;
  readonly SQRT1_2: number;
  readonly SQRT2: number;
  abs(x: number): number;
  acos(x: number): number;
  acosh(x: number): number;
  asin(x: number): number;
  asinh(x: number): number;
  atan(x: number): number;
  atanh(x: number): number;
  cbrt(x: number): number;
  ceil(x: number): number;
  clz32(x: number): number;
  cos(x: number): number;
  cosh(x: number): number;
  exp(x: number): number;
  expm1(x: number): number;
  f16round(x: number): number;
  floor(x: number): number;
  fround(x: number): number;
  log(x: number): number;
  log10(x: number): number;
  log1p(x: number): number;
  log2(x: number): number;
  round(x: number): number;
  sign(x: number): number;
  sin(x: number): number;
  sinh(x: number): number;
  sqrt(x: number): number;
  tan(x: number): number;
  tanh(x: number): number;
  trunc(x: number): number;
  atan2(a: number, b: number): number;
  imul(a: number, b: number): number;
  pow(a: number, b: number): number;
  hypot(...all: number[]): number;
  max(...all: number[]): number;
  min(...all: number[]): number;
  random(): number;
  sumPrecise(all: Iterable<number>): number;
  readonly [Symbol.toStringTag]: string;
}
declare var Math: Math;

interface Date {
  getDate(): number;
  getDay(): number;
  getFullYear(): number;
  getHours(): number;
  getMilliseconds(): number;
  getMinutes(): number;
  getMonth(): number;
  getSeconds(): number;
  setDate(day: number): number;
  setFullYear(year: number, month?: number, day?: number): number;
  setHours(hour: number, minute?: number, second?: number, millisecond?: number): number;
  setMilliseconds(millisecond: number): number;
  setMinutes(minute: number, second?: number, millisecond?: number): number;
  setMonth(month: number, day?: number): number;
  setSeconds(second: number, millisecond?: number): number;
  getUTCDate(): number;
  getUTCDay(): number;
  getUTCFullYear(): number;
  getUTCHours(): number;
  getUTCMilliseconds(): number;
  getUTCMinutes(): number;
  getUTCMonth(): number;
  getUTCSeconds(): number;
  setUTCDate(day: number): number;
  setUTCFullYear(year: number, month?: number, day?: number): number;
  setUTCHours(hour: number, minute?: number, second?: number, millisecond?: number): number;
  setUTCMilliseconds(millisecond: number): number;
  setUTCMinutes(minute: number, second?: number, millisecond?: number): number;
  setUTCMonth(month: number, day?: number): number;
  setUTCSeconds(second: number, millisecond?: number): number;
  toDateString(): string;
  toISOString(): string;
  toString(): string;
  toTimeString(): string;
  toUTCString(): string;
  toLocaleDateString(locales?: Unsure, options?: Unsure): string;
  toLocaleString(locales?: Unsure, options?: Unsure): string;
  toLocaleTimeString(locales?: Unsure, options?: Unsure): string;
  getTime(): number;
  getTimezoneOffset(): number;
  setTime(time: number): number;
  toJSON(key?: any): string;
  toTemporalInstant(): Unsure;
  valueOf(): number;
  [Symbol.toPrimitive](hint: string): Unsure;
}
interface DateConstructor {
  (): string;
  new (): Date;
  new (time: number | string | Date): Date;
  new (year: number, month: number, day?: number, hour?: number, minute?: number, second?: number, millisecond?: number): Date;
  readonly prototype: Date;
  now(): number;
  parse(text: string): number;
  UTC(year: number, month?: number, day?: number, hour?: number, minute?: number, second?: number, millisecond?: number): number;
}
declare var Date: DateConstructor;
