// Fast code probes a table itself, for the sort of key that it expects.
class Thing {}
const things = Array.from({ length: 40 }, () => new Thing());
const byNumber = (map: Map<number, string>, key: number) => map.get(key);
const byString = (map: Map<string, string>, key: string) => map.get(key);
const byThing = (set: Set<Thing>, key: Thing) => set.has(key);

for (const size of [0, 1, 3, 4, 5, 40]) {
  const keys = Array.from({ length: size }, (_, index) => index);
  const numbers = new Map<any, string>(keys.map((key) => [key, `#${key}`]));
  const strings = new Map<any, string>(keys.map((key) => [`k${key}`, `#${key}`]));
  const set = new Set(things.slice(0, size));
  for (let round = 0; round < 2; round++) {
    console.log([0, -0, 1, 2, 3, 4, 39, 0.5, NaN, "1" as any, 1n as any].map((key) => byNumber(numbers, key)).join());
    console.log(["k0", "k1", `k${round + 2}`, "k".concat("39"), "", 0 as any].map((key) => byString(strings, key)).join());
    console.log([things[0], things[1], things[3], things[39], new Thing(), 1].map((key) => byThing(set, key)).join());
    numbers.delete(1);
    numbers.set(NaN, "nan").set(1n, "big");
    strings.delete("k1");
    set.delete(things[1]);
  }
}
