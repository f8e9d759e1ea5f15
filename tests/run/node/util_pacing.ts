// Functions that are put off or timed.
import { AsyncLocalStorage } from "node:async_hooks";
import { performance, PerformanceObserver } from "node:perf_hooks";
import util from "node:util";

const { aborted, debounce, throttle } = util as any;

async function outcomes(promises: Promise<unknown>[]): Promise<void> {
  const settled = await Promise.allSettled(promises);
  console.log(settled.map((it) => (it.status === "fulfilled" ? it.value : it.reason.code)).join(" "));
}

for (const options of [{}, { leading: true }, { rejectOnCancel: true }]) {
  const debounced = debounce((value: number) => value, 1, options);
  await outcomes([1, 2, 3].map((value) => debounced(value)));
}

for (const options of [{}, { overflow: "drop" }, { maxPending: 1 }]) {
  const throttled = throttle((value: number) => value, 100, 1, { concurrency: 2, ...options });
  const promises = [1, 2, 3, 4].map((value) => throttled(value));
  console.log(throttled.activeCount, throttled.pendingCount);
  await outcomes(promises);
}

const controller = new AbortController();
const limited = throttle((value: number) => value, 1, 60_000, { signal: controller.signal });
const promises = [limited(1), limited(2), aborted(controller.signal, controller).then(() => "heard")];
controller.abort();
await outcomes(promises);

const observed = new Promise<any>((resolve) => new PerformanceObserver(resolve).observe({ entryTypes: ["measure"] }));
performance.mark("start", { startTime: 2 });
performance.measure("span", { start: "start", duration: 3, detail: { size: 1 } });
console.log((await observed).getEntriesByName("span"));

const storage: any = new AsyncLocalStorage();
const scope = storage.withScope("inside");
console.log(storage.getStore(), scope.dispose(), storage.getStore());
