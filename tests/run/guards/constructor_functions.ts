// `new` of a plain function, while its prototype and the number of its instances' keys change.

function Point(this: any, x: number): unknown {
  this.x = x;
  for (let index = 0; index < x; index++) this[`k${index}`] = index;
  return x === 2 ? { replaced: true } : x;
}
Point.prototype.kind = "first";

function Other(this: any): void {}

const make = (maker: any, sizes: number[]): string =>
  sizes.map((size) => new maker(size)).map((it) => `${it.kind}:${Object.keys(it).length}:${it instanceof maker}`).join(" ");

console.log(make(Point, [0, 1, 2, 9, 0, 20, 1]));
Point.prototype = { kind: "second" };
console.log(make(Point, [0, 1, 2]), make(Other, [1]), make(Point.bind(null), [1]));

Point.prototype = 5;
const bare = [0, 1].map((size) => Object.getPrototypeOf(new (Point as any)(size)) === Object.prototype);
console.log(bare, Object.getPrototypeOf(Reflect.construct(Point, [0], Other)) === Other.prototype);

for (const wrong of [() => 1, 5, undefined]) {
  try {
    make(wrong, [1]);
  } catch (error: any) {
    console.log(error.message);
  }
}
