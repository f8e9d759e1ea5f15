// What tests, suites and the root of them all have in common: hooks, children that take turns, and an outcome.

import { checkFunction } from "../internal/checks.ts";
import { Queue } from "../internal/queue.ts";
import { AsyncLocalStorage } from "../node/async_hooks.ts";
import { AbortController } from "../web/abort.ts";
import { checkLimits, enforce, type Hook, type HookKind, type Limits, runHooks } from "./calling.ts";
import type { Declaration, Options, Place } from "./declaration.ts";
import { type Failure, failure } from "./failure.ts";

/** It holds the task whose function, or whose callback, is running. */
export const running = new AsyncLocalStorage();

export abstract class Task {
  abstract readonly type: "test" | "suite";
  /** What its function and its hooks are given. */
  abstract readonly context: object;
  readonly parent: Task | undefined;
  readonly name: string;
  readonly options: Options;
  readonly place: Place;
  readonly children: Task[] = [];
  readonly diagnostics: string[] = [];
  readonly hooks: Record<HookKind, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  readonly aborter = new AbortController();
  status: "waiting" | "running" | "ending" | "done" | "omitted" = "waiting";
  error: Failure | undefined;
  /** In milliseconds. */
  duration = 0;
  /** Whether those of its children that are not marked `only` are left out. */
  runsOnly = false;
  readonly #done = Promise.withResolvers<void>();
  /** It is fulfilled when the task fails, to end the wait for its function. */
  readonly #stopped = Promise.withResolvers<void>();
  /** The `before` hooks that have been started, which its children wait for. */
  protected prepared: Promise<void> = Promise.resolve();
  readonly #waiting = new Queue<Task>();
  #activeCount = 0;

  constructor(parent: Task | undefined, { name, options, place }: Declaration) {
    this.parent = parent;
    this.name = name;
    this.place = place;
    const { timeout = parent?.options.timeout, concurrency = parent?.options.concurrency } = options;
    this.options = { todo: parent?.options.todo && true, ...options, timeout, concurrency };
    if (options.only) for (let task = parent; task?.type === "suite"; task = task.parent) task.runsOnly = true;
  }

  /** Its own work. It need not wait for the hooks that follow, nor heed its limits. */
  protected abstract perform(): Promise<unknown>;

  /** The hooks that follow its work, whether that has failed or not. Each list is run whatever becomes of the others. */
  protected closingHooks(): Hook[][] {
    return [this.hooks.after];
  }

  /** It is told when it has ended, or any task below it has. */
  protected onProgress(): void {
    this.parent?.onProgress();
  }

  get root(): Task {
    return this.parent?.root ?? this;
  }

  get done(): Promise<void> {
    return this.#done.promise;
  }

  get isOver(): boolean {
    return this.status === "done" || this.status === "omitted";
  }

  protected get isIdle(): boolean {
    return this.#activeCount === 0 && this.#waiting.size === 0;
  }

  addHook(kind: HookKind, body: unknown, limits: Limits | undefined): void {
    const hook = { ...checkLimits(limits ?? {}), body: checkFunction(body, "fn") };
    if (kind !== "before" || this.status !== "running") return void this.hooks[kind].push(hook);
    this.prepared = this.prepared.then(() => runHooks([hook], this.context));
    this.prepared.catch(() => {});
  }

  add(child: Task): void {
    this.children.push(child);
    this.#waiting.push(child);
  }

  protected startChildren(): void {
    const { concurrency } = this.options;
    const most = concurrency === true ? Infinity : Number(concurrency) || 1;
    while (this.#waiting.size > 0 && this.#activeCount < most) {
      const child = this.#waiting.shift();
      if (child.status !== "waiting") continue;
      this.#activeCount++;
      child.#run().then(() => {
        this.#activeCount--;
        this.startChildren();
        this.onProgress();
      });
    }
  }

  /** Only the first failure counts. */
  fail(error: Failure): void {
    this.error ??= error;
    this.#stopped.resolve();
  }

  cancel(reason = "test did not finish before its parent and was cancelled"): void {
    if (this.isOver) return;
    this.fail(failure(reason, "cancelledByParent"));
    if (this.status !== "waiting") return;
    for (const child of this.children) child.cancel();
    this.#finish("done");
  }

  /** Whether a task is among those that are asked for, which the root knows. */
  protected selects(task: Task): boolean {
    return this.parent!.selects(task);
  }

  async #run(): Promise<void> {
    const { only, skip } = this.options;
    if (this.parent!.runsOnly && !only && !this.runsOnly) return this.#finish("omitted");
    if (!this.selects(this)) return this.#finish("omitted");
    const start = performance.now();
    this.status = "running";
    if (!skip) await running.run(this, () => this.#performAndClose());
    this.duration = performance.now() - start;
    this.#finish("done");
  }

  async #performAndClose(): Promise<void> {
    const release = enforce(this.options, (reason) => this.fail(reason));
    const work = this.parent!.prepared.then(() => this.error || this.perform());
    await Promise.race([work.catch((error) => this.fail(failure(error, "testCodeFailure"))), this.#stopped.promise]);
    release();
    this.status = "ending";
    for (const child of this.children) child.cancel();
    for (const child of this.children) await child.done;
    for (const hooks of this.closingHooks()) await runHooks(hooks, this.context).catch((error) => this.fail(error));
    this.judge();
  }

  /** Settles its outcome, once nothing more of it runs. */
  protected judge(): void {
    const count = this.children.filter((child) => child.error && !child.options.todo).length;
    if (count > 0) this.fail(failure(`${count} subtest${count > 1 ? "s" : ""} failed`, "subtestsFailed"));
  }

  #finish(status: "done" | "omitted"): void {
    this.status = status;
    this.aborter.abort();
    this.#done.resolve();
  }
}
