// Objects of an interface are expected to have the layout of the one literal that gives its keys. Any other must work too.
interface Point {
  across: number;
  down: number;
  label?: string;
}
const at = (across: number, down: number): Point => ({ across, down });

function length(points: Point[]): string {
  let total = 0;
  let labels = "";
  for (const point of points) {
    total += point.across * 10 + point.down;
    labels += point.label ?? "-";
  }
  return `${total} ${labels}`;
}

function drift(point: Point, other: Point, rounds: number): string {
  for (let round = 0; round < rounds; round++) {
    if (round % 3 === 0) continue;
    point.across += 1;
    other.down += point.across;
  }
  return `${point.across} ${other.down}`;
}

const odd = (text: string): Point => JSON.parse(text);
const grown = at(1, 2);
grown.label = "grown";
const shrunk = at(3, 4);
delete (shrunk as any).across;
const watched = Object.defineProperty(at(5, 6), "across", { get: () => 100 });
const all = [
  at(1, 2),
  odd('{"across":1,"down":2}'),
  odd('{"down":1,"across":2,"label":"turned"}'),
  { ...at(7, 8) },
  grown,
  Object.create(at(9, 1)),
  Object.freeze(at(2, 2)),
  watched,
  new Proxy(at(4, 4), {}),
];
console.log(length(all), length([shrunk, at(1, 1)]), length(["text" as any, 3 as any]));
for (const point of [...all, shrunk]) {
  try {
    console.log(drift(point, point, 7), drift(at(0, 0), point, 7));
  } catch (error) {
    console.log((error as Error).name);
  }
}
console.log(drift(at("1" as any, 0), at(0, 0), 4));
