// Many kinds of mistake, all reported in one run.
export {};
interface User { name: string; age: number; tags?: string[] }
const u1: User = { name: "a", age: 1, extra: 2 }; // error TS2353
const u2: User = { name: 1, age: 1 }; // error TS2322
const u3: User = {}; // error TS2739
const u4: User = { name: "a", age: 1, tag: [] }; // error TS2561
function f(u: User) { return u.tags.length; } // error TS18048
f({ name: "x" }); // error TS2741
f({ name: "x", age: 2, zip: 1 }); // error TS2353
const n: number[] = [1, "2"]; // error TS2322
let t: [number, string] = [1, "a", 3]; // error TS2322
t = ["a", 1]; // error TS2322
const m = new Map<string, number>(); m.set("a", "b"); // error TS2345
m.get("a").toFixed(); // error TS2532
m.sizee; // error TS2551
const cb = [1, 2].map((x) => x.toUpperCase()); // error TS2339
function g(x) { return x; } // error TS7006
function h(): number { } // error TS2355
function k(a: boolean): number { if (a) return 1; } // error TS2366
let z: number; console.log(z); // error TS2454
enum Color { Red, Green } const c: Color = "Red"; // error TS2322
Color.Blue; // error TS2339
Color.Red = 1; // error TS2540
type D = "a" | "b"; const d: D = "c"; // error TS2322
function sw(x: D) { switch (x) { case "c": break; } if (x === "z") {} } // error TS2367 // error TS2678
"a" * 2; // error TS2362
1 + true; // error TS2365
1n + 1; // error TS2365
({}) + 1; // error TS2365
class A { x: number; private p = 1; static s = 1; m(a: string): void {} } // error TS2564
class B extends A { m(a: number): void {} constructor() { } } // error TS2377 // error TS2416
abstract class S { abstract a(): void } class T extends S {} // error TS2515
class I implements User { name = 1; age = 2 } // error TS2416
new A().absent; // error TS2339
Map(); // error TS2348
const un: unknown = 1; un.x; const nn: number = un; // error TS18046 // error TS2322
try {} catch (e) { e.message; } // error TS18046
for (const x of 5) {} // error TS2488
const [p, q] = { a: 1 }; // error TS2488
const { nope } = u1; // error TS2339
const ro: readonly number[] = [1]; ro.push(2); ro[0] = 1; // error TS2339 // error TS2542
const mut: number[] = ro; // error TS4104
function id<T>(x: T): T { return 1; } // error TS2322
function len<T>(x: T) { return x.length; } // error TS2339
function two<T>(a: T, b: T) {} two(1, "a"); // error TS2345
id<string>(1); // error TS2345
id<string, number>("a"); // error TS2558
let arr: Array; let mm: Map<string>; let ww: Wibble; let vv: u1; // error TS2304 // error TS2314 // error TS2749
const o = { a: 1 } as const; o.a = 2; // error TS2540
const s1 = "x" as number; // error TS2352
const sat = { a: 1 } satisfies { a: string }; // error TS2322
async function af(): Promise<string> { return 1; } // error TS2322
async function ag() { const v = await af(); const w: number = v; af().length; } // error TS2322 // error TS2339
function* gen(): Generator<number> { yield "a"; } // error TS2322
const fn: (a: number) => string = (a) => a; // error TS2322
const fn2: () => void = (a: number) => {}; // error TS2322
let nul: string | null = Math.random() ? "a" : null; nul.length; // error TS18047
type P = Partial<User>; const pp: P = { age: "x" }; // error TS2322
type R = Record<D, number>; const rr: R = { a: 1 }; // error TS2741
type K = keyof User; const kk: K = "nope"; // error TS2322
type O = Omit<User, "age">; declare const oo: O; oo.age; // error TS2339
type RT = ReturnType<typeof f>; const rt: RT = "a"; // error TS2322
type Pk = Pick<User, "zip">; // error TS2344
const rq: Readonly<User> = u1; rq.name = "b"; // error TS2540
declare const key: string; u1[key]; // error TS7053
declare const opt: { f?: () => void }; opt.f(); // error TS2722
function rest(a: number, ...r: string[]) {} rest(); rest(1, 2); // error TS2345 // error TS2555
consol.log(1); // error TS2552
User; // error TS2693
function isStr(x: unknown): x is string { return true; } declare const sn: string | number; if (!isStr(sn)) sn.length; // error TS2339
type Tree = { kids: Tree[]; v: number }; const tr: Tree = { v: 1, kids: [{ v: "x", kids: [] }] }; // error TS2322
class G { get v() { return 1; } } new G().v = 2; // error TS2540
class Sub extends A { override nothing() {} foo() { return this.p; } } // error TS2341 // error TS4113
interface Ext extends User { name: number } // error TS2430
const pr: Promise<number> = Promise.resolve("a"); // error TS2322
Math.max("1"); // error TS2345
"abc".foo(); // error TS2339
const set = new Set([1]); set.add("a"); // error TS2345
Object.keys(u1).map((x) => x * 2); // error TS2362
let b = true; b = 1; // error TS2322
function over(a: string): void; function over(a: number, b: number): void; function over(a: any, b?: any) {} over(1); // error TS2345
type Idx = User["nope"]; // error TS2339
const neverV: never = 1; // error TS2322
function vo(): void { return 1; } // error TS2322
let i = "a"; i++; // error TS2356
new (class { constructor(a: number) {} })("x"); // error TS2345
1 < "2"; // error TS2365
type Al = string; type Al = number; // error TS2300
class Dup { a = 1; a = 2; } // error TS2300
"k" in 5; // error TS2322
5 instanceof A; // error TS2358
const tu: [number] = [1]; const [t0, t1] = tu; // error TS2493
new f(u1); // error TS7009
class E2 extends A { y = 1; constructor() { this.y = 2; super(); } } // error TS17009
const dflt = (a: number = "x") => a; // error TS2322
const { name: nm }: User = u1; const num: number = nm; // error TS2322
async function na(): number { return 1; } // error TS1064
(u1 as User).age.foo; // error TS2339
class Priv { private constructor() {} } class Ch extends Priv {} // error TS2675
class Late1 extends Late2 {} class Late2 {} // error TS2449
function cond<T extends string | number>(x: T) { x.toFixed(); } // error TS2339
JSON.stringify(); // error TS2554
const bi: bigint = 1; // error TS2322
function df({ a, b }: { a: number }) {} // error TS2339
class St { static f() { return this.inst; } inst = 1; g() { return this.f(); } } // error TS2339
