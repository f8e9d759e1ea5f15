// What the function of a suite or of a test is given.

import { checkFunction, checkNumber, checkObject } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import { countedAssertions } from "./assertions.ts";
import type { Limits } from "./calling.ts";
import { declare } from "./declaration.ts";
import { MockTracker } from "./mock/tracker.ts";
import type { Task } from "./task.ts";
import type { Test } from "./test.ts";

const fullNameOf = ({ name, parent }: Task): string => (parent?.parent ? `${fullNameOf(parent)} > ${name}` : name);

export class SuiteContext {
  readonly #task: Task;

  constructor(task: Task) {
    this.#task = task;
  }

  get signal(): AbortSignal {
    return this.#task.aborter.signal;
  }
  get name(): string {
    return this.#task.name;
  }
  get filePath(): string {
    return process.argv[1];
  }
  get fullName(): string {
    return fullNameOf(this.#task);
  }
  get passed(): boolean {
    const { status, error } = this.#task;
    return (status === "ending" || status === "done") && !error;
  }
  get attempt(): number {
    return 0;
  }

  diagnostic(message: unknown): void {
    this.#task.diagnostics.push(`${message}`);
  }

  log(message: unknown): void {
    this.diagnostic(message);
  }
}

export class TestContext extends SuiteContext {
  readonly #test: Test;
  #assert: object | undefined;

  constructor(test: Test) {
    super(test);
    this.#test = test;
  }

  get error(): unknown {
    return this.#test.error ?? null;
  }

  get tags(): string[] {
    const tags = [];
    for (let task: Task | undefined = this.#test; task; task = task.parent) tags.unshift(...(task.options.tags ?? []));
    return [...new Set(tags.map((tag) => tag.toLowerCase()))];
  }

  get assert(): object {
    return (this.#assert ??= countedAssertions(this, () => this.#test.plan?.count()));
  }

  get mock(): MockTracker {
    return (this.#test.mock ??= new MockTracker());
  }

  plan(count: unknown, options: unknown = {}): void {
    const { wait = false } = checkObject(options, "options");
    if (typeof wait === "number") checkNumber(wait, "options.wait", 0, 2 ** 31 - 1);
    else if (typeof wait !== "boolean") throw wrongType("options.wait", "one of type boolean or number", wait);
    this.#test.setPlan(count, wait);
  }

  runOnly(isWanted: unknown): void {
    this.#test.runsOnly = Boolean(isWanted);
  }

  skip(message?: string): void {
    this.#test.options.skip = message || true;
  }

  todo(message?: string): void {
    this.#test.options.todo = message || true;
  }

  test(...given: unknown[]): Promise<void> {
    return this.#test.subtest(declare(given));
  }

  before(body: unknown, limits?: Limits): void {
    this.#test.addHook("before", body, limits);
  }
  after(body: unknown, limits?: Limits): void {
    this.#test.addHook("after", body, limits);
  }
  beforeEach(body: unknown, limits?: Limits): void {
    this.#test.addHook("beforeEach", body, limits);
  }
  afterEach(body: unknown, limits?: Limits): void {
    this.#test.addHook("afterEach", body, limits);
  }

  /** Calls a function again and again, until it does not throw. */
  waitFor(condition: unknown, options: unknown = {}): Promise<unknown> {
    const check = checkFunction(condition, "condition");
    const { interval = 50, timeout = 1000 } = checkObject(options, "options");
    checkNumber(interval, "options.interval", 0, 2 ** 31 - 1);
    checkNumber(timeout, "options.timeout", 0, 2 ** 31 - 1);
    return new Promise((resolve, reject) => {
      let lastFailure: { cause: unknown } | undefined;
      let isOver = false;
      const deadline = $setTimeout(() => {
        isOver = true;
        reject(new Error("waitFor() timed out", lastFailure));
      }, timeout);
      const succeed = (result: unknown): void => {
        $clearTimeout(deadline);
        resolve(result);
      };
      const retry = (cause: unknown): void => {
        lastFailure = { cause };
        $setTimeout(attempt, interval).unref();
      };
      const attempt = (): unknown => isOver || Promise.try(check).then(succeed, retry);
      attempt();
    });
  }
}
