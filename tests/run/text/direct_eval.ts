// A direct eval sees, changes and adds to the variables around it. The text is made at run time, so it is not compiled in.
// @ts-nocheck
// biome-ignore-all lint/security/noGlobalEval: it is the subject.
// biome-ignore-all lint/correctness/noUnreachableSuper: the call is in the text.
const later = (text: string) => [...text].join("");
const attempt = (run: () => unknown) => {
  try {
    return run();
  } catch (error) {
    return (error as Error).name;
  }
};

let counter = 0;
const fixed = 1;
function nested(parameter: number) {
  let local = 2;
  const closures = [];
  for (let round = 0; round < 3; round++) closures.push(eval(later("() => round + local + parameter")));
  eval(later("local *= 10; counter++"));
  return [closures.map((closure) => closure()), eval(later("arguments.length")), eval(later("eval('local + counter')"))];
}
console.log(nested(100), counter);
console.log(attempt(() => eval(later("fixed = 2"))), attempt(() => eval(later("early"))), attempt(() => eval(later("nowhere"))));
const early = 1;
console.log(eval(later("var kept = 1; typeof kept")), eval(later("typeof kept")), early + fixed);

class Base {
  given: number;
  constructor(given: number) {
    this.given = given;
  }
  describe() {
    return "base";
  }
}
class Derived extends Base {
  #secret = 7;
  field = attempt(() => eval(later("arguments")));
  constructor() {
    eval(later("super(5)"));
    return eval(later("this"));
    super(0);
  }
  describe() {
    return eval(later("[super.describe(), ++this.#secret, #secret in this, new.target, this.given, this.field]"));
  }
}
console.log(new Derived().describe());
console.log(["new.target", "super.x", "return 1", "await 1", "with ({}) {}", "this.#a"].map((it) => attempt(() => eval(it))));

const sloppy = (body: string) => attempt(new Function(later(body)) as () => unknown);
console.log(sloppy("var a = 1; eval('var b = a + 1; function c() { return b }'); return [b, c(), delete b, typeof b, delete a]"));
console.log(sloppy("let a; eval('var a')"), sloppy("{ let a; eval('{ function a() {} }'); return typeof a }"));
console.log(sloppy("var o = { f() { return this === o } }; with (o) return eval('f()')"));
console.log(sloppy("eval('function f() { \"use strict\"; return this }'); return f()"));
console.log(sloppy("return (function f() { eval('f = 1'); return typeof f })()"));
console.log(sloppy("return ((a) => eval('var a = 3; a'))(1)"), sloppy("(function (a = eval('var arguments'), arguments) {})()"));
console.log(sloppy("var eval = (text) => text + '!'; return eval('plain')"));

const statements = ["1; var a", "2; if (false) 3", "do { 4; break } while (1)", "try { 5 } finally { 6 }", "7; for (8; false; );"];
console.log(statements.map((it) => eval(it)), eval(later("'\ud800'.charCodeAt(0)")));
export {};
