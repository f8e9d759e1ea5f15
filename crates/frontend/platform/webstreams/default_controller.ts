// https://streams.spec.whatwg.org/#rs-default-controller-class

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom } from "../internal/errors.ts";
import { illegalConstructor, invalidState } from "./arguments.ts";
import { CORE, coreOf } from "./brand.ts";
import { DefaultController } from "./core/controller.ts";

const core = (shell: unknown): DefaultController => coreOf(shell, DefaultController, "ReadableStreamDefaultController");

function openCore(shell: unknown): DefaultController {
  const controller = core(shell);
  if (!controller.isOpen) throw invalidState("Controller is already closed");
  return controller;
}

export class ReadableStreamDefaultController {
  readonly [CORE]: DefaultController;

  constructor(controller: unknown = undefined) {
    if (!(controller instanceof DefaultController)) throw illegalConstructor();
    this[CORE] = controller;
  }

  get desiredSize(): number | null {
    return core(this).desiredSize;
  }

  close(): void {
    openCore(this).close();
  }

  enqueue(chunk: unknown = undefined): void {
    openCore(this).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    core(this).fail(error);
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, {}, depth, options);
  }
}
webInterface(ReadableStreamDefaultController);
