// `arguments`, `call` and `apply` in hot code, and the programs that can tell when those are spared.

const sum = (...all: number[]): number => all.reduce((total, each) => total + each, 0);
const add = (a: number, b: number): number => a + b;

function count(..._: unknown[]): unknown;
function count() {
  let total = arguments.length * 100;
  for (let index = 0; index < 3; index++) total += arguments[index] ?? 0;
  return total;
}

function pick(..._: unknown[]): unknown;
function pick(key: any) {
  return typeof arguments[key];
}

function pass(..._: unknown[]): unknown;
function pass(this: any) {
  return [add.apply(this, arguments as any), add.apply(this, arguments as any), arguments[0], arguments.length];
}

const spread = (...all: [number, number]): number => add.apply(null, all);
const changed = (...all: [number, number]): number => ((all[0] = 10), add.apply(null, all));
const holed = (list: number[]): number => sum.apply(null, list);

function round(): unknown[] {
  const results: unknown[] = [];
  for (let index = 0; index < 3; index++) {
    const picked = [1, 5, "length", "map", "0", Symbol.iterator].map((key) => pick(key, index));
    results[index] = [count(index, 2), picked, pass(index, 1), spread(index, 1), changed(1, 2), add.call(null, index, 4)];
  }
  return [results[2], holed([1, 2, 3]), holed([1, , 3] as number[])];
}

const show = () => console.log(JSON.stringify(round()));
show();

const lists = new Set<unknown>();
(add as any).apply = (_: unknown, list: any) => {
  lists.add(list);
  list[0] += 5;
  list.length++;
  return Array.isArray(list);
};
(add as any).call = () => "own";
show();
console.log(lists.size);

(Array.prototype as any)[2] = 7;
const withInherited = [count(1), count(1, 2)];
delete (Array.prototype as any)[2];
console.log(withInherited);
