// Exceptions, rejections and warnings reach their listeners, and the event loop goes on where it was.
import { isMainThread, parentPort } from "node:worker_threads";

const loose = process as any;
console.log("main thread", isMainThread, parentPort);

process.removeAllListeners("warning");
process.on("warning", (warning: any) => console.log("warning", warning.name, warning.code, warning.detail));
process.on("uncaughtExceptionMonitor", (_error: unknown, origin: string) => console.log("monitor", origin));
process.on("uncaughtException", (error: any) => console.log("uncaught", error.code ?? error.message));
process.on("exit", (status: number) => {
  console.log("exit", status, loose._exiting);
  Promise.resolve().then(() => console.log("a last microtask"));
  process.nextTick(() => console.log("never"));
});

const turn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

async function main(): Promise<void> {
  setImmediate(() => {
    throw new Error("from an immediate");
  });
  setImmediate(() => console.log("the next immediate"));
  queueMicrotask(() => {
    throw new Error("from a microtask");
  });
  await turn();

  const late = Promise.reject("no error");
  await turn();
  late.catch(() => {});
  await turn();

  process.emitWarning("text", { type: "Custom", code: "C1", detail: "more" });
  process.emitWarning("text", "Named", "C2");
  console.countReset("never counted");
  await turn();

  loose.setUncaughtExceptionCaptureCallback((error: Error) => console.log("captured", error.message));
  setImmediate(() => {
    throw new Error("for the callback");
  });
  await turn();
  loose.setUncaughtExceptionCaptureCallback(null);
  loose.finalization.register(loose, (_target: object, event: string) => console.log("finalized at", event));
}
main();
