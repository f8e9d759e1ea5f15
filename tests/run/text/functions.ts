// Functions that are made from text, and the globals that such text reaches.
// biome-ignore-all lint/security/noGlobalEval: it is the subject.
import { Buffer as Imported } from "node:buffer";

const later = (text: string) => [...text].join("");
const attempt = (run: () => unknown) => {
  try {
    return run();
  } catch (error) {
    return (error as Error).name;
  }
};

const add = new Function("a", "b = 2", later("return a + b"));
console.log(add(1), add.name, add.length, String(add));
console.log(Function("return this")() === globalThis, Function(later("return typeof anonymous"))());
for (const parts of [["/*", "*/) {"], ["}); (function () {"], ["a", "a", "'use strict'"], ["super.x"]]) {
  console.log(attempt(() => Function(...parts)));
}

const Async = Object.getPrototypeOf(async () => {}).constructor;
const Generator = Object.getPrototypeOf(function* () {}).constructor;
console.log(await new Async("x", later("return await x"))(4), [...Generator(later("yield 1; yield 2"))()]);
class Callable extends Function {}
console.log(new Callable(later("return 1")) instanceof Callable);

// One of these is part of the program already, and the others are not.
const use = Function(later("return [Buffer, new URL('a:b').protocol, new TextEncoder().encode('é').length, new Date(0).getTime()]"));
console.log(use()[0] === Imported, use().slice(1));
console.log((await Function(later("return import('node:path')"))()).basename("/a/b"));

const indirect = eval;
indirect(later("var shared = 1; function twice() { return 2 * shared } let hidden = 3"));
console.log(indirect(later("[twice(), typeof hidden, delete shared, this === globalThis]")));

// Each outlives many collections, and most are freed.
const kept = [];
for (let i = 0; i < 60; i++) {
  const made = Function(`const box = { value: ${i}, text: "t${i}" }; return function* () { yield box.value + box.text }`)();
  if (i % 20 === 0) kept.push(made());
}
console.log(kept.map((generator) => generator.next().value));
