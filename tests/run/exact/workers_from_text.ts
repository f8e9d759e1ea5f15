import { once } from "node:events";
import { Worker } from "node:worker_threads";

const start = (text: string): any => new Worker(text, { eval: true });
const inner = "require('worker_threads').parentPort.postMessage(require('path').sep)";
const outer = `const { parentPort, Worker } = require("worker_threads");
  new Worker("${inner}", { eval: true }).on("message", (it) => parentPort.postMessage(it));`;
console.log(await once(start(outer), "message"));

for (const text of ["Promise.reject(new RangeError())", "throw 5", "(function deep() { deep(); })()", "not a program"]) {
  const [error] = await once(start(text), "error");
  console.log(error.name ?? error);
}
