// `profile`, beside this file, is its profile without the header, inflated.

class Circle {
  constructor(readonly radius: number) {}
  area(): number {
    return 3 * this.radius ** 2;
  }
}

// biome-ignore lint/suspicious/noExplicitAny: with no types, all that is known comes from the profile.
function total(shapes: any[], weigh: any): number {
  let sum = 0;
  for (const shape of shapes) sum += weigh(shape.area?.() ?? shape.side * shape.side) + `${shape.name}`.length;
  return sum;
}

const shapes = Array.from({ length: 999 }, (_, at) => (at % 3 ? new Circle(at) : { side: at, name: "square" }));
console.log(total(shapes, (area: number) => area >> 1));
