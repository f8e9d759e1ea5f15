// What TypeScript accepts means what it does on Node, even where it looks like an extension.
class Point {
  x = 0;
  static origin = "static";
  norm(): number {
    return this.x;
  }
}
function twice(this: string): string {
  return this + this;
}
function attempt(action: () => unknown): unknown {
  try {
    return action();
  } catch (error: any) {
    return error.name;
  }
}

console.log(({ x: 1 } as Point) instanceof Point, typeof print);
// @ts-expect-error
console.log(attempt(() => "ab".twice()), new Point().origin);
// @ts-expect-error
console.log(attempt(() => Point()));
// @ts-ignore
const silenced: Point = { x: 2 };
console.log(silenced instanceof Point);

declare function abs(value: number): number;
Object.assign(globalThis, { abs: (value: number) => `global ${value}` });
console.log(abs(-2), [3].map((it) => abs(it)));

async function* counted() {
  yield 1;
}
for await (const item of counted()) console.log(item);
