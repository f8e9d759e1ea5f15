import { attempt } from "./show.ts";

function check(value: number, limit: number): number {
  if (value > limit) throw new RangeError(`${value} is over`);
  return value;
}

function scaled(value: number, limit: number): number {
  return check(value * 2, limit) + 1;
}

function total(limit: number): number {
  let sum = 0;
  for (let i = 0; i < 1000; i++) sum += scaled(i, limit);
  return sum;
}
attempt(() => total(500));

// Here the error is made after a check has failed in an inlined function, so in its generic copy.
class Point {
  x: number;
  constructor(x: number) {
    this.x = x;
  }
}

function xOf(point: Point): number {
  return point.x;
}

function doubled(point: Point): number {
  return xOf(point) * 2;
}

function sumOf(points: Point[]): number {
  let sum = 0;
  for (let i = 0; i < points.length; i++) sum += doubled(points[i]);
  return sum;
}
attempt(() => sumOf([new Point(1), new Point(2), null as unknown as Point]));

// And here within one such copy, a second check fails.
const nested = {
  get x() {
    return sumOf([undefined as unknown as Point]);
  },
};
attempt(() => sumOf([new Point(1), nested]));

attempt(() => [1, 2, 3].map((value) => check(value, 2)));
