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
