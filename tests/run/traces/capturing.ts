import { attempt, show } from "./show.ts";

class Refusal extends Error {
  constructor(reason: string) {
    super(reason);
    this.name = "Refusal";
  }
}
class FlatRefusal extends Refusal {}

function refuse() {
  for (let i = 0; i < 3; i++) if (i === 2) throw new FlatRefusal("no constructor is shown");
}
attempt(refuse);

function mark(target: object) {
  Error.captureStackTrace(target, mark);
  return target;
}
function outer() {
  return mark({ name: "Marked", message: "from the caller" });
}
show(outer());

function descend(depth: number): Error {
  return depth === 0 ? new Error("deep") : descend(depth - 1);
}
show(descend(30));
Error.stackTraceLimit = 2;
show(descend(30));
Error.stackTraceLimit = 0;
console.log(descend(30).stack);
(Error as { stackTraceLimit: unknown }).stackTraceLimit = undefined;
console.log(descend(30).stack);
Error.stackTraceLimit = 10;

const error = descend(0);
console.log(Reflect.ownKeys(error), Object.keys(error), Object.create(error).stack === error.stack);
show(structuredClone(error));
error.stack = "replaced";
console.log(error.stack, error);
show(new DOMException("from the library", "AbortError"));

function forever(): number {
  return forever() + 1;
}
try {
  forever();
} catch (overflow) {
  console.log((overflow as Error).stack!.split("\n").filter((line) => line.includes("at forever")).length);
}
