// Histograms of whole numbers, whose buckets widen with their values so that some significant figures are kept, as in HdrHistogram.

import { checkInteger, checkNumber, checkObject } from "../internal/checks.ts";
import { showAs } from "../internal/classes.ts";
import { inspectCustom, outOfRange, wrongType } from "../internal/errors.ts";
import { checkPermit, PERMIT } from "./entries.ts";

class Buckets {
  /** By the lowest value of each. */
  readonly counts = new Map<number, number>();
  total = 0;
  exceeding = 0;
  readonly #narrowest: number;
  readonly #highest: number;
  readonly #bits: number;

  constructor(lowest: number, highest: number, figures: number) {
    this.#narrowest = Math.floor(Math.log2(lowest));
    this.#highest = highest;
    this.#bits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  widthAt(value: number): number {
    return 2 ** Math.max(this.#narrowest, Math.floor(Math.log2(value)) + 1 - this.#bits);
  }

  add(value: number, count: number): void {
    if (value > this.#highest) return void (this.exceeding += count);
    const start = value - (value % this.widthAt(value));
    this.counts.set(start, (this.counts.get(start) ?? 0) + count);
    this.total += count;
  }

  /** The average of a function of the middle of each value's bucket. */
  average(of: (value: number) => number): number {
    const weighted = ([start, count]: [number, number]): number =>
      count * of(start + Math.floor(this.widthAt(start) / 2));
    return [...this.counts].reduce((sum, bucket) => sum + weighted(bucket), 0) / this.total;
  }

  /** The lowest value of the bucket that holds the value of some rank, counting from one. */
  startAt(rank: number): number {
    let left = rank;
    return [...this.counts.keys()].sort((a, b) => a - b).find((start) => (left -= this.counts.get(start)!) <= 0) ?? 0;
  }

  endAt(rank: number): number {
    const start = this.startAt(rank);
    return this.total === 0 ? 0 : start + this.widthAt(start) - 1;
  }
}

let bucketsOf: (histogram: Histogram) => Buckets;

class Histogram {
  readonly #buckets: Buckets;

  static {
    bucketsOf = (histogram) => histogram.#buckets;
    for (const name of ["count", "min", "max", "exceeds"] as const) {
      const get = function (this: Histogram): bigint {
        return BigInt(this[name]);
      };
      Object.defineProperty(Histogram.prototype, `${name}BigInt`, { get, configurable: true });
    }
  }

  constructor(permit: unknown, buckets: Buckets) {
    checkPermit(permit);
    this.#buckets = buckets;
  }

  get count(): number {
    return this.#buckets.total;
  }

  get exceeds(): number {
    return this.#buckets.exceeding;
  }

  get min(): number {
    return this.count === 0 ? 2 ** 63 : this.#buckets.startAt(1);
  }

  get max(): number {
    return this.#buckets.endAt(this.count);
  }

  get mean(): number {
    return this.#buckets.average((value) => value);
  }

  get stddev(): number {
    const { mean } = this;
    return Math.sqrt(this.#buckets.average((value) => (value - mean) ** 2));
  }

  percentile(percentile: number): number {
    if (!(checkNumber(percentile, "percentile") > 0 && percentile <= 100))
      throw outOfRange("percentile", "> 0 && <= 100", percentile);
    return this.#buckets.endAt(Math.max(1, Math.round((percentile / 100) * this.count)));
  }

  percentileBigInt(percentile: number): bigint {
    return BigInt(this.percentile(percentile));
  }

  /** Each step halves what is left, until the last bucket is reached. */
  get percentiles(): Map<number, number> {
    const values = new Map<number, number>();
    const last = this.#buckets.startAt(this.count);
    for (let left = 100, value = -1; this.count > 0 && value !== last; left /= 2) {
      value = this.#buckets.startAt(Math.max(1, Math.ceil((1 - left / 100) * this.count)));
      values.set(100 - left, value);
    }
    return values.set(100, last);
  }

  get percentilesBigInt(): Map<number, bigint> {
    return new Map([...this.percentiles].map(([percentile, value]) => [percentile, BigInt(value)]));
  }

  reset(): void {
    this.#buckets.counts.clear();
    this.#buckets.total = this.#buckets.exceeding = 0;
  }

  toJSON(): object {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  [inspectCustom](depth: number, options: object): string | object {
    return showAs(this, ["min", "max", "mean", "exceeds", "stddev", "count", "percentiles"], depth, options);
  }
}

const nanoseconds = (): number => Math.round(performance.now() * 1e6);
const wholeOf = (value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value);

class RecordableHistogram extends Histogram {
  #last: number | undefined;

  record(value: number | bigint): void {
    bucketsOf(this).add(checkInteger(wholeOf(value), "val", 1), 1);
  }

  recordDelta(): void {
    const now = nanoseconds();
    if (this.#last !== undefined) bucketsOf(this).add(now - this.#last, 1);
    this.#last = now;
  }

  add(other: unknown): void {
    if (!(other instanceof RecordableHistogram)) throw wrongType("other", "an instance of RecordableHistogram", other);
    for (const [value, count] of [...bucketsOf(other).counts]) bucketsOf(this).add(value, count);
  }
}

/** It holds the times between the rounds of a timer. */
class ELDHistogram extends Histogram {
  readonly #resolution: number;
  #timer: Timer | undefined;

  constructor(resolution: number) {
    super(PERMIT, new Buckets(1000, Number.MAX_SAFE_INTEGER, 3));
    this.#resolution = resolution;
  }

  enable(): boolean {
    if (this.#timer) return false;
    let last: number | undefined;
    this.#timer = $setInterval(() => {
      const now = nanoseconds();
      if (last !== undefined) bucketsOf(this).add(now - last, 1);
      last = now;
    }, this.#resolution);
    this.#timer.unref();
    return true;
  }

  disable(): boolean {
    const timer = this.#timer;
    this.#timer = undefined;
    $clearTimeout(timer);
    return timer !== undefined;
  }

  [Symbol.dispose](): void {
    this.disable();
  }
}

export function createHistogram(options: object = {}): RecordableHistogram {
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = checkObject(options, "options");
  const least = checkInteger(wholeOf(lowest), "options.lowest", 1);
  const most = checkInteger(wholeOf(highest), "options.highest", 2 * least);
  return new RecordableHistogram(PERMIT, new Buckets(least, most, checkInteger(figures, "options.figures", 1, 5)));
}

export function monitorEventLoopDelay(options: object = {}): ELDHistogram {
  const { resolution = 10 } = checkObject(options, "options");
  return new ELDHistogram(checkInteger(resolution, "options.resolution", 1));
}
