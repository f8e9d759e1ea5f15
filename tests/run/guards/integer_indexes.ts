// Quotients, remainders and products of integers are computed as integers. These are the results that are no plain index.
const cells = Array.from({ length: 40 }, (_, index) => index * 2);
const show = (value: unknown) => (Object.is(value, -0) ? "-0" : String(value));

function halves(from: number, to: number): string {
  const all: string[] = [];
  for (let index = from; index < to; index++) {
    all.push(`${show(Math.floor(index / 2))}/${show(Math.floor((index - 1) / 3))}/${show((index / 4) | 0)}/${show(Math.round(index))}`);
  }
  return all.join(" ");
}

function wrapped(start: number, step: number, size: number): string {
  let text = "";
  for (let round = 0; round < 3; round++) {
    const index = (start + round * step) % size;
    text += ` ${show(index)}:${cells[index]}`;
  }
  return text;
}

function grid(rows: number[], width: number): string {
  let text = "";
  for (const row of rows) {
    const start = row * width;
    text += ` ${show(start)}:${cells[start + 1]}`;
  }
  return text;
}

console.log(halves(-7, 7));
console.log(halves(2 ** 31 - 2, 2 ** 31 + 1), halves(0.5, 2));
for (const [start, step, size] of [[5, 7, 8], [-8, 3, 4], [1.5, 1, 2], [3, 1, 0], [2 ** 70, 2 ** 20, 7], [2 ** 40, 1, 2 ** 50], [5, 1, -3]]) {
  console.log(wrapped(start, step, size));
}
console.log(grid([0, 1, 3], 5), grid([0, 2], -1), grid([-2, 1], 0), grid([70000, 1], 70000), grid([0.5, 1], 4));
