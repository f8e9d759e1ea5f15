// Methods that work on all of an array's elements at once.
const classes: any[] = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
classes.push(Float16Array, Float32Array, Float64Array);
const samples = [NaN, 0, -0, -1, 2.5, -2.5, 300, -40000, 2 ** 24 + 1, 2 ** 32 - 1, 1e20, -Infinity];
for (const From of classes) {
  const source = new From(samples);
  const converted = classes.map((To) => new To(source).join()).join();
  const hash = [...converted].reduce((hash, unit) => (hash * 31 + unit.charCodeAt(0)) | 0, 0);
  const places = [0, 2.5, 255, 256, -129, NaN].map((wanted) => `${source.indexOf(wanted, 1)}${source.includes(wanted)}`);
  console.log(From.name, hash, places.join(), [...source.toSorted()], source.subarray(1).reverse().fill(7, 2, 4).join());
}
const bytes = Uint8Array.from({ length: 1200 }, (_, index) => index);
const overlapping = new Uint16Array(bytes.buffer);
overlapping.set(bytes.subarray(1, 300), 2);
console.log(overlapping.slice(0, 4), overlapping.slice(256, 260), overlapping.slice(299, 303), bytes.indexOf(200, 700));
const target = new Int8Array(6);
target.set([1, "2", , { valueOf: () => 4 }, 5] as any, 1);
console.log(target, new Float32Array(0).sort().reverse().fill(1));

const mixed: unknown[] = [NaN, , "ab", -0, null, 5n, target, undefined];
for (const wanted of [NaN, undefined, ["a", "b"].join(""), 0, null, 5n, target, 1]) {
  console.log(mixed.indexOf(wanted), mixed.includes(wanted), mixed.includes(wanted, -1));
}
console.log([1, , 2].concat([, 3], 4, {} as any), [1].concat({ length: 1, 0: 2, [Symbol.isConcatSpreadable]: true } as any));
const queue = Array.from({ length: 100 }, (_, index) => `${index}`);
while (queue.length > 3) queue.push(...queue.splice(0, 3).slice(2));
console.log(queue, [10, 9, -1, 1e21, 0.5, 100].sort(), Array.from([1, , 3]), Array.from(new Map([[1, 2]]).keys()));

function* delegating() {
  console.log(yield* [1, 2]);
  yield* new Set("ab");
}
const generator = delegating();
console.log(generator.next(), generator.next(), generator.next(), generator.return(), generator.next());
