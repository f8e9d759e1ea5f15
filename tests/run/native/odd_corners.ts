// The less usual forms of each extension.
const row = [1, 2, 3, 4];
const middle = row.view(1, 2);
middle[0] = 9;
print(row, middle.length, [...middle], middle.map((it) => it * 2));

const counters: Ref<number>[] = [];
for (let i = 0; i < 2; i++) counters.push(Ref(i));
Deref(counters[0])++;
print(counters.map((it) => Deref(it)), Ref(row[1]) === Ref(row[0])[1], Ref(row[1]) !== Ref(row[2]));

class Table {
  [key: string]: number;
  get(key: string): number {
    return key.length;
  }
  set(key: string, value: number): void {
    print("set", key, value);
  }
}
const table = new Table();
table["four"] += 1;

class Shape {
  constructor(public side: number) {}
  get area() {
    return this.side ** 2;
  }
}
class Tile extends Shape {}
const total = (shapes: Shape[]) => shapes.reduce((sum, shape) => sum + shape.area, 0);
print(total([{ side: 2 }, { side: 3 }]), Tile(5).super.area);

function isText<S extends string>(value: S): value is S {
  return true;
}
function describe<T>(value: T): string {
  return isText(value) ? value.toUpperCase() : "other";
}
const relay = <T>(value: T) => describe(value);
print(describe("a"), describe<unknown>("a"), relay("b"), relay(1));

function sum(first: number, ...others: number[]): number {
  return others.reduce((a, b) => a + b, first);
}
print((1).sum(...[2, 3]));
["x"].forEach(print);
[true].forEach(assert);

static class Log {
  lines = 0;
  constructor() {
    if (this.lines === 0) return void print("started");
  }
}
