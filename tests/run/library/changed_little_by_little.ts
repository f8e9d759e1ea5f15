// What is kept between steps, so that each need not go over the whole, does not go stale.
const buffer = new ArrayBuffer(2, { maxByteLength: 12 });
const bytes = new Uint8Array(buffer);
for (const length of [8, 9, 3, 10, 12, 0, 4]) {
  bytes.fill(7);
  buffer.resize(length);
  console.log(bytes.join(""));
}

const url = new URL("http://localhost/path?a=1#end");
url.searchParams.append("b", "2 3");
url.pathname = "other";
url.searchParams.delete("a");
console.log(url.href);
url.searchParams.set("lost", "soon");
url.search = "c=4";
console.log(url.href, [...url.searchParams]);

const word = /(?<=x+)[\p{L}--[c]]+|(?<=#)/vy;
for (const text of ["xxab xc#", "xxba xd!", "xxab xc# and enough more to be a slice".slice(1), ""]) {
  const found: string[] = [];
  for (let at = 0; at <= text.length; at++) {
    word.lastIndex = at;
    const match = word.exec(text);
    if (match) found.push(`${at}:${match[0]}`);
  }
  console.log(found);
}

const registry = new FinalizationRegistry(() => {});
const [first, second] = [{}, {}];
for (const token of [first, first, second, undefined]) registry.register(bytes, "held", token);
console.log([first, first, second, {}].map((token) => registry.unregister(token)));

const base = Object.create({ a: 0, b: 0, c: 0, d: 0 }, { b: { value: 1 }, e: { value: 1, enumerable: true } });
for (const key in Object.create(base, { c: { value: 2 }, d: { value: 2, enumerable: true } })) console.log(key);

const long = Array.from({ length: 300 }, (_, i) => i);
for (const hole of [101, 100, 99, 3]) {
  delete long[hole];
  console.log(long);
}
