// `for...in` reads values by position while the object keeps its shape, and must notice when it does not.

const { hasOwnProperty } = Object.prototype;

function walk(object: any, other: any, meddle: (key: string) => void): string {
  let text = "";
  for (const key in object) {
    meddle(key);
    const own = [hasOwnProperty.call(object, key), Object.hasOwn(other, key), object.hasOwnProperty(key)];
    text += `${key}=${object[key]},${other[key]},${own.map(Number).join("")} `;
  }
  return text;
}

const meddlers: ((object: any, key: string) => unknown)[] = [
  () => {},
  (object) => object.c++,
  (object) => delete object.b,
  (object, key) => delete object[key],
  (object) => (object.d = 4),
  (object) => Object.defineProperty(object, "b", { get: () => "got" }),
  (object) => (object.hasOwnProperty = () => false),
];
for (const meddle of meddlers) {
  const object = { a: 1, b: 2, c: 3 };
  console.log(walk(object, { c: 5, a: 6 }, (key) => meddle(object, key)));
}

const hidden = Object.defineProperty({ a: 1 }, "h", { value: 2 });
const grown = Object.fromEntries([..."abcdefg"].map((key, index) => [key, index]));
for (const object of [Object.assign(hidden, { z: 3 }), { [Symbol()]: 1, s: 2 }, grown, Object.create(grown), [7], { 1: 1, x: 2 }]) {
  console.log(walk(object, object, () => {}));
}
