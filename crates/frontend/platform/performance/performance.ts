// Adds to the runtime's `performance` the marks and measures of https://w3c.github.io/user-timing/, and Node's timings.

import { checkFunction, checkObject, checkString } from "../internal/checks.ts";
import { coded, unsupported } from "../internal/errors.ts";
import { DOMException } from "../web/exception.ts";
import {
  checkPermit,
  checkTimestamp,
  PERMIT,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  select,
  timeline,
} from "./entries.ts";
import { publish } from "./observer.ts";
import { resourceEntry } from "./resources.ts";

/** A time, or the name of a mark. */
type Moment = string | number;

interface Span {
  start?: Moment;
  end?: Moment;
  duration?: number;
  detail?: unknown;
}

interface Utilization {
  idle: number;
  active: number;
  utilization: number;
}

/** How many entries for resources the timeline has, and may have. */
const resources = { count: 0, most: 250 };

/** The time of the latest mark of each name. */
const marks = new Map<string, number>();

function record<Entry extends PerformanceEntry>(entry: Entry): Entry {
  timeline.add(entry);
  publish(entry);
  return entry;
}

function clear(type: string, name: string | undefined): void {
  for (const entry of select(timeline, type, name === undefined ? name : `${name}`)) {
    timeline.delete(entry);
    if (type === "mark") marks.delete(entry.name);
  }
}

function timeOf(moment: Moment | undefined): number | undefined {
  if (moment === undefined) return undefined;
  if (typeof moment === "number") return checkTimestamp(moment, "time");
  const time = marks.get(`${moment}`);
  if (time === undefined) throw new DOMException(`The "${moment}" performance mark has not been set`, "SyntaxError");
  return time;
}

function spanOf(first: Moment | Span | null | undefined, last: Moment | undefined): Span {
  if (typeof first !== "object" || first === null) return { start: first ?? undefined, end: last };
  const invalid = (message: string): Error => coded(TypeError, "ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS", message);
  const { start, end, duration, detail } = first;
  if (start === undefined && end === undefined) return { end: last, detail };
  if (last !== undefined) throw invalid("endMark must not be specified");
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw invalid("Must not have options.start, options.end, and options.duration specified");
  }
  return { start, end, duration, detail };
}

/** Since the program's start, or since an earlier reading, or between two of those. */
export function eventLoopUtilization(later?: Utilization, earlier?: Utilization): Utilization {
  const present = { idle: $Platform.idleTime(), active: performance.now() - $Platform.idleTime() };
  const [to, from] = earlier ? [later ?? present, earlier] : [present, later ?? { idle: 0, active: 0 }];
  const idle = to.idle - from.idle;
  const active = to.active - from.active;
  return { idle, active, utilization: active / (idle + active) };
}

/** Wraps a function so that observers are told how long each call takes. */
export function timerify(original: Callback, options: object = {}): Callback {
  checkFunction(original, "fn");
  if (checkObject(options, "options").histogram !== undefined) throw unsupported("`options.histogram`");
  function timerified(this: unknown, ...values: unknown[]): unknown {
    const startTime = performance.now();
    const report = (): void => {
      const duration = performance.now() - startTime;
      const fields = { name: original.name, entryType: "function", startTime, duration, detail: values };
      publish(Object.assign(new PerformanceEntry(PERMIT, fields), values));
    };
    const result: any = new.target ? Reflect.construct(original, values) : Reflect.apply(original, this, values);
    if (!new.target && typeof result?.finally === "function") return result.finally(report);
    report();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: original.length },
    name: { value: `timerified ${original.name}` },
  });
}

export class Performance {
  constructor() {
    checkPermit(undefined);
  }

  mark(...given: [name?: string, options?: object]): PerformanceMark {
    const mark = new PerformanceMark(...given);
    marks.set(mark.name, mark.startTime);
    return record(mark);
  }

  measure(name: string, first?: Moment | Span, last?: Moment): PerformanceMeasure {
    checkString(name, "name");
    const { start, end, duration, detail = null } = spanOf(first, last);
    const startTime = timeOf(start) ?? (duration === undefined ? 0 : timeOf(end)! - duration);
    const endTime = timeOf(end) ?? (duration === undefined ? performance.now() : startTime + duration);
    const fields = {
      name,
      entryType: "measure",
      startTime,
      duration: endTime - startTime,
      detail: structuredClone(detail),
    };
    return record(new PerformanceMeasure(PERMIT, fields));
  }

  /** How a library that fetches reports a request. Once the timeline has enough of those, only observers get it. */
  markResourceTiming(
    timing: object,
    url: string,
    initiatorType: string,
    _global: unknown,
    cacheMode: string,
    _body: unknown,
    responseStatus: number,
    deliveryType = "",
  ): PerformanceEntry {
    const entry = resourceEntry(timing, url, cacheMode, { initiatorType, deliveryType, responseStatus });
    if (resources.count < resources.most) {
      resources.count++;
      timeline.add(entry);
    }
    publish(entry);
    return entry;
  }

  setResourceTimingBufferSize(size: number): void {
    resources.most = size >>> 0;
  }

  clearResourceTimings(): void {
    clear("resource", undefined);
    resources.count = 0;
  }

  getEntries(): PerformanceEntry[] {
    return select(timeline);
  }

  getEntriesByType(type: string): PerformanceEntry[] {
    return select(timeline, `${type}`);
  }

  getEntriesByName(name: string, type?: string): PerformanceEntry[] {
    return select(timeline, type, `${name}`);
  }

  clearMarks(name?: string): void {
    clear("mark", name);
  }

  clearMeasures(name?: string): void {
    clear("measure", name);
  }

  toJSON(): object {
    return { timeOrigin: performance.timeOrigin, eventLoopUtilization: eventLoopUtilization() };
  }
}

Object.assign(Performance.prototype, { eventLoopUtilization, timerify });
Object.setPrototypeOf(performance, Performance.prototype);
