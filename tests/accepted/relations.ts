// Types that fit each other by TypeScript's looser rules, and the keys and modifiers that mapped types keep.

class Column<T> extends Array<T> {}
export const widened = (numbers: Column<number>): Column<number | string> => numbers;

// What a generator is sent goes the other way.
export const steps = (all: Generator<number, void, unknown>): Generator<number, void, undefined> => all;

// An index signature of `any` takes every object, and one factor of an intersection is enough.
interface Scope extends Record<string | symbol, any> {}
export const scope = (value: object): Scope => value;
export const boxed = (text: string & { escaped: true }): object => text;
export const anyFunction: (...all: any[]) => any = (nothing: never) => nothing;

// A mixin's class has the constructors of what it extends.
type Constructor = new (...all: any[]) => object;
export function stamped<Base extends Constructor>(base: Base): Base & (new (...all: any[]) => object) {
  abstract class Stamped extends base {
    stamp = 0;
  }
  return Stamped;
}

export const factory: { kind: { name: "plain" } } = class {
  static kind = { name: "plain" as "plain" };
};

// Modifiers pass through an alias of `keyof`, and `-?` leaves a required property's `undefined`.
type Keys<T> = keyof T;
type Copy<T> = { [Key in Keys<T>]: T[Key] };
export const copy: Copy<{ a: number; b?: string }> = { a: 1 };
export const required: Required<{ a: string | undefined }> = { a: undefined };

type Thawed<T> = { -readonly [Key in keyof T]: T[Key] };
export function thaw(row: Thawed<readonly [boolean, ...number[]]>, point: Thawed<{ readonly x: number }>) {
  point.x = 1;
  const same: [boolean, ...number[]] = row;
  return same;
}

// A key is not always what its name looks like.
enum Level {
  Low = "low",
}
const labels = { [Level.Low]: "quiet" };
const reasons = { "404": "missing" };
export const level = (key: keyof typeof labels): Level => key;
export const reason: keyof typeof reasons = "404";

// A template in square brackets stands for each text that it may come to.
const handlers = { onOpen: 1, onClose: 2 };
export const handler = (event: "Open" | "Close"): number => handlers[`on${event}`];
type Attributes = { [name: `data-${string}`]: string; [name: `on${Capitalize<string>}`]: () => void };
export const data = (attributes: Attributes, name: string): string => attributes[`data-${name}`];

// Optional properties give their values without `undefined`, and a branded tuple keeps its positions.
export const names = (all: { first?: string; last?: string }): string[] => Object.values(all);
export function second(pair: [string, number] & { checked?: true }, tail: [string, ...boolean[]]): [number, boolean] {
  const [, count] = pair;
  return [count, tail[3]];
}
export const {
  corner: [left, { top }],
} = { corner: [1, { top: 2 }] };

export class Account {
  "quoted": number;
  #name = "";
  get name() {
    return this.#name;
  }
  private set name(name: string) {
    this.#name = name;
  }
}
export const accountName = new Account().name;

// An optional parameter property is an optional property.
class Route {
  constructor(
    readonly steps: string[],
    readonly source?: string,
  ) {}
}
export const route: Route = { steps: [] };

// An index signature covers even the names that every object has.
export const rename = (attributes: Record<string, string>) => (attributes["constructor"] = "plain");

// An `infer` hides a type of its name only in the true branch and in its own constraint.
type Word<Text> = { text: Text };
type TextOf<Node> = Node extends Word<infer Word extends string> ? Word : never;
export const word: TextOf<Word<"a">> = "a";
