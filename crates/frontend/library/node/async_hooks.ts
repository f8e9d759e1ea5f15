import { checkFunction, checkString } from "../internal/checks.ts";

type Frame = ReturnType<typeof $Library.frame>;

function runIn(frame: Frame, callback: Callback, receiver: unknown, values: unknown[]): unknown {
  const outer = $Library.enterFrame(frame);
  try {
    return Reflect.apply(callback, receiver, values);
  } finally {
    $Library.enterFrame(outer);
  }
}

export class AsyncResource {
  readonly #frame = $Library.frame();

  constructor(type: string) {
    checkString(type, "type");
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

export class AsyncLocalStorage {
  readonly #options: { defaultValue?: unknown; name?: string };

  constructor(options = {}) {
    this.#options = { ...options };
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
    const frame = $Library.frame();
    return frame?.has(this) ? frame.get(this) : this.#options.defaultValue;
  }

  run(store: unknown, callback: Callback, ...values: unknown[]): unknown {
    return runIn(new Map($Library.frame()).set(this, store), callback, null, values);
  }

  exit(callback: Callback, ...values: unknown[]): unknown {
    return this.run(undefined, callback, ...values);
  }

  enterWith(store: unknown): void {
    $Library.enterFrame(new Map($Library.frame()).set(this, store));
  }

  disable(): void {
    $Library.frame()?.delete(this);
  }
}
