// Turns the tasks that have ended into events for a reporter, in the order that they were declared.

import type { Place } from "./declaration.ts";
import { CANCELLATIONS, type Failure } from "./failure.ts";
import type { Task } from "./task.ts";
import { expectationOf } from "./test.ts";

/** The members that each type of event has are those that Node documents. */
export interface EventData extends Place {
  nesting: number;
  name?: string;
  message?: string;
  count?: number;
  testNumber?: number;
  details?: { duration_ms: number; type: string; error?: Failure };
  skip?: boolean | string;
  todo?: boolean | string;
  expectFailure?: boolean | string;
  success?: boolean;
  counts?: object;
  duration_ms?: number;
}

export interface TestEvent {
  type: string;
  data: EventData;
}

/** How many tasks have ended in each way. */
export class Counts {
  readonly figures = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  topLevel = 0;
  isSuccess = true;

  add({ data: { nesting, details, skip, todo } }: TestEvent): void {
    if (!details) return;
    const { figures } = this;
    const { type, error } = details;
    if (nesting === 0) this.topLevel++;
    if (error && !todo) this.isSuccess = false;
    if (type === "suite") return void figures.suites++;
    figures.tests++;
    if (skip) figures.skipped++;
    else if (todo) figures.todo++;
    else if (!error) figures.pass++;
    else figures[CANCELLATIONS.includes(error.failureType) ? "cancelled" : "fail"]++;
  }
}

/** The events that sum up a whole run. */
export function closingEvents({ figures, topLevel, isSuccess }: Counts, duration: number): TestEvent[] {
  const duration_ms = Number(duration.toFixed(6));
  const lines = Object.entries({ ...figures, duration_ms }).map((figure) => figure.join(" "));
  const { pass: passed, fail: failed, ...others } = figures;
  const summary = { nesting: 0, success: isSuccess, counts: { ...others, passed, failed, topLevel }, duration_ms };
  const diagnostics = lines.map((message) => ({ type: "test:diagnostic", data: { nesting: 0, message } }));
  return [...diagnostics, { type: "test:summary", data: summary }];
}

/** How far the report of one task has come. */
class Progress {
  /** The index of the child to report next. */
  next = 0;
  /** How many have been reported, which leaves out those that were omitted. */
  count = 0;
  hasStarted = false;
}

export class Report {
  readonly #emit: (type: string, data: EventData) => void;
  /** From the root to the task that is being reported. */
  readonly #path: { task: Task; progress: Progress }[];
  readonly counts = new Counts();

  constructor(root: Task, listener: (event: TestEvent) => void) {
    this.#path = [{ task: root, progress: new Progress() }];
    this.#emit = (type, data) => {
      const event = { type: `test:${type}`, data };
      this.counts.add(event);
      listener(event);
    };
  }

  /** Reports all that no earlier task holds back. */
  advance(): void {
    for (;;) {
      const { task, progress } = this.#path.at(-1)!;
      const child = task.children[progress.next];
      if (child?.status === "omitted") progress.next++;
      else if (child && child.status !== "waiting") this.#enter(task.children[progress.next++]);
      else if (this.#path.length > 1 && task.isOver) this.#leave();
      else return;
    }
  }

  #enter(task: Task): void {
    this.#path.at(-1)!.progress.count++;
    this.#path.push({ task, progress: new Progress() });
  }

  #leave(): void {
    for (const [nesting, { task, progress }] of this.#path.slice(1).entries()) {
      if (!progress.hasStarted) this.#emit("start", { nesting, name: task.name, ...task.place });
      progress.hasStarted = true;
    }
    const { task, progress } = this.#path.pop()!;
    const { name, place, error, type, duration } = task;
    const nesting = this.#path.length - 1;
    if (progress.count > 0) this.#emit("plan", { nesting: nesting + 1, count: progress.count, ...place });
    const testNumber = this.#path[nesting].progress.count;
    const details = { duration_ms: Number(duration.toFixed(6)), type, ...(error && { error }) };
    this.#emit(error ? "fail" : "pass", { nesting, name, testNumber, details, ...directiveOf(task), ...place });
    for (const message of task.diagnostics) this.#emit("diagnostic", { nesting, message, ...place });
  }

  finish(): void {
    this.advance();
    const [{ task, progress }] = this.#path;
    this.#emit("plan", { nesting: 0, count: progress.count });
    for (const message of task.diagnostics) this.#emit("diagnostic", { nesting: 0, message });
  }
}

function directiveOf({ options: { skip, todo, expectFailure } }: Task): object {
  if (skip) return { skip };
  if (todo) return { todo };
  return expectFailure ? { expectFailure: expectationOf(expectFailure).label } : {};
}
