// The marks and measures of https://w3c.github.io/user-timing/, which it adds to `performance`.

import { DOMException } from "./exception.ts";

class PerformanceEntry {
  constructor(
    readonly name: string,
    readonly entryType: string,
    readonly startTime: number,
    readonly duration: number,
    readonly detail: unknown = null,
  ) {}

  toJSON(): object {
    return { ...this };
  }
}

class PerformanceMark extends PerformanceEntry {}
class PerformanceMeasure extends PerformanceEntry {}

type Moment = string | number;

interface Span {
  start?: Moment;
  end?: Moment;
  duration?: number;
  detail?: unknown;
}

let entries: PerformanceEntry[] = [];

function record(entry: PerformanceEntry): PerformanceEntry {
  entries.push(entry);
  return entry;
}

const listed = (type?: string, name?: string): PerformanceEntry[] =>
  entries
    .filter((entry) => entry.entryType === (type ?? entry.entryType) && entry.name === (name ?? entry.name))
    .sort((left, right) => left.startTime - right.startTime);

function clear(type: string, name?: string): void {
  const cleared = new Set(listed(type, name));
  entries = entries.filter((entry) => !cleared.has(entry));
}

function timeOf(moment: Moment | undefined): number | undefined {
  if (typeof moment !== "string") return moment;
  const mark = entries.findLast((entry) => entry.entryType === "mark" && entry.name === moment);
  if (!mark) throw new DOMException(`The "${moment}" performance mark has not been set`, "SyntaxError");
  return mark.startTime;
}

Object.assign(performance, {
  mark: (name: string, options?: { startTime?: number; detail?: unknown }) =>
    record(new PerformanceMark(`${name}`, "mark", options?.startTime ?? performance.now(), 0, options?.detail)),
  measure(name: string, first?: Moment | Span, last?: Moment) {
    const { start, end = last, duration, detail }: Span = typeof first === "object" ? first : { start: first };
    const from = timeOf(start) ?? (duration === undefined ? 0 : timeOf(end)! - duration);
    const to = timeOf(end) ?? (duration === undefined ? performance.now() : from + duration);
    return record(new PerformanceMeasure(`${name}`, "measure", from, to - from, detail));
  },
  getEntries: () => listed(),
  getEntriesByType: (type: string) => listed(type),
  getEntriesByName: (name: string, type?: string) => listed(type, name),
  clearMarks: (name?: string) => clear("mark", name),
  clearMeasures: (name?: string) => clear("measure", name),
});
