// Without `strictNullChecks`, no union has `null` or `undefined`, and everything has the members of `Object`.

export const text = <T>(value: T) => value.toString();
export const key: keyof ({ a: 1 } | null) = "a";

export function tagged(node: { kind?: "leaf"; value: number } | { kind?: "branch" }) {
  return node.kind === "leaf" ? node.value : 0;
}

export const called = (run: (count: number) => number): string => run.call(null, "anything");
