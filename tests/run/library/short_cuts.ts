// The built-ins' short cuts give way when the program could tell.

const texts = ['{"a":1,"b":2}', '{"a":1,"b":2,"c":3}', '{"a":1}', '{"b":1,"a":2}', '{"a":1,"a":2}', '{"1":1,"a":2}', '{"\\u0061":1,"b":"€\\n"}', '{"__proto__":1}', "{}"];
console.log(JSON.stringify(JSON.parse(`[${texts.flatMap((text) => [text, text])}]`)));
for (const text of ["-0", "0.1", "12345678901234.5", "123456789012345678", "1e2", "1E-2", "01", "1.", "-", "[1,]", '{"a":1,}', "[1 2]", '"\t"']) {
  try {
    console.log(JSON.parse(text));
  } catch (error) {
    console.log((error as Error).message);
  }
}
console.log([0.1, 0.00001, 0.000001, 1.5e-7, -2.25, 0.1 + 0.2, 9999999999.99999, 1e10, 4.35, 1.005, -0, 100].map(String).join(" "));

const fickle: Record<string, unknown> = { first: { toJSON: () => delete fickle.second }, second: 2, third: undefined, fourth: [undefined] };
console.log(JSON.stringify(fickle));

const word = /(?<letter>[a-c])(\d)?/g;
console.log("a1 b c3".replace(word, "[$2$<letter>]"), "a1 b".replace(word, (all) => all.replace(word, "$&$&")), word.lastIndex);
console.log("€😀a".replace(/(?:)/gu, "-"), "aab".replace(/a/y, "-"), "aab".replace(/a/gy, "-"), /(?<=a.)é/i.exec("a€É")?.index);
word.lastIndex = { valueOf: () => 3 } as never;
console.log(word.test("a1 b"), word.lastIndex);
RegExp.prototype.exec = () => null;
console.log(word.test("a"), "a".replace(word, "-"), "a".match(word));

class Logged<T> extends Promise<T> {
  constructor(start: (resolve: (value: T) => void, reject: () => void) => void) {
    super(start);
    console.log("made");
  }
}
const inner = Promise.resolve(1);
Object.defineProperty(Promise, Symbol.species, { value: Logged });
new Promise((resolve) => resolve(inner)).then((value) => console.log(value));
