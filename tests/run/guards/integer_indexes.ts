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

// Running remainders are kept as integers, and arguments that a callee indexes with are too, until they are not.
function checksum(data: Uint8Array | Int8Array, count: number): number[] {
  const bytes = data as Uint8Array;
  let low = 1;
  let high = 0;
  for (let i = 0; i < count; i++) {
    low = (low + bytes[i]) % 7;
    high = (high * 1103515245 + low + i) % 2147483647;
  }
  return [low, high];
}
class Strip {
  cells = new Float64Array([1, 2, 3, 4]);
  at(x: number): number {
    return this.cells[x];
  }
}
function around(strip: Strip, width: number): string {
  let seen = "";
  for (let x = 0; x < 4; x++) seen += ` ${strip.at((x + width - 1) % width)}`;
  return seen;
}
for (const count of [3, 4, 6]) {
  console.log(checksum(new Uint8Array([9, 200, 31, 77]), count), checksum(new Int8Array([-8, -3, 3, -1]), count));
}
for (const width of [4, 2.5, 0, -3, 2 ** 40]) console.log(around(new Strip(), width));
