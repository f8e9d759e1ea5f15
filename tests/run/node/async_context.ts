// A store follows the work that is scheduled under it, and channels tell of that work.
import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { channel, tracingChannel } from "node:diagnostics_channel";
import { stat } from "node:fs";

const storage = new AsyncLocalStorage<string>();
const seen: string[] = [];
const note = (where: string): void => void seen.push(`${where}:${storage.getStore()}`);
async function work(): Promise<void> {
  await null;
  note("await");
  await new Promise((resolve) => setTimeout(resolve, 1));
  note("timer");
  await new Promise<void>((resolve) => stat(".", () => resolve(note("stat"))));
  queueMicrotask(() => note("microtask"));
  process.nextTick(note, "tick");
}
const bound = storage.run("bound", () => AsyncResource.bind(note));
Promise.resolve().then(() => storage.enterWith("entered"));
await Promise.all([storage.run("a", work), storage.run("b", work), work()]);
await new Promise((resolve) => setImmediate(resolve));
bound("call");
storage.run("c", () => storage.exit(note, "exit"));
console.log(seen.sort().join("\n"), storage.getStore());

const plain = channel("plain");
console.log(plain.hasSubscribers, plain === channel("plain"));
plain.subscribe(console.log);
plain.publish({ sent: true });
console.log(plain.unsubscribe(console.log), plain.hasSubscribers);

const tracing = tracingChannel("job");
const log = (trace: unknown, name?: unknown): void => console.log(name, trace);
tracing.subscribe({ start: log, end: log, asyncStart: log, asyncEnd: log, error: log });
console.log(tracing.traceSync(() => 1, {}));
await tracing.tracePromise(() => Promise.reject("no"), {}).catch(console.log);
