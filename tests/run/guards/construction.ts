// Fields are gathered into one step only where nothing could tell.
const seen: string[] = [];
class Base {
  first = 1;
  constructor(readonly given: number) {
    seen.push(Object.keys(this).join());
  }
}
class Derived extends Base {
  second = this.first + 1;
  third = seen.length > 0 ? "late" : "early";
  fourth = 4;
  #hidden = 5;
  fifth = this.#hidden;
}
class Assigned {
  declare a: number;
  declare b: number;
  constructor(a: number) {
    this.a = a;
    this.b = a + 1;
  }
}
function make(count: number) {
  const made: object[] = [];
  for (let i = 0; i < count; i++) {
    if (i === 2) Object.defineProperty(Object.prototype, "b", { set: (b) => seen.push(`set ${b}`), configurable: true });
    made.push(new Derived(i === 1 ? ("one" as any) : i), new Assigned(i));
  }
  delete (Object.prototype as any).b;
  return made;
}
console.log(make(4), seen);

class Other {
  kind = "other";
}
function swapped() {
  const made: object[] = [];
  for (let i = 0; i < 2; i++) {
    made.push(new Derived(i));
    Object.setPrototypeOf(Derived, Other);
  }
  return made;
}
console.log(swapped());

abstract class Shape {
  abstract area(): number;
}
class Square extends Shape {
  area() { return 1; }
}
class Circle extends Shape {
  area() { return 3; }
}
function areas(shapes: Shape[]) {
  let total = 0;
  for (const shape of shapes) total = total * 10 + shape.area();
  return total;
}
const odd = Object.assign(new Square(), { area: () => 7 });
console.log(areas([new Square(), new Circle(), odd, { area: () => 9 }, new Circle()]));
