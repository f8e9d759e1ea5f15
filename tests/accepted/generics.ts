// Type variables, their constraints, and inference.

export function widen<Top, Left extends Top, Right extends Top, Bottom extends Left | Right>(bottom: Bottom): Top {
  const either: Left | Right = bottom;
  return either;
}

export function orNothing<Wide, Narrow extends Wide>(value: Narrow, keep: boolean): Wide | undefined {
  return keep ? value : undefined;
}

export function flag<T extends boolean>(value: T): boolean {
  return value;
}

interface Named {
  name: string;
}

export function both<T extends Named>(value: T): Named & T {
  return value;
}

export function anything<T extends any>(value: T, fallback: T): T {
  return value ?? fallback;
}

function pipe<A, B, C>(first: (a: A) => B, second: (b: B) => C): (a: A) => C {
  return (a) => second(first(a));
}

export const shout: (count: number) => string = pipe(
  (count: number) => "!".repeat(count),
  (marks) => marks.toUpperCase(),
);

const pairs: [number, number][] = [[1, 2]];
export const more: [number, number][] = pairs.concat([[3, 4]]);

function groupBy<T, K extends PropertyKey>(items: readonly T[], key: (item: T) => K): Partial<Record<K, T[]>> {
  const groups: Partial<Record<K, T[]>> = {};
  for (const item of items) (groups[key(item)] ??= []).push(item);
  return groups;
}

export const even: number[] | undefined = groupBy([1, 2, 3], (it) => (it % 2 ? "odd" : "even")).even;
