import { scale } from "./other.ts";

const offset = 0.5;
let calls = 0;

class Square {
  side: number;
  constructor(side: number) {
    this.side = side;
  }
  area(): number {
    return this.side * this.side;
  }
}

function total(sides: number[], label = "sum"): number {
  let sum = 0;
  for (const side of sides) {
    const square = new Square(side);
    const area = square.area();
    sum += area;
  }
  calls++;
  console.log(label, sum);
  return sum + offset;
}

function shadows(name: string) {
  const depth = 1;
  {
    const depth = 2;
    console.log(name, depth);
  }
  console.log(name, depth);
}

function counter(step: number) {
  let count = 0;
  const add = () => {
    count += step;
    return count;
  };
  add();
  return add();
}

async function later(wait: number) {
  const before = wait * 2;
  await null;
  const after = before + 1;
  console.log(after);
}

function guarded(text: string) {
  let parsed = 0;
  try {
    parsed = JSON.parse(text);
    parsed++;
  } catch (error) {
    parsed = -1;
  }
  return parsed;
}

total([2, 3, 4]);
shadows("block");
counter(5);
guarded("1");
guarded("{");
later(scale(10));
