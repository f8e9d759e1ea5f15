// Each query makes an instance of a module.
// @ts-nocheck
import * as plain from "./counter.mjs";
import * as first from "./counter.mjs?from=a/b";

const [again, other] = [await import("./counter.mjs?from=a/b"), await import("./counter.mjs#end")];
console.log([plain, first, again, other].map((it) => [it.next(), it.query, it.name]));
