// https://dom.spec.whatwg.org/#aborting-ongoing-activities

import { REGISTRY } from "../events/registry.ts";
import { checkUint32 } from "../internal/checks.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { trustedEvent } from "./event.ts";
import { EventTarget } from "./events.ts";
import { DOMException } from "./exception.ts";

const PERMIT = Symbol();

/** It counts the signals that are made and aborted, so that those events have an order. */
let clock = 0;

interface Abortion {
  reason: unknown;
  time: number;
}

let abort: (signal: AbortSignal, reason: unknown) => void;

/**
 * A signal that `any` has made asks its sources whether it is aborted. They know of it only while it has listeners, so
 * a source that lives long does not keep alive all that has ever depended on it.
 */
export class AbortSignal extends EventTarget {
  readonly #birth = clock++;
  #abortion: Abortion | undefined;
  #handler: Callback | null = null;
  #sources: AbortSignal[] = [];
  /** The signals that have this one as a source, and have listeners. */
  readonly #followers = new Set<AbortSignal>();

  static {
    abort = (signal, reason) => {
      if (signal.#abortion) return;
      if (reason === undefined) reason = new DOMException("This operation was aborted", "AbortError");
      signal.#abortion = { reason, time: clock++ };
      const followers = [...signal.#followers].sort((left, right) => left.#birth - right.#birth);
      for (const follower of followers) follower.#follow(false);
      for (const each of [signal, ...followers]) each.dispatchEvent(trustedEvent("abort"));
    };
  }

  constructor(permit: unknown = undefined) {
    if (permit !== PERMIT) throw coded(TypeError, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
    super();
    this[REGISTRY]!.limit = 0;
  }

  static abort(reason: unknown = undefined): AbortSignal {
    const signal = new AbortSignal(PERMIT);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    const signal = new AbortSignal(PERMIT);
    const expire = () => abort(signal, new DOMException("The operation was aborted due to timeout", "TimeoutError"));
    setTimeout(expire, checkUint32(delay, "delay")).unref();
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals !== "object" || typeof signals?.[Symbol.iterator] !== "function") {
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "signals cannot be converted to sequence.");
    }
    const given = [...signals];
    for (const [index, source] of given.entries()) {
      if (#birth in Object(source)) continue;
      throw coded(TypeError, "ERR_INVALID_ARG_TYPE", `signals[${index}] is not of type AbortSignal.`);
    }
    const signal = new AbortSignal(PERMIT);
    signal.#abortion = given.map((source) => source.#findAbortion()).find(Boolean);
    if (signal.#abortion) return signal;
    signal.#sources = [...new Set(given.flatMap((source) => (source.#sources.length > 0 ? source.#sources : source)))];
    signal[REGISTRY]!.onInterest = (type, isWanted) => {
      if (type === "abort") signal.#follow(isWanted && !signal.#findAbortion());
    };
    return signal;
  }

  #follow(isWanted: boolean): void {
    for (const source of this.#sources) source.#followers[isWanted ? "add" : "delete"](this);
  }

  /** Its own abortion, or the earliest of its sources'. */
  #findAbortion(): Abortion | undefined {
    if (this.#abortion) return this.#abortion;
    let earliest: Abortion | undefined;
    for (const source of this.#sources) {
      if (source.#abortion && source.#abortion.time < (earliest?.time ?? Infinity)) earliest = source.#abortion;
    }
    this.#abortion = earliest;
    return earliest;
  }

  get aborted(): boolean {
    return this.#findAbortion() !== undefined;
  }

  get reason(): unknown {
    return this.#findAbortion()?.reason;
  }

  get onabort(): Callback | null {
    return this.#handler;
  }

  set onabort(handler: Callback | null) {
    this.#handler = typeof handler === "function" ? handler : null;
    if (this.#handler) this.addEventListener("abort", this.#callHandler);
    else this.removeEventListener("abort", this.#callHandler);
  }

  #callHandler(event: unknown): unknown {
    return this.#handler?.(event);
  }

  throwIfAborted(): void {
    const abortion = this.#findAbortion();
    if (abortion) throw abortion.reason;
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

  abort(reason: unknown = undefined): void {
    abort(this.#signal, reason);
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["signal"], depth, options);
  }
}
webInterface(AbortController);
