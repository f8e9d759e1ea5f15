import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";

const start = (role: string, more: object = {}): any =>
  new Worker(new URL("./worker.ts", import.meta.url), { workerData: { role, ...more }, stdout: role === "print" });

const echo = start("echo");
const bytes = new Uint8Array([1, 2, 3]);
const cycle: any = { map: new Map([[1n, new Date(0)]]), error: new RangeError("kept").message, bytes };
cycle.self = cycle;
echo.postMessage(cycle, [bytes.buffer]);
console.log(bytes.length, (await once(echo, "message"))[0]);
const { port1, port2 } = new MessageChannel();
echo.postMessage({ port: port2 }, [port2]);
console.log(await once(port1, "message"));
port1.close();
console.log("terminated", await echo.terminate());

const counters = new Int32Array(new SharedArrayBuffer(8));
const adders = [1, 2, 3].map(() => start("add", { counters }));
Atomics.store(counters, 1, 1);
Atomics.notify(counters, 1);
console.log(await Promise.all(adders.map((it) => once(it, "exit"))), counters[0]);

const failing = start("throw");
const ended = new Promise((resolve) => failing.on("exit", resolve));
const [error] = await once(failing, "error");
console.log(error.name, error.message, error.code, await ended);
console.log(await once(start("exit"), "exit"));

const spinning = start("spin");
await once(spinning, "message");
console.log("stopped", await spinning.terminate());

for await (const text of start("print").stdout) console.log("printed", JSON.stringify(`${text}`));
