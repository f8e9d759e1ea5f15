// One test, whose function may start subtests.

import { throws } from "../assert/throwing.ts";
import { checkUint32 } from "../internal/checks.ts";
import { callBody, type Hook, runHooks } from "./calling.ts";
import { TestContext } from "./context.ts";
import type { Declaration } from "./declaration.ts";
import { failure } from "./failure.ts";
import type { MockTracker } from "./mock/tracker.ts";
import { Task } from "./task.ts";

/** How many assertions and subtests a test says that it has. */
class Plan {
  readonly #expected: number;
  /** How many milliseconds they may go on coming for, once the function has ended. */
  readonly #patience: number;
  #actual = 0;
  #onMet: (() => void) | undefined;

  constructor(expected: unknown, wait: boolean | number) {
    this.#expected = checkUint32(expected, "count");
    this.#patience = wait === true ? Infinity : Number(wait);
  }

  count(): void {
    if (++this.#actual === this.#expected) this.#onMet?.();
  }

  async check(): Promise<void> {
    if (this.#actual < this.#expected && this.#patience > 0) await this.#wait();
    if (this.#actual === this.#expected) return;
    throw failure(`plan expected ${this.#expected} assertions but received ${this.#actual}`, "testCodeFailure");
  }

  #wait(): Promise<void> {
    return new Promise((resolve, reject) => {
      const expire = (): void => {
        const progress = `with ${this.#actual} assertions when expecting ${this.#expected}`;
        reject(failure(`plan timed out after ${this.#patience}ms ${progress}`, "testTimeoutFailure"));
      };
      const timer = this.#patience === Infinity ? undefined : $setTimeout(expire, this.#patience);
      this.#onMet = () => resolve($clearTimeout(timer));
    });
  }
}

/** What `expectFailure` says: the words for the report, and what the error must be like. */
export function expectationOf(given: any): { label: string | boolean; match?: unknown } {
  if (typeof given !== "object" && typeof given !== "function") return { label: given };
  const isBag = !(given instanceof RegExp) && ("label" in given || "match" in given);
  return isBag ? { label: given.label ?? true, match: given.match } : { label: true, match: given };
}

export class Test extends Task {
  readonly type = "test";
  readonly context: TestContext = new TestContext(this);
  readonly #body: Callback;
  plan: Plan | undefined;
  mock: MockTracker | undefined;

  constructor(parent: Task, declaration: Declaration) {
    super(parent, declaration);
    this.#body = declaration.body;
    if (this.options.plan !== undefined) this.setPlan(this.options.plan, false);
  }

  setPlan(count: unknown, wait: boolean | number): void {
    if (this.plan) throw failure("cannot set plan more than once", "testCodeFailure");
    this.plan = new Plan(count, wait);
  }

  subtest(declaration: Declaration): Promise<void> {
    const child = new Test(this, declaration);
    this.add(child);
    return child.done;
  }

  override add(child: Task): void {
    if (this.status !== "running") {
      child.fail(failure("test could not be started because its parent finished", "parentAlreadyFinished"));
      return this.root.add(child);
    }
    this.plan?.count();
    super.add(child);
    this.startChildren();
  }

  /** From the outermost. */
  #ancestors(): Task[] {
    const ancestors = [];
    for (let task = this.parent; task; task = task.parent) ancestors.unshift(task);
    return ancestors;
  }

  protected async perform(): Promise<void> {
    for (const { hooks } of this.#ancestors()) await runHooks(hooks.beforeEach, this.context);
    await callBody(this.#body, this.context);
    await this.prepared;
    await this.plan?.check();
  }

  protected override closingHooks(): Hook[][] {
    const outer = this.#ancestors().reverse();
    return [...outer.map(({ hooks }) => hooks.afterEach), this.hooks.after];
  }

  protected override judge(): void {
    this.mock?.reset();
    super.judge();
    if (!this.options.expectFailure) return;
    const { error } = this;
    this.error = error ? undefined : failure("test was expected to fail but passed", "expectedFailure");
    const { match } = expectationOf(this.options.expectFailure);
    if (!error || match === undefined) return;
    try {
      throws(() => {
        throw error.cause;
      }, match);
    } catch (mismatch) {
      this.fail(failure(mismatch, "testCodeFailure"));
    }
  }
}
