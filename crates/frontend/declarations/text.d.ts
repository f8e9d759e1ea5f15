// Strings and regular expressions.

interface String {
  readonly [index: number]: string;
  readonly length: number;
  at(index: number): string | undefined;
  charAt(index: number): string;
  charCodeAt(index: number): number;
  codePointAt(index: number): number | undefined;
  concat(...parts: string[]): string;
  endsWith(part: string, end?: number): boolean;
  includes(part: string, from?: number): boolean;
  indexOf(part: string, from?: number): number;
  isWellFormed(): boolean;
  lastIndexOf(part: string, from?: number): number;
  localeCompare(other: string, locales?: Unsure, options?: Unsure): number;
  match(pattern: string | { [Symbol.match](text: string): RegExpMatchArray | null }): RegExpMatchArray | null;
  matchAll(pattern: RegExp): RegExpStringIterator<RegExpExecArray>;
  normalize(form?: string): string;
  padEnd(length: number, filler?: string): string;
  padStart(length: number, filler?: string): string;
  repeat(count: number): string;
  replace(pattern: string | { [Symbol.replace]: Function }, replacement: string): string;
  replace(pattern: string | { [Symbol.replace]: Function }, replace: (found: string, ...rest: any[]) => string): string;
  replaceAll(pattern: string | RegExp, replacement: string): string;
  replaceAll(pattern: string | RegExp, replace: (found: string, ...rest: any[]) => string): string;
  search(pattern: string | { [Symbol.search](text: string): number }): number;
  slice(start?: number, end?: number): string;
  split(separator: string | { [Symbol.split](text: string, limit?: number): string[] }, limit?: number): string[];
  startsWith(part: string, from?: number): boolean;
  substr(start: number, length?: number): string;
  substring(start: number, end?: number): string;
  toLocaleLowerCase(locales?: Unsure): string;
  toLocaleUpperCase(locales?: Unsure): string;
  toLowerCase(): string;
  toString(): string;
  toUpperCase(): string;
  toWellFormed(): string;
  trim(): string;
  trimEnd(): string;
  trimLeft(): string;
  trimRight(): string;
  trimStart(): string;
  valueOf(): string;
  [Symbol.iterator](): StringIterator<string>;
  // Annex B's HTML wrappers.
  big(): string;
  blink(): string;
  bold(): string;
  fixed(): string;
  italics(): string;
  small(): string;
  strike(): string;
  sub(): string;
  sup(): string;
  anchor(attribute: string): string;
  fontcolor(attribute: string): string;
  link(attribute: string): string;
  fontsize(attribute: string | number): string;
}
interface StringConstructor {
  (value?: any): string;
  new (value?: any): String;
  readonly prototype: String;
  fromCharCode(...units: number[]): string;
  fromCodePoint(...points: number[]): string;
  raw(template: { raw: ArrayLike<string> }, ...values: any[]): string;
}
declare var String: StringConstructor;

interface RegExpMatchArray extends Array<string> {
  0: string;
  index?: number;
  input?: string;
  groups?: { [name: string]: string };
  indices?: RegExpIndicesArray;
}
interface RegExpExecArray extends Array<string> {
  0: string;
  index: number;
  input: string;
  groups?: { [name: string]: string };
  indices?: RegExpIndicesArray;
}
type RegExpIndicesArray = Unsure;
interface RegExp {
  lastIndex: number;
  readonly flags: string;
  readonly source: string;
  readonly dotAll: boolean;
  readonly global: boolean;
  readonly hasIndices: boolean;
  readonly ignoreCase: boolean;
  readonly multiline: boolean;
  readonly sticky: boolean;
  readonly unicode: boolean;
  readonly unicodeSets: boolean;
  compile(source: string, flags?: string): this;
  exec(text: string): RegExpExecArray | null;
  test(text: string): boolean;
  [Symbol.match](text: string): RegExpMatchArray | null;
  [Symbol.matchAll](text: string): RegExpStringIterator<Unsure>;
  [Symbol.replace](text: string, replacement: string | ((found: string, ...rest: any[]) => string)): string;
  [Symbol.search](text: string): number;
  [Symbol.split](text: string, limit?: number): string[];
}
interface RegExpConstructor extends Record<RegExpLastMatchKey, string> {
  (source: RegExp | string, flags?: string): RegExp;
  new (source: RegExp | string, flags?: string): RegExp;
  readonly prototype: RegExp;
  escape(text: string): string;
  readonly [Symbol.species]: RegExpConstructor;
}
type RegExpLastMatchKey =
  | `$${1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | "_" | "&" | "+" | "`" | "'"}`
  | "input" | "lastMatch" | "lastParen" | "leftContext" | "rightContext";
declare var RegExp: RegExpConstructor;
