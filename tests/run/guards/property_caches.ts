// One place in the code meets objects of many kinds, whose prototypes change meanwhile.

const read = (all: any[]): unknown[] => all.map((it) => it.size);
const call = (all: any[]): unknown[] => all.map((it) => it.describe?.());

function write(all: any[], value: unknown): string {
  let text = "";
  for (const it of all) {
    try {
      it.size = value;
      text += `${it.size}/${Object.hasOwn(it, "size")} `;
    } catch (error) {
      text += `${(error as Error).name} `;
    }
  }
  return text;
}

class Base {
  id = 1;
  describe(): string {
    return "base";
  }
}
class Measured {
  size = 2;
}
class Statics {
  static size = 5;
  static describe = (): string => "static";
}

const shared = { describe: (): string => "shared" } as Record<string, unknown>;
const crowd = (): unknown[] => [
  { size: 1 },
  { other: 0, size: 2 },
  { a: 0, b: 0, c: 0, ...{ d: 0, e: 0, size: 3 } },
  Object.freeze({ size: 4 }),
  Object.defineProperty({ size: 0 }, "size", { writable: false }),
  new Base(),
  new Base(),
  new Measured(),
  Object.create(shared),
  Object.create(shared),
  Statics,
  new Map([[1, 2]]),
  [1, 2],
  "text",
  new Proxy({}, { get: (_, key) => (key === "size" ? 9 : undefined) }),
];

function round(title: string): void {
  console.log(title, read(crowd()).join(), call(crowd()).join());
  console.log(write(crowd(), 7), write(crowd(), "seven"));
}

round("at first");
round("again");
shared.size = "inherited";
shared.describe = () => "replaced";
Statics.describe = () => "replaced static";
Object.defineProperty(Base.prototype, "size", { get: () => "got", set() {}, configurable: true });
round("changed");
Object.defineProperty(shared, "size", { writable: false });
Object.setPrototypeOf(Base.prototype, { size: "deep" });
delete (Base.prototype as any).size;
delete (Base.prototype as any).describe;
(String.prototype as any).describe = () => "string";
(Array.prototype as any).describe = () => "array";
round("changed again");

function spread(all: object[]): string {
  return JSON.stringify(all.map((it) => ({ ...it, b: "new", c: Object.keys({ ...it }).length })));
}
const hidden = Object.defineProperty({ a: 1, b: 2 }, "b", { enumerable: false });
console.log(spread([{ a: 1, b: 2 }, { a: 1, b: 2 }, hidden, new Measured(), [7], { get a() { return 3; } }, null as never]));
