// https://dom.spec.whatwg.org/#aborting-ongoing-activities

import { showAs, webInterface } from "../internal/classes.ts";
import { checkInteger } from "../internal/checks.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { EventTarget, trustedEvent } from "./events.ts";
import { DOMException } from "./exception.ts";

const PERMIT = Symbol();

let abort: (signal: AbortSignal, reason: unknown) => void;

export class AbortSignal extends EventTarget {
  #reason: unknown;
  #handler: Callback | null | undefined;
  /** The signals that `any` has made from this one. */
  #dependents: AbortSignal[] = [];

  static {
    const mark = (signal: AbortSignal, reason: unknown): AbortSignal[] => {
      if (signal.aborted) return [];
      signal.#reason = reason;
      return [signal, ...signal.#dependents.splice(0).flatMap((dependent) => mark(dependent, reason))];
    };
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
      for (const marked of mark(signal, reason)) marked.dispatchEvent(trustedEvent("abort"));
    };
  }

  constructor(permit?: symbol) {
    if (permit !== PERMIT) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    super();
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal(PERMIT);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    const signal = new AbortSignal(PERMIT);
    const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, checkInteger(delay, "delay", 0, 2 ** 32 - 1)).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    const sources = [...signals];
    const first = sources.find((source) => source.aborted);
    if (first) return AbortSignal.abort(first.reason);
    const signal = new AbortSignal(PERMIT);
    for (const source of sources) source.#dependents.push(signal);
    return signal;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  get reason(): unknown {
    return this.#reason;
  }

  get onabort(): Callback | null {
    return this.#handler ?? null;
  }

  set onabort(handler: Callback | null) {
    if (this.#handler === undefined) this.addEventListener("abort", (event) => this.#handler?.call(this, event));
    this.#handler = typeof handler === "function" ? handler : null;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason;
  }

  override [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["aborted"], depth, options);
  }
}
webInterface(AbortSignal);

export class AbortController {
  readonly #signal = new AbortSignal(PERMIT);

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason?: unknown): void {
    abort(this.#signal, reason);
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["signal"], depth, options);
  }
}
webInterface(AbortController);
