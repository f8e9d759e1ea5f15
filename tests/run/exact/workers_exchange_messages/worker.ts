import { isMainThread, parentPort, threadId, workerData } from "node:worker_threads";

const port: any = parentPort;
const { role, counters } = workerData;
if (role === "echo") {
  port.on("message", (value: any) => (value.port ? value.port.postMessage([isMainThread, threadId]) : port.postMessage(value)));
} else if (role === "add") {
  Atomics.wait(counters, 1, 0);
  for (let round = 0; round < 10000; round++) Atomics.add(counters, 0, 1);
} else if (role === "throw") {
  throw Object.assign(new TypeError("in the worker"), { code: "MINE" });
} else if (role === "exit") {
  process.exit(7);
} else if (role === "spin") {
  port.postMessage("started");
  for (;;);
} else {
  console.log("from the worker");
}
