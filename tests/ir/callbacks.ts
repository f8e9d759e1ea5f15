interface Point {
  x: number;
  y: number;
}

const scale = (point: Point, by: number): Point => ({ x: point.x * by, y: point.y * by });
const unused = (): number => 0;

function total(points: Point[], measure: (point: Point) => number): number {
  return points.reduce((sum, point) => sum + measure(point), 0);
}

for (const by of [1, 2]) console.log(total([{ x: 1, y: 2 }], (point) => scale(point, by).y));
