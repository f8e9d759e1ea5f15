// Maps and sets, as fast code uses them, against a list that does the same slowly.

let seed = 5;
function below(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return seed % bound;
}

const shared = {};
function key(bound: number): unknown {
  const number = below(bound);
  return [number, `k${number}`, BigInt(number), -0, Number.NaN, shared, `${"long ".repeat(6)}€`.slice(0, 30 + (number % 2))][below(7)];
}

for (const bound of [2, 10, 60]) {
  const [map, set, list] = [new Map<unknown, number>(), new Set<unknown>(), [] as [unknown, number][]];
  const walker = map.keys();
  let [faults, walked] = [0, 0];
  for (let step = 0; step < 500; step++) {
    const it = key(bound);
    const at = list.findIndex(([other]) => [other].includes(it));
    if (map.get(it) !== list[at]?.[1] || set.has(it) !== at >= 0 || map.size !== list.length) faults++;
    if (below(3) === 0) {
      if (map.delete(it) !== at >= 0 || set.delete(it) !== at >= 0) faults++;
      if (at >= 0) list.splice(at, 1);
    } else {
      map.set(it, step);
      set.add(it);
      list[at < 0 ? list.length : at] = [it, step];
    }
    if (step % 50 === 49 && !walker.next().done) walked++;
  }
  console.log(faults, walked, set.size, [...map.values()].join() === list.map(([, value]) => value).join());
}

function total(map: Map<string, number>): number {
  let sum = 0;
  for (const name of ["a", "b"]) sum += (map.get(name) ?? 100) + map.size;
  return sum;
}
class Doubling extends Map<string, number> {
  override get(name: string): number {
    return 2 * (super.get(name) ?? 0);
  }
}
const entries: [string, number][] = [["a", 1]];
console.log(total(new Map(entries)), total(new Doubling(entries)), total(Object.assign(new Map(entries), { get: () => 5 })));
Object.defineProperty(Map.prototype, "size", { value: 1000 });
console.log(total(new Map(entries)));
