// What `assert` counts as equal, and how it words a failure.
import assert from "node:assert";
import util from "node:util";

const loose = assert as any;

function failure(work: () => unknown): void {
  try {
    work();
    console.log("passes");
  } catch (error: any) {
    console.log(error.code, error.operator, error.generatedMessage, JSON.stringify(error.message));
  }
}

const fails = (error: unknown) => (): never => {
  throw error;
};

failure(() => assert.strictEqual("test test", "test foobar"));
failure(() => assert.strictEqual(0, -0));
failure(() => assert.strictEqual([], []));
failure(() => assert.strictEqual(new Error("a"), new Error("b")));
failure(() => assert.deepStrictEqual([1, 2, 1, 1, 0, 1, 1], [1, 1, 1, 1, 0, 1]));
failure(() => assert.deepStrictEqual([1, 2, 3, 4, 5, 6, 7, 8, 9], [1, 2, 3, 4, 5, 6, 7, 0, 9]));
failure(() => assert.deepStrictEqual({ a: [1], b: 2 }, { a: [1] }, "custom"));
failure(() => assert.notDeepStrictEqual(new Array(51).fill(1), new Array(51).fill(1)));
failure(() => assert.notDeepEqual(1, "1"));
failure(() => assert.deepEqual("a".repeat(600), "b"));
failure(() => loose.strictEqual(1, 2, "%d items", 5));
failure(() => loose.equal(1, 2, (actual: number, expected: number) => `${actual} is not ${expected}`));
failure(() => loose.ok(0, new Error("thrown"), "extra"));
failure(() => loose.match({ a: 1 }, /a/));
failure(() => assert.ifError(new TypeError()));
failure(() => assert.throws(fails(new TypeError("a")), RangeError));
failure(() => assert.throws(fails(new TypeError("a")), { name: /Type/, message: "b", code: undefined }));
failure(() => assert.throws(fails(null), { message: "a" }));
failure(() => assert.throws(fails(1), () => "yes"));
failure(() => loose.doesNotThrow(fails(new Error("a")), {}));
failure(() => new loose.Assert({ skipPrototype: true }).deepEqual(Buffer.of(1), Uint8Array.of(1)));
await loose.rejects(() => new Map()).catch((error: Error) => console.log(error.message));

const cycle = (): object => {
  const ring: any = { items: new Set() };
  ring.items.add(ring);
  return ring;
};
const pairs: [unknown, unknown][] = [
  [[1, , 3], [1, undefined, 3]],
  [Object.assign([], { 4000000000: 1 }), Object.assign([], { 4000000000: 2 })],
  [Object.assign([1], { extra: 1 }), [1]],
  [[1, 2, 3], [1, 3]],
  [Float64Array.of(0), Float64Array.of(-0)],
  [new Map([[1, { a: 1, b: 2 }]]), new Map([[1, { a: 1 }]])],
  [new Map([[1, "a"]]), new Map([["1", "a"]])],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
  [new Error("a", { cause: undefined }), new Error("a")],
  [new Date(NaN), new Date(NaN)],
  [new Proxy([1], {}), [1]],
  [Object.create(null), {}],
  [{ [Symbol.iterator]: 1 }, {}],
  [new URL("a:b"), new URL("a:c")],
  [cycle(), cycle()],
];
const holds = (method: string, [left, right]: unknown[]): number => {
  try {
    loose[method](left, right);
    return 1;
  } catch {
    return 0;
  }
};
for (const method of ["deepEqual", "deepStrictEqual", "partialDeepStrictEqual"]) {
  console.log(method, pairs.map((pair) => holds(method, pair)).join(""));
}
console.log(JSON.stringify((util as any).diff("abcabba", "cbabac")));
