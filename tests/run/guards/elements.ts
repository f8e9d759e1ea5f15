// Elements of every kind of object at one place in the code: past the end, in holes, frozen, and under integer keys.

const read = (all: any[], key: unknown): string => all.map((it) => String(it[key as number])).join();

function write(all: any[], key: number): string {
  let text = "";
  for (const it of all) {
    try {
      it[key] = 7;
      text += `${it[key]} `;
    } catch {
      text += "refused ";
    }
  }
  return text;
}

function neighbours(grid: Int8Array, row: number[]): number {
  let total = 0;
  for (let index = 0; index < 4; index++) total += (grid[index - 2] | 0) + (row[index + 2] | 0) * 10;
  return total;
}

const everyKind = (): any[] => [
  [1, 2, 3],
  [1, , 3],
  Object.freeze([1, 2]),
  Object.seal({ 0: 1, 1: 2 }),
  { 1: "near", 1000: "far" },
  Object.create({ 1: "inherited" }),
  new Uint8Array(2),
  Buffer.from("ab"),
  "text",
];

for (const key of [1, 2, 1000, -1, 1.5, "1", "length"]) console.log(key, read(everyKind(), key));
for (const key of [1, 3, 500]) console.log(key, write(everyKind(), key));
console.log(neighbours(new Int8Array([-1, 2, 3]), [1, 2, 3, 4]), neighbours(new Int8Array(0), [1, 2, "3" as any]));

const counts: Record<number | string, number> = { name: 1 };
for (const key of [3, 900, 0, 3, 2 ** 32, 899]) counts[key] = (counts[key] || 0) + 1;
delete counts[0];
console.log(counts, { ...counts, 1: 5 });

Object.defineProperty(Object.prototype, 1, { get: () => "getter", set() {}, configurable: true });
const withAccessor = write([[0, , 2], {}, [0, 1]], 1);
delete (Object.prototype as any)[1];
console.log(withAccessor);
