// The life of a stream as a whole, which its two sides share: it is constructed, it may fail, and it is destroyed.

import type { Done, StreamLike, StreamOptions } from "../base.ts";
import { bothErrors, calledTwice } from "../errors.ts";

export class Lifecycle {
  readonly #stream: StreamLike;
  autoDestroy: boolean;
  emitClose: boolean;
  constructed = true;
  destroyed = false;
  closed = false;
  closeEmitted = false;
  errored: unknown = null;
  errorEmitted = false;
  /** A destruction that waits for `_construct`, and is given its error. */
  #postponed: Done | undefined;

  constructor(stream: StreamLike, options: StreamOptions) {
    this.#stream = stream;
    this.autoDestroy = options.autoDestroy !== false;
    this.emitClose = options.emitClose !== false;
  }

  /** Whether the stream has failed or been destroyed. */
  get isBroken(): boolean {
    return this.destroyed || Boolean(this.errored);
  }

  isOf(stream: StreamLike): boolean {
    return this.#stream === stream;
  }

  /** Holds the stream back until its `_construct`, which runs at the next tick, has called back. */
  construct(): void {
    if (!this.constructed) return;
    this.constructed = false;
    let hasAnswered = false;
    const answer = (error: unknown): void => {
      if (hasAnswered) return this.fail(error ?? calledTwice());
      hasAnswered = true;
      this.#constructed(error);
    };
    process.nextTick(() => {
      try {
        this.#stream._construct((error: unknown) => process.nextTick(answer, error));
      } catch (error) {
        process.nextTick(answer, error);
      }
    });
  }

  #constructed(error: unknown): void {
    this.constructed = true;
    if (this.destroyed) {
      this.#postponed?.(error);
    } else if (error) {
      this.failSoon(error);
    } else {
      this.#stream._readableState?.proceed();
      this.#stream._writableState?.proceed();
    }
  }

  /** Reports an error, by destroying the stream unless it asks not to be. */
  fail(error: unknown): void {
    if (this.#failsAlive(error)) this.#emitError(error);
  }

  /** The same, for when the caller may not have had the chance to listen. */
  failSoon(error: unknown): void {
    if (this.#failsAlive(error)) process.nextTick(() => this.#emitError(error));
  }

  /** Takes an error in, and says whether it remains to be emitted. */
  #failsAlive(error: unknown): boolean {
    if (this.destroyed) return false;
    if (this.autoDestroy) this.#stream.destroy(error);
    else this.record(error);
    return !this.autoDestroy && Boolean(error);
  }

  /** Keeps the first error. */
  record(error: unknown): void {
    if (error) this.errored ||= error;
  }

  #emitError(error: unknown): void {
    if (this.errorEmitted) return;
    this.errorEmitted = true;
    this.#stream.emit("error", error);
  }

  destroy(reason: unknown, callback?: Done): void {
    if (this.destroyed) {
      if (typeof callback === "function") callback();
      return;
    }
    this.record(reason);
    this.destroyed = true;
    if (this.constructed) this.#close(reason, callback);
    else this.#postponed = (error) => this.#close(bothErrors(reason, error), callback);
  }

  #close(reason: unknown, callback?: Done): void {
    let hasAnswered = false;
    const answer = (error: unknown): void => {
      if (hasAnswered) return;
      hasAnswered = true;
      this.record(error);
      this.closed = true;
      if (typeof callback === "function") callback(error);
      process.nextTick(() => {
        if (error) this.#emitError(error);
        this.closeEmitted = true;
        if (this.emitClose) this.#stream.emit("close");
      });
    };
    try {
      this.#stream._destroy(reason || null, answer);
    } catch (error) {
      answer(error);
    }
  }

  /** Forgets that the stream has been destroyed, so that it can be used again. */
  revive(): void {
    this.constructed = true;
    this.destroyed = this.closed = this.closeEmitted = this.errorEmitted = false;
    this.errored = null;
  }
}
