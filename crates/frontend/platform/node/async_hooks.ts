import { checkFunction, checkInteger, checkObject, checkString } from "../internal/checks.ts";
import { unsupported } from "../internal/errors.ts";

type Frame = ReturnType<typeof $Platform.frame>;

function runIn(frame: Frame, callback: Callback, receiver: unknown, values: unknown[]): unknown {
  const outer = $Platform.enterFrame(frame);
  try {
    return Reflect.apply(callback, receiver, values);
  } finally {
    $Platform.enterFrame(outer);
  }
}

/** Node gives the first id to the program's top level. */
let lastId = 1;

export class AsyncResource {
  readonly #frame = $Platform.frame();
  readonly #id = ++lastId;
  readonly #trigger: number | undefined;

  constructor(type: string, options?: number | { triggerAsyncId?: number }) {
    checkString(type, "type");
    const trigger = typeof options === "number" ? options : options?.triggerAsyncId;
    this.#trigger = trigger === undefined ? undefined : checkInteger(trigger, "triggerAsyncId", -1);
  }

  asyncId(): number {
    return this.#id;
  }

  triggerAsyncId(): number {
    if (this.#trigger === undefined) throw unsupported("The id of the running resource");
    return this.#trigger;
  }

  static bind(callback: Callback, type?: string, receiver?: unknown): Callback {
    return new AsyncResource(type ?? "bound-anonymous-fn").bind(callback, receiver);
  }

  runInAsyncScope(callback: Callback, receiver?: unknown, ...values: unknown[]): unknown {
    return runIn(this.#frame, callback, receiver, values);
  }

  bind(callback: Callback, receiver?: unknown): Callback {
    const frame = this.#frame;
    function bound(this: unknown, ...values: unknown[]): unknown {
      return runIn(frame, callback, receiver === undefined ? this : receiver, values);
    }
    return Object.defineProperty(bound, "length", { value: checkFunction(callback, "fn").length });
  }

  emitDestroy(): this {
    return this;
  }
}

/** Puts a store back as it was when it is disposed of. */
class RunScope {
  #restore: (() => void) | undefined;

  constructor(restore: () => void) {
    this.#restore = restore;
  }

  dispose(): void {
    this.#restore?.();
    this.#restore = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export class AsyncLocalStorage {
  readonly #options: { defaultValue?: unknown; name?: string };

  constructor(options = {}) {
    this.#options = { ...checkObject(options, "options") };
  }

  static bind(callback: Callback): Callback {
    return AsyncResource.bind(callback);
  }

  static snapshot(): Callback {
    return AsyncResource.bind((callback: Callback, ...values: unknown[]) => callback(...values));
  }

  get name(): string {
    return this.#options.name ?? "";
  }

  getStore(): unknown {
    const frame = $Platform.frame();
    return frame?.has(this) ? frame.get(this) : this.#options.defaultValue;
  }

  run(store: unknown, callback: Callback, ...values: unknown[]): unknown {
    return runIn(new Map($Platform.frame()).set(this, store), callback, null, values);
  }

  exit(callback: Callback, ...values: unknown[]): unknown {
    return this.run(undefined, callback, ...values);
  }

  enterWith(store: unknown): void {
    $Platform.enterFrame(new Map($Platform.frame()).set(this, store));
  }

  withScope(store: unknown): RunScope {
    const outer = this.getStore();
    this.enterWith(store);
    return new RunScope(() => this.enterWith(outer));
  }

  disable(): void {
    $Platform.frame()?.delete(this);
  }
}
