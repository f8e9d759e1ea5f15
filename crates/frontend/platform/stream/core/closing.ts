// The members that concern a stream as a whole, which `Readable` and `Writable` each have.

import { captureRejectionSymbol } from "../../events/emitter.ts";
import { abortError } from "../../internal/errors.ts";
import { type AnyStream, type Done, Stream } from "../base.ts";
import { finished } from "../finished.ts";
import type { Lifecycle } from "./lifecycle.ts";

const lifecycleOf = (stream: AnyStream): Lifecycle | undefined =>
  (stream._readableState ?? stream._writableState)?.lifecycle;

/** No stream inherits from this, since programs can see that `Stream` is the parent. Its members are copied. */
export class Closing extends Stream {
  get closed(): boolean {
    return lifecycleOf(this)?.closed ?? false;
  }

  get destroyed(): boolean {
    return lifecycleOf(this)?.destroyed ?? false;
  }

  /** Streams that are older than `destroy` keep this flag themselves. */
  set destroyed(value: boolean) {
    const lifecycle = lifecycleOf(this);
    if (lifecycle) lifecycle.destroyed = Boolean(value);
  }

  get errored(): unknown {
    return lifecycleOf(this)?.errored ?? null;
  }

  destroy(error?: unknown, callback?: Done): this {
    this._writableState?.abandonSoon();
    lifecycleOf(this)!.destroy(error, callback);
    return this;
  }

  override _destroy(error: unknown, done: Done): void {
    done(error);
  }

  _undestroy(): void {
    lifecycleOf(this)!.revive();
    this._readableState?.revive();
    this._writableState?.revive();
  }

  override [captureRejectionSymbol](error: unknown): void {
    this.destroy(error);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const isComplete = this._readableState ? this._readableState.endEmitted : this._writableState!.finished;
    const reason = this.destroyed || isComplete ? null : abortError();
    if (!this.destroyed) this.destroy(reason);
    await new Promise<void>((resolve, reject) =>
      finished(this, (error) => (error && error !== reason ? reject(error) : resolve())),
    );
  }
}

/** Gives a prototype the members of another that it does not have. As in Node, only the methods are enumerable. */
export function borrowMembers(prototype: object, lender: object, except: PropertyKey[] = []): void {
  for (const key of Reflect.ownKeys(lender)) {
    if (Object.hasOwn(prototype, key) || except.includes(key)) continue;
    const member = Object.getOwnPropertyDescriptor(lender, key)!;
    Object.defineProperty(prototype, key, { ...member, enumerable: !member.get });
  }
}
