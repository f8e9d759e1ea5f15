class Point {
  constructor(public x: number) {}

  scaled(factor: number) {
    return this.x * factor;
  }
}

function total(points: Point[], origin: Point) {
  let sum = 0;
  for (let i = 0; i < points.length; i++) {
    sum += points[i].scaled(origin.x) + points[i].x;
  }
  return sum;
}

const result = total([new Point(1)], new Point(2));
