// An array that starts with a far element is sparse, and becomes dense once it has filled up, unless it is unusual.
function filled(prepare: (array: unknown[]) => void): unknown[] {
  const array: unknown[] = [];
  array[66000] = "last";
  prepare(array);
  for (let i = 65999; i > 57000; i--) if (i % 100 !== 0) array[i] = i % 1000 === 1 ? { i } : i;
  return array;
}

const preparations: ((array: unknown[]) => void)[] = [
  () => {},
  (array) => delete array[66000],
  (array) => Object.assign(array, { name: "kept" }),
  (array) => Object.defineProperty(array, 5, { get: () => "got", enumerable: true }),
  (array) => Object.defineProperty(array, 5, { value: "fixed", enumerable: true }),
  (array) => Object.defineProperty(array, "length", { writable: false }),
  (array) => Object.setPrototypeOf(array, ["inherited"]),
];
for (const prepare of preparations) {
  const array = filled(prepare);
  console.log(array.length, array[0], array[5], array[57001], array[65999], array[66000], 65900 in array);
  console.log(Reflect.get(array, "name"), Reflect.set(array, 5, 0), Reflect.set(array, "length", 65000), array.length);
  console.log(Reflect.set(array, "length", 2), array.length, Object.keys(array).length < 9);
}

const parent = filled((array) => Object.create(array));
const child = Object.create(parent);
parent[65999] = "changed";
console.log(child[65999], parent.pop(), parent.pop(), parent.length);
