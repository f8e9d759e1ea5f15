// Private fields, `instanceof`, `typeof` and equality, where they are tested inline.

const counterClass = () =>
  class {
    #count = 0;
    static bump(all: object[]): string {
      let text = "";
      for (const it of all as InstanceType<typeof this>[]) {
        try {
          text += `${#count in it} ${++it.#count} `;
        } catch (error) {
          text += `${(error as Error).name} `;
        }
      }
      return text;
    }
  };
const [First, Second] = [counterClass(), counterClass()];
const counters = [new First(), new Second(), Object.freeze(new First()), {}, new Proxy(new First(), {})];
for (let i = 0; i < 2; i++) console.log(First.bump(counters), Second.bump(counters));

class Animal {}
class Cat extends Animal {}
const tom = new Cat();
const zoo = [tom, new Animal(), Cat.prototype, new Proxy({}, { getPrototypeOf: () => Cat.prototype }), 1, null, Object.create(null)];
const kinds = (): string => zoo.map((it) => `${+(it instanceof Animal)}${+(it instanceof Cat)}`).join(" ");
console.log(kinds(), kinds());
Object.setPrototypeOf(tom, Animal.prototype);
console.log(kinds());
Object.defineProperty(Animal, Symbol.hasInstance, { value: (it: unknown) => it === 1 });
console.log(kinds());

const values = [undefined, null, true, 0, -0, Number.NaN, "", "ab", "a".concat("b"), "é", 1n, BigInt(1), Symbol.iterator, {}, Cat, new Proxy(Cat, {}), new Proxy({}, {})];
for (const it of values as any[]) {
  const types = [typeof it === "undefined", typeof it === "boolean", typeof it === "number", typeof it === "string", typeof it === "object", typeof it === "function", typeof it === "bigint"];
  const equal = values.filter((other) => it === other).length;
  console.log(types.map(Number).join(""), equal, it === "ab", (it as string) === ("é" as string), it ? 1 : 0, (it as string) ? 1 : 0, (it as boolean) ? 1 : 0);
}

function scan(text: string): string {
  let found = "";
  for (let i = 0; i < 4; i++) found += `${text.charCodeAt(i)}${text[i] === "é" ? "!" : ""} `;
  return found;
}
console.log(scan("aéz"), scan("€"), scan(""));

for (const [a, b] of [[0, -0], [-0, 0], [Number.NaN, 1], [1, Number.NaN], [2, 2], [3, -3]]) {
  console.log(Math.max(a, b), Math.min(a, b), Math.min(a, b, 1));
}
