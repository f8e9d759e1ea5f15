// Timers are never early, run a list of one delay at a time, and can be started again.
import { scheduler, setInterval as ticks, setTimeout as sleep } from "node:timers/promises";

function block(milliseconds: number): void {
  for (const end = performance.now() + milliseconds; performance.now() < end; );
}

const order: string[] = [];
setTimeout(() => order.push("first of 1"), 1);
setTimeout(() => order.push("only of 2"), 2);
block(5);
setTimeout(() => order.push("second of 1"), 1);
block(5);
await sleep(10);
console.log(order);

await new Promise<void>((resolve) =>
  setTimeout(() => {
    block(30);
    const start = performance.now();
    setTimeout(() => resolve(console.log("waited", performance.now() - start >= 19)), 20);
  }),
);

let runs = 0;
const timer: any = setTimeout(() => runs++, 1);
await sleep(5);
console.log(runs, timer._destroyed, timer.refresh()._destroyed);
await sleep(5);
clearTimeout(timer);
timer.refresh();
await sleep(5);
console.log(runs);

// An interval can be cleared by its id from inside its own callback.
let rounds = 0;
const id = +setInterval(() => ++rounds === 2 && clearInterval(id), 1);
while (rounds < 2) await sleep(2);
await sleep(5);
console.log(rounds);

const immediate: any = setImmediate(() => console.log("an immediate is no timeout", immediate.hasRef()));
clearTimeout(immediate);
await scheduler.yield();

const controller = new AbortController();
try {
  for await (const value of ticks(1, "tick", { signal: controller.signal })) controller.abort(value);
} catch (error: any) {
  console.log(error.name, error.cause);
}
await sleep("1" as any).catch((error) => console.log(error.message));
