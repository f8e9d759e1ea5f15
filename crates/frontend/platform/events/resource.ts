// An emitter whose listeners run in the asynchronous context that it was made in.

import { checkString } from "../internal/checks.ts";
import { unsupported } from "../internal/errors.ts";
import { AsyncResource } from "../node/async_hooks.ts";
import { EventEmitter } from "./emitter.ts";

export class EventEmitterAsyncResource extends EventEmitter {
  readonly #resource: AsyncResource;

  constructor(given: string | { name?: string } | undefined = undefined) {
    const options = typeof given === "string" ? { name: given } : given;
    super(options);
    const name = options?.name ?? (new.target === EventEmitterAsyncResource ? undefined : new.target.name);
    this.#resource = Object.assign(new AsyncResource(checkString(name, "options.name")), { eventEmitter: this });
  }

  get asyncResource(): AsyncResource {
    return this.#resource;
  }

  get asyncId(): never {
    throw unsupported("`asyncId`");
  }

  get triggerAsyncId(): never {
    throw unsupported("`triggerAsyncId`");
  }

  override emit(name: string | symbol, ...values: unknown[]): boolean {
    return this.#resource.runInAsyncScope(super.emit, this, name, ...values) as boolean;
  }

  emitDestroy(): void {
    this.#resource.emitDestroy();
  }
}
