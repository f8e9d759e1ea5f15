import * as hooks from "node:perf_hooks";

const { createHistogram, monitorEventLoopDelay } = hooks as any;
const histogram = createHistogram();
console.log(histogram.count, histogram.max, histogram.mean);
for (const value of [1, 5, 5, 2047, 2049, 123456789n, 99, 1000]) histogram.record(value);
console.log(histogram.min, histogram.max, histogram.mean, Math.round(histogram.stddev), histogram.countBigInt);
console.log([1, 50, 80, 100].map((percentile) => histogram.percentile(percentile)));

const delays = monitorEventLoopDelay({ resolution: 1 });
console.log(delays.enable(), delays.enable());
while (delays.count === 0) await new Promise((resolve) => setTimeout(resolve, 2));
console.log(delays.max > 0, delays.disable(), delays.disable());
