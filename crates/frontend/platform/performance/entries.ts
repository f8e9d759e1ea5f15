// https://w3c.github.io/performance-timeline/#the-performanceentry-interface

import { checkNumber, checkObject } from "../internal/checks.ts";
import { webInterface } from "../internal/classes.ts";
import { coded, inspectCustom, missingArguments } from "../internal/errors.ts";

export interface Fields {
  name: string;
  entryType: string;
  startTime: number;
  duration: number;
  detail: unknown;
}

/** What only the platform can pass to a constructor. */
export const PERMIT: unique symbol = Symbol("permit");

export function checkPermit(permit: unknown): void {
  if (permit !== PERMIT) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

export function checkTimestamp(time: unknown, name: string): number {
  if (checkNumber(time, name) < 0)
    throw coded(TypeError, "ERR_PERFORMANCE_INVALID_TIMESTAMP", `${time} is not a valid timestamp`);
  return time as number;
}

export class PerformanceEntry {
  readonly #fields: Fields;

  constructor(permit: unknown, fields: Fields) {
    checkPermit(permit);
    this.#fields = fields;
  }

  get name(): string {
    return this.#fields.name;
  }

  get entryType(): string {
    return this.#fields.entryType;
  }

  get startTime(): number {
    return this.#fields.startTime;
  }

  get duration(): number {
    return this.#fields.duration;
  }

  get detail(): unknown {
    return this.#fields.detail;
  }

  toJSON(): Fields {
    return { ...this.#fields };
  }

  [inspectCustom](depth: number, options: object): string | this {
    return depth < 0 ? this : `${this.constructor.name} ${$Platform.inspect(this.toJSON(), { ...options, depth })}`;
  }
}
webInterface(PerformanceEntry);

export class PerformanceMark extends PerformanceEntry {
  constructor(...given: [name?: string, options?: object]) {
    if (given.length === 0) throw missingArguments("name");
    const { startTime, detail = null } = checkObject(given[1] ?? {}, "options");
    const time = checkTimestamp(startTime ?? performance.now(), "startTime");
    super(PERMIT, {
      name: `${given[0]}`,
      entryType: "mark",
      startTime: time,
      duration: 0,
      detail: structuredClone(detail),
    });
  }
}
webInterface(PerformanceMark);

export class PerformanceMeasure extends PerformanceEntry {}
webInterface(PerformanceMeasure);

/** Those of some entries that have a type and a name, where those are given, in the order of their starts. */
export function select(entries: Iterable<PerformanceEntry>, type?: string, name?: string): PerformanceEntry[] {
  return [...entries]
    .filter((entry) => entry.entryType === (type ?? entry.entryType) && entry.name === (name ?? entry.name))
    .sort((left, right) => left.startTime - right.startTime);
}

/** The marks and measures that have not been cleared. */
export const timeline = new Set<PerformanceEntry>();
