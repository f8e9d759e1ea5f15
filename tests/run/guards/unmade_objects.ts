// An object that fast code does without must appear, once and whole, when a check fails.

interface Point {
  x: number;
  y: number;
}

class Span {
  from: number;
  to: number;
  constructor(from: number, to: number) {
    this.from = from;
    this.to = to;
  }
  get width(): number {
    return this.to - this.from;
  }
  shifted(by: number): Span {
    return new Span(this.from + by, this.to + by);
  }
}

const add = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });

function points(values: number[]): string {
  let text = "";
  for (const value of values) {
    const inner = { x: 1, y: 2 };
    const outer = { first: inner, second: inner, pair: [inner, 3] as const };
    const sum = add(outer.first, { x: value, y: outer.pair[1] });
    text += `${sum.x},${sum.y};`;
    if (typeof sum.x !== "number") text += `${outer.first === outer.second} ${outer.pair[0] === inner};`;
  }
  return text;
}

function spans(values: number[]): unknown[] {
  const widths = [];
  for (let i = 0; i < values.length; i++) widths.push(new Span(1, values[i]).shifted(2).width);
  return widths;
}

function swaps(values: number[]): number[] {
  for (let i = 1; i < values.length; i++) [values[i - 1], values[i]] = [values[i], values[i - 1]];
  return values;
}

function patterns(rows: number[][]): unknown[] {
  const found = [];
  for (const [first, second = -1, ...rest] of rows) found.push([first, second, rest.length]);
  return found;
}

function closures(values: number[]): unknown[] {
  const found = [];
  for (const value of values) {
    const twice = (by: number): number => value * by + by;
    found.push(twice(twice(2)), typeof twice);
  }
  return found;
}

const lying = [1, "2", undefined, 4] as number[];
for (const values of [[1, 2, 3], lying]) {
  console.log(points(values), spans(values), swaps([...values]), closures(values));
}
console.log(patterns([[1, 2, 3], [4], [], new Array<number>(2)]));
Object.defineProperty(Span.prototype, "width", { value: "data" });
Span.prototype.shifted = function (this: Span) {
  return this;
};
console.log(spans([5, 6]));
