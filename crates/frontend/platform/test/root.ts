// The task that all others are below. It lasts as long as the program, reports on the rest, and sets the exit status.

import "../process/process.ts";

import { unsupported } from "../internal/errors.ts";
import { posix } from "../path/both.ts";
import { emitter } from "../process/events.ts";
import { runHooks } from "./calling.ts";
import { SuiteContext } from "./context.ts";
import { failure } from "./failure.ts";
import { RelayFormat, takeOrders } from "./relay.ts";
import { closingEvents, Report } from "./report.ts";
import { DotFormat } from "./reporters/dot.ts";
import { JunitFormat } from "./reporters/junit.ts";
import { isSelected } from "./selection.ts";
import type { Format } from "./reporters/format.ts";
import { SpecFormat } from "./reporters/spec.ts";
import { TapFormat } from "./reporters/tap.ts";
import { running, Task } from "./task.ts";

const orders = takeOrders();

/** As on Node, `--test-reporter` may be in `NODE_OPTIONS`. */
function chooseFormat(): Format {
  const [, name = "spec"] = /--test-reporter[= ](\S+)/.exec(process.env.NODE_OPTIONS ?? "") ?? [];
  if (name === "spec") return new SpecFormat();
  if (name === "dot") return new DotFormat();
  if (name === "junit") return new JunitFormat();
  if (name === "tap") return new TapFormat();
  throw unsupported(`The test reporter \`${name}\``);
}

function describeLate({ name, place }: Task, error: unknown, event: string): string {
  const where = `${posix.relative(process.cwd(), place.file ?? "")}:${place.line}:${place.column}`;
  return (
    `Error: Test "${name}" at ${where} generated asynchronous activity after the test ended. This activity created ` +
    `the error "${error}" and would have caused the test to fail, but instead triggered an ${event} event.`
  );
}

export class Root extends Task {
  readonly type = "suite";
  readonly context: SuiteContext = new SuiteContext(this);
  readonly #format = orders ? new RelayFormat() : chooseFormat();
  readonly #report = new Report(this, (event) => this.#print(this.#format.describe(event)));
  readonly #start = performance.now();
  readonly #listeners = Object.entries({
    uncaughtException: (error: unknown) => this.#onStray(error, "uncaughtException"),
    unhandledRejection: (error: unknown) => this.#onStray(error, "unhandledRejection"),
    beforeExit: () => this.#onIdleLoop(),
    exit: () => this.#conclude(),
  });

  constructor() {
    super(undefined, { name: "<root>", options: {}, body() {}, place: {} });
    this.status = "running";
    for (const [event, listener] of this.#listeners) emitter.on(event, listener);
  }

  override add(child: Task): void {
    super.add(child);
    // The rest of the file is declared first, since a later test may be marked `only`.
    queueMicrotask(() => this.startChildren());
  }

  protected override selects(task: Task): boolean {
    return !orders || isSelected(task, orders);
  }

  /** Its `after` hooks run as soon as it has no work, since they may close what keeps the program alive. */
  protected perform(): Promise<void> {
    const hooks = this.hooks.after.splice(0);
    return runHooks(hooks, this.context).catch((error) => this.#complain(`Error: ${error.message}`));
  }

  protected override onProgress(): void {
    this.#report.advance();
    // Code that awaits a test may be about to declare another.
    if (this.isIdle && this.hooks.after.length > 0) $setImmediate(() => this.isIdle && this.perform());
  }

  #print(text: string): void {
    if (text) process.stdout.write(text);
  }

  #complain(message: string): void {
    this.diagnostics.push(message);
    this.#report.counts.isSuccess = false;
  }

  /** An error that nothing has caught is the failure of the test whose callback has thrown it. */
  #onStray(error: unknown, event: string): void {
    const task = running.getStore() as Task | undefined;
    if (task?.isOver) {
      this.#complain(describeLate(task, error, event));
    } else if (task) {
      task.fail(failure(error, event));
    } else {
      this.#conclude();
      throw error;
    }
  }

  /** Nothing is left that could settle what a test waits for. */
  #onIdleLoop(): void {
    if (this.isIdle && this.hooks.after.length === 0) return this.#conclude();
    const reason = "Promise resolution is still pending but the event loop has already resolved";
    const stuck = this.children.filter((child) => child.status === "running");
    if (!this.isIdle && stuck.length === 0) return this.#conclude();
    for (const child of stuck) child.cancel(reason);
    // The loop has work again, so this is asked once more.
    $setImmediate(() => this.isIdle && this.perform());
  }

  #conclude(): void {
    for (const [event, listener] of this.#listeners) emitter.off(event, listener);
    this.duration = performance.now() - this.#start;
    this.#report.finish();
    // A runner sums up all its files at once.
    for (const event of orders ? [] : closingEvents(this.#report.counts, this.duration))
      this.#print(this.#format.describe(event));
    this.#print(this.#format.conclude());
    if (!this.#report.counts.isSuccess || !this.children.every((child) => child.isOver))
      Reflect.set(process, "exitCode", 1);
  }
}
