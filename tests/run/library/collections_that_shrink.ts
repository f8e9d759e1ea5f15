// A table drops its deleted entries while iterators are part of the way through it.
const set = new Set(Array.from({ length: 200 }, (_, index) => index));
const early = set.values();
const late = set.values();
early.next();
for (let step = 0; step < 150; step++) late.next();
for (let index = 0; index < 200; index++) if (index % 40 !== 7) set.delete(index);
set.add(-1);
console.log([...early], [...late], [...set], set.has(47), set.has(48));

const pairs: string[] = [];
for (const outer of set) for (const inner of set) if (inner > outer) pairs.push(`${outer}<${inner}`);
console.log(pairs.join(" "));

// A queue that is walked while it is fed and drained.
const queue = new Map<string, number>([["k0", 0]]);
let total = 0;
for (const [key, value] of queue) {
  total += value;
  queue.delete(key);
  if (value < 100) queue.set(`k${2 * value + 1}`, 2 * value + 1).set(`k${2 * value + 2}`, 2 * value + 2);
}
console.log(total, queue.size);

// A cache of a steady size, whose keys move to the end.
const cache = new Map<number, object>();
for (let round = 0; round < 500; round++) {
  const key = (round * round) % 23;
  cache.delete(key);
  cache.set(key, { round });
  if (cache.size > 9) cache.delete(cache.keys().next().value!);
}
console.log([...cache.keys()], cache.get(3));

class Doubling extends Set<number> {
  override add(item: number): this {
    return super.add(2 * item);
  }
}
console.log([...new Doubling([1, 2])], new Map([[-0, "zero"]]), new Set([-0]));
