// A group of tests, whose function only declares them.

import { runHooks } from "./calling.ts";
import { SuiteContext } from "./context.ts";
import type { Declaration } from "./declaration.ts";
import { running, Task } from "./task.ts";

export class Suite extends Task {
  readonly type = "suite";
  readonly context: SuiteContext = new SuiteContext(this);
  readonly #declared: Promise<unknown>;

  constructor(parent: Task, declaration: Declaration) {
    super(parent, declaration);
    const declareChildren = (): unknown => running.run(this, () => declaration.body.call(this.context, this.context));
    this.#declared = this.options.skip ? Promise.resolve() : Promise.try(declareChildren);
    this.#declared.catch(() => {});
  }

  protected async perform(): Promise<void> {
    await this.#declared;
    await runHooks(this.hooks.before, this.context);
    for (const child of this.children) {
      this.startChildren();
      await child.done;
    }
  }
}
