import { unsupported } from "../internal/errors.ts";
import { register } from "../test/assertions.ts";
import type { HookKind, Limits } from "../test/calling.ts";
import { type Declaration, declare } from "../test/declaration.ts";
import { MockTracker } from "../test/mock/tracker.ts";
import { Root } from "../test/root.ts";
import { run } from "../test/runner.ts";
import { Suite } from "../test/suite.ts";
import { running, type Task } from "../test/task.ts";
import { Test } from "../test/test.ts";

type Declarer = (...given: unknown[]) => Promise<void>;

/** A program that only uses mocks has none, and so prints no report. */
let root: Root | undefined;

const current = (): Task => (running.getStore() as Task | undefined) ?? (root ??= new Root());

/** A function that declares a task, with its shorthands. */
function declarer(Class: new (parent: Task, declaration: Declaration) => Task): Declarer & Record<string, Declarer> {
  const withOptions =
    (options: object): Declarer =>
    (...given) => {
      const parent = current();
      const task = new Class(parent, declare(given, options));
      parent.add(task);
      // A suite's children start only after its function has ended, so that must not wait for them.
      return parent instanceof Suite ? Promise.resolve() : task.done;
    };
  const shorthands = ["expectFailure", "skip", "todo", "only"].map((name) => [name, withOptions({ [name]: true })]);
  return Object.assign(withOptions({}), Object.fromEntries(shorthands));
}

const hook =
  (kind: HookKind) =>
  (body: unknown, limits?: Limits): void =>
    current().addHook(kind, body, limits);

const refusal = (name: string) => (): never => {
  throw unsupported(`\`${name}\` of \`node:test\``);
};

export const test = declarer(Test);
export const suite = declarer(Suite);
export const { expectFailure, skip, todo, only } = test;
export const before = hook("before");
export const after = hook("after");
export const beforeEach = hook("beforeEach");
export const afterEach = hook("afterEach");
export const getTestContext = (): object | undefined => (running.getStore() as Task | undefined)?.context;
export const mock = new MockTracker();
export const assert = { register };
export const snapshot = {
  setDefaultSnapshotSerializers: refusal("snapshot.setDefaultSnapshotSerializers"),
  setResolveSnapshotPath: refusal("snapshot.setResolveSnapshotPath"),
};

export { run, suite as describe, test as it };

export default Object.assign(test, {
  after,
  afterEach,
  before,
  beforeEach,
  describe: suite,
  getTestContext,
  it: test,
  run,
  suite,
  test,
  mock,
  snapshot,
  assert,
});
