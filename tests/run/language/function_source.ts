// A function's text is its source, with spaces where the types were.
interface Shape {
  area(): number;
}
function generic<T extends object>(this: unknown, value: T, count?: number, ...rest: string[]): T {
  type Local = T[];
  const same = value as T satisfies object;
  return same!;
}
abstract class Base<T> implements Shape {
  private readonly side: number = 1;
  declare hidden: string;
  abstract name(): T;
  public area(): number {
    return this.side ** 2;
  }
  protected static async *make(/* a comment */) {}
  static get size(): number {
    return 0;
  }
}
const object = { method(a: string) {}, async later() {}, get value() { return "é😀"; }, ["computed" + 1]() {} };
const getter = (owner: object, name: string) => Object.getOwnPropertyDescriptor(owner, name)?.get;
const all = [
  generic,
  Base,
  Base.prototype.area,
  (Base as any).make,
  getter(Base, "size"),
  ...Object.values(object),
  getter(object, "value"),
  async (a: number, { b }: { b: 1 }): Promise<void> => {},
  class extends Map<string, number> {},
  function* named() {},
  generic.bind(null),
  Math.max,
];
for (const each of all) console.log(String(each).replace(/ +/g, " ").replace(/ ?;? ?$/gm, ""));
export {};
