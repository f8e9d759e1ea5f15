// What the flow of control says about a variable.

type Shape = { kind: "circle"; radius: number } | { kind: "square"; side: number } | { kind: "none" };

export function area(shape: Shape): number {
  const { kind } = shape;
  if (kind === "none") return 0;
  switch (shape.kind) {
    case "circle":
      return Math.PI * shape.radius ** 2;
    case "square":
      return shape.side ** 2;
    default:
      return shape satisfies never;
  }
}

function assertText(value: unknown): asserts value is string {
  if (typeof value !== "string") throw new TypeError("not text");
}

export function length(value: unknown, list?: { items?: string[] }): number {
  if (Array.isArray(value)) return value.length;
  if (list?.items?.length) return list.items[0].length;
  assertText(value);
  return value.length;
}

export function firstWord(lines: (string | null)[]): string {
  let found: string | undefined;
  for (const line of lines.filter((it) => it !== null)) {
    found = line.split(" ")[0];
    if (found) break;
  }
  return found ?? "";
}

export function describe(owner: { name: string }): string {
  const name: string = owner && owner.name;
  return name;
}

export function sum(list: { a: number }[] & { b: number }[]): number {
  let total = 0;
  for (const item of list) total += item.a + item.b;
  return total;
}

export function handlerOf(given: (() => number) | { first?: 1 }): () => number {
  return typeof given === "function" ? given : () => 0;
}

// The `default` of a `switch` is reached by no case, even of a member whose tag is a union.
export function weight(token: { kind: "plus" | "minus" } | { kind: "number" }): number {
  switch (token.kind) {
    case "plus":
    case "minus":
      return 1;
    case "number":
      return 0;
    default:
      return token satisfies never;
  }
}

// A predicate is inferred through the negation of another.
const isRound = (shape: Shape) => shape.kind === "circle";
export const corners = (shapes: Shape[]): ("square" | "none")[] =>
  shapes.filter((shape) => !isRound(shape)).map((shape) => shape.kind);

// A guard drops `undefined`, and the members whose properties are all optional.
declare function hasLength(value: any): value is object & { length: number };
declare function isStream(value: unknown): value is AsyncIterable<unknown>;
export const listed = (list: ArrayLike<number> | undefined) => (hasLength(list) ? Array.from(list) : []);
export const pulled = (result: AsyncGenerator<number> | { errors?: string[] }) => isStream(result) && result.next();
export const mode = (option: "fast" | { fast?: boolean }): "fast" => (typeof option === "string" ? option : "fast");

export function templateTag(action: { type: `${string}/start` } | { type: `${string}/done`; result: number }) {
  return action.type === "load/done" ? action.result : 0;
}

// The properties of `any` are not narrowed.
export const loose = (value: any) => value.items instanceof Date && value.items.anything;

// A constant key names the same property as a dot does.
export function byConstant(counts: Record<string, number | undefined>): number {
  const key = "total";
  return counts[key] === undefined ? 0 : counts.total;
}

// A constant of the module may stand for a test in any function.
declare const token: string | undefined;
const hasToken = token !== undefined;
export function tokenLength(): number {
  return hasToken ? token.length : 0;
}

// A choice of literals still widens after it has been read from a constant.
export function rewritten(isUp: boolean) {
  const direction = isUp ? "up" : "down";
  let text = direction;
  text = "sideways";
  return text;
}

export function reset(label: string | undefined = "none") {
  label = undefined;
  return label;
}

declare const END: "" & { readonly brand: true };
export const ending = (key: string): typeof END | undefined => (key === END ? key : undefined);
