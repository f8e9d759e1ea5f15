// A load is reused or hoisted only while nothing can have changed it.
class Cell {
  value = 1;
  next: Cell | null = null;
}
function feed(a: Cell, b: Cell, loose: { value: unknown }) {
  let total = 0;
  for (let i = 0; i < 4; i++) {
    total += a.value;
    b.value += 1;
    if (i === 2) loose.value = "x";
  }
  return total;
}
const cell = new Cell();
console.log(feed(cell, cell, { value: 0 }), feed(cell, cell, cell), cell);

function copy(from: number[], to: number[], other: unknown[]) {
  let total = 0;
  for (let i = 0; i < from.length && i < 6; i++) {
    to[i + 1] = from[i] + 1;
    total += from[0];
    if (i === 3) other[0] = "s";
  }
  return [total, to];
}
const shared = [1, 2];
console.log(copy([1, 2], [], []), copy(shared, shared, shared));

function shrink(items: number[]) {
  let total = 0;
  for (const item of items) {
    total += item;
    items.length = 2;
  }
  for (let i = 0; i < 3; i++) {
    total += items[0];
    items.shift();
  }
  return total;
}
console.log(shrink([1, 2, 3, 4]));

function roots() {
  const seen: number[] = [];
  for (let i = 0; i < 3; i++) {
    seen.push(Math.sqrt(16));
    if (i === 0) (Math as any).sqrt = () => -1;
    if (i === 1) Array.prototype[7] = 70;
    seen.push(seen[7] ?? 0);
  }
  return seen;
}
console.log(roots().join());
