// `map` and its kin are written out as loops, which must see all that the built-ins would.

function survey(items: number[], visit: (item: number, index: number, all: number[]) => number): unknown[] {
  const copy = (): number[] => items.slice();
  const seen: number[] = [];
  copy().forEach((item, index, all) => {
    seen.push(visit(item, index, all));
  });
  return [
    seen,
    copy().map(visit),
    copy().filter((item, index, all) => visit(item, index, all) > 2),
    copy().reduce((sum, item, index, all) => sum + visit(item, index, all), 0),
    copy().some((item, index, all) => visit(item, index, all) > 4),
    copy().every((item, index, all) => visit(item, index, all) < 5),
    copy().find((item, index, all) => !(visit(item, index, all) < 2)),
    copy().findIndex((item, index, all) => Number.isNaN(visit(item, index, all))),
  ];
}

function report(title: string, items: number[], visit: (item: number, index: number, all: number[]) => number): void {
  for (let round = 0; round < 2; round++) {
    try {
      const found = survey(items, visit);
      if (round === 1) console.log(title, ...found);
    } catch (error) {
      if (round === 1) console.log(title, String(error));
    }
  }
}

const holey = [1, 2, 3, 4, 5];
delete holey[1];
delete holey[4];
class Row extends Array<number> {}

report("plain", [1, 2, 3], (item) => item * 2);
report("empty", [], (item) => item);
report("holes", holey, (item) => item + 1);
report("lying", [1, "2", null] as number[], (item) => item + 1);
report("shrinking", [1, 2, 3, 4], (item, _, all) => item + (all.pop() ?? 0));
report("growing", [1, 2], (item, _, all) => item + all.push(9));
report("made sparse", [1, 2, 3], (item, _, all) => Object.defineProperty(all, 2, { get: () => 7 }).length + item);
report("throwing", [1, 2], (item) => {
  if (item === 2) throw new RangeError("two");
  return item;
});
report("subclass", Row.from([1, 2, 3]), (item) => item);
report("no function", [], 5 as never);
(Array.prototype as number[])[1] = 40;
report("inherited", holey, (item) => item);
Array.prototype.length = 0;
Object.defineProperty(Array, Symbol.species, { value: Row });
report("species", [1, 2, 3], (item) => item);
Array.prototype.map = () => ["replaced"] as never[];
report("replaced", [1, 2, 3], (item) => item);
