// Keeps many orders open and replaces them, oldest first, so that nearly all garbage is old.
//
//   orders ORDERS SECONDS INTERVAL [cyclic]
//
// After each interval, in seconds, it prints the time, the longest pause in milliseconds, and the resident size in MiB.

interface Line { product: string; quantity: number; order: Order | undefined }
interface Order { customer: string; lines: Line[] }

const [count, seconds, interval] = process.argv.slice(2, 5).map(Number);
const isCyclic = process.argv[5] === "cyclic";
const open = new Map<number, Order>();

function place(number: number): void {
  const order: Order = { customer: `customer ${number % 9973}`, lines: [] };
  for (let line = 0; line <= number % 7; line++) {
    order.lines.push({ product: `product ${number + line}`, quantity: line, order: isCyclic ? order : undefined });
  }
  open.set(number, order);
  open.delete(number - count);
}

let placed = 0;
while (placed < count) place(placed++);

const start = performance.now();
for (let end = interval; end < seconds + interval / 2; end += interval) {
  let longest = 0;
  for (let before = performance.now(), now = before; now < start + end * 1000; before = now) {
    for (let step = 0; step < 50; step++) place(placed++);
    now = performance.now();
    longest = Math.max(longest, now - before);
  }
  console.log(end.toFixed(2), longest.toFixed(2), Math.round(process.memoryUsage().rss / 2 ** 20));
}
