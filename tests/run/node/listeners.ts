// Emitters, event targets, signals and lines: who hears what, and in which order.
import { AsyncLocalStorage } from "node:async_hooks";
import { addAbortListener, EventEmitter, EventEmitterAsyncResource, getEventListeners, on, once } from "node:events";
import readline from "node:readline";
import { PassThrough } from "node:stream";

const heard: unknown[] = [];
const report = (title: string): void => console.log(title, heard.splice(0));

const emitter = new EventEmitter({ captureRejections: true });
const second = (): unknown => heard.push("second");
emitter.once("change", () => void emitter.off("change", second).on("change", () => heard.push("added")));
emitter.on("change", second).emit("change");
emitter.emit("change");
emitter.on("job", () => Promise.reject(new Error("rejected"))).emit("job");
heard.push((await once(emitter, "error"))[0].message);
report("emitter");

const pausable = Object.assign(new EventEmitter(), { pause: () => heard.push("pause"), resume: () => heard.push("resume") });
const ticks = on(pausable, "tick", { highWaterMark: 2, lowWaterMark: 2 });
for (const tick of [1, 2, 3]) pausable.emit("tick", tick);
for await (const [tick] of ticks) if (heard.push(tick) > 4) break;
report("marks");

const storage = new AsyncLocalStorage<string>();
const resource = storage.run("maker", () => new EventEmitterAsyncResource({ name: "job" }));
storage.run("sender", () => resource.on("run", () => heard.push(storage.getStore())).emit("run"));
report("context");

const controller = new AbortController();
const child = AbortSignal.any([controller.signal]);
const grandchild = AbortSignal.any([child, new AbortController().signal]);
const unwatched = AbortSignal.any([child]);
const target = new EventTarget();
target.addEventListener("ping", () => heard.push("ping"), { signal: controller.signal });
grandchild.onabort = () => heard.push("grandchild");
child.onabort = () => heard.push("child", grandchild.aborted);
controller.signal.addEventListener("abort", (event) => event.stopImmediatePropagation());
controller.signal.addEventListener("abort", () => heard.push("stopped"));
addAbortListener(controller.signal, () => heard.push("insistent"));
controller.abort("why");
heard.push(unwatched.reason, getEventListeners(target, "ping").length, DOMException.ABORT_ERR);
report("signals");

const input = new PassThrough();
const lines = readline.createInterface({ input, crlfDelay: Infinity });
lines.question("", (answer) => heard.push(`answer ${answer}`));
lines.on("line", (line) => heard.push(line));
for (const chunk of ["one\r", "", "\ntwo\rthr", "ee"]) input.write(chunk);
input.end();
await once(lines, "close");
report("lines");

const keyboard = new PassThrough();
readline.emitKeypressEvents(keyboard);
keyboard.on("keypress", (_, key) => heard.push(`${key.ctrl ? "^" : ""}${key.meta ? "M-" : ""}${key.name}`));
for (const chunk of ["a\x03\x1bb\x1b[", "1;5A\x1b[3~"]) keyboard.write(chunk);
await new Promise((resolve) => setImmediate(resolve));
report("keys");
