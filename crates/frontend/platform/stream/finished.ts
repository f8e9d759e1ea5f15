// Waits until a stream has ended, finished, failed or been closed early.

import { addAbortListener } from "../events/abort.ts";
import { checkFunction, checkObject, checkSignal } from "../internal/checks.ts";
import { abortError } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { Done, StreamLike } from "./base.ts";
import { notAStream, prematureClose } from "./errors.ts";
import * as status from "./status.ts";

export interface FinishedOptions {
  /** Whether to wait for each side. By default it is whether the stream has that side. */
  readable?: boolean;
  writable?: boolean;
  /** With `false`, an `error` event does not count. */
  error?: boolean;
  signal?: AbortSignal;
}

class Watch {
  readonly #stream: StreamLike;
  readonly #readable: boolean;
  readonly #writable: boolean;
  /** It is gone once it has been called or the watch has been stopped. */
  #callback: Done | undefined;
  #awaitsEnd: boolean;
  #awaitsFinish: boolean;
  /** A stream that is going to close is watched until it has, since closing may yet fail. */
  #awaitsClose: boolean;
  readonly #listeners: [string, Callback][] = [];
  #abortListener: Disposable | undefined;
  /** The callback runs in the asynchronous context of whoever asked. */
  readonly #frame = $Platform.frame();

  constructor(stream: StreamLike, options: FinishedOptions, callback: Done) {
    const hasReadableSide = status.hasReadableSide(stream);
    const hasWritableSide = status.hasWritableSide(stream);
    this.#stream = stream;
    this.#callback = callback;
    this.#readable = options.readable ?? hasReadableSide;
    this.#writable = options.writable ?? hasWritableSide;
    this.#awaitsEnd = this.#readable && !status.isExhausted(stream);
    this.#awaitsFinish = this.#writable && !status.isFlushed(stream);
    this.#awaitsClose =
      status.closesItself(stream) && this.#readable === hasReadableSide && this.#writable === hasWritableSide;
    if (this.#isOver()) {
      this.#reportSoon(status.isClosed(stream) ? this.#verdict() : status.errorOf(stream));
    } else if (options.signal?.aborted) {
      this.#reportSoon(abortError(options.signal));
    } else {
      this.#listen(options.error !== false);
      if (options.signal) this.#heed(options.signal);
    }
  }

  #on(name: string, listener: Callback): void {
    this.#listeners.push([name, listener]);
    this.#stream.on(name, listener);
  }

  #listen(heedsErrors: boolean): void {
    if (this.#writable && !this.#stream._writableState) {
      // A stream of the oldest kind has no `finish`. It only ceases to be writable.
      const check = (): unknown => this.#stream.writable || this.#finished();
      this.#on("end", check);
      this.#on("close", check);
    }
    this.#on("end", () => this.#ended());
    this.#on("finish", () => this.#finished());
    if (heedsErrors) this.#on("error", (error) => this.#report(error));
    this.#on("close", () => this.#report(this.#verdict()));
  }

  /** Whether the events that would settle the matter have gone by already. */
  #isOver(): boolean {
    const stream = this.#stream;
    if (status.isClosed(stream)) return true;
    if (status.eitherSide(stream, "errorEmitted")) return !this.#awaitsClose;
    if (!this.#readable && (!this.#awaitsClose || status.isReadable(stream))) {
      const isDone = status.isFlushed(stream) || status.isWritable(stream) === false;
      if (isDone && !stream._writableState?.pendingcb) return true;
    }
    if (this.#writable || (this.#awaitsClose && !status.isWritable(stream))) return false;
    return status.isExhausted(stream) || status.isReadable(stream) === false;
  }

  #heed(signal: AbortSignal): void {
    const abort = (): void => {
      this.#unlisten();
      this.#report(abortError(signal));
    };
    this.#abortListener = addAbortListener(signal, abort);
  }

  #ended(): void {
    this.#awaitsEnd = false;
    this.#sideDone(this.#awaitsFinish, this.#writable || !this.#stream.writable);
  }

  #finished(): void {
    this.#awaitsFinish = false;
    this.#sideDone(this.#awaitsEnd, this.#readable || !this.#stream.readable);
  }

  #sideDone(awaitsOtherSide: boolean, letsClose: boolean): void {
    // A stream that claims to be destroyed this early is not one that goes on to close.
    if (this.#stream.destroyed) this.#awaitsClose = false;
    if (!awaitsOtherSide && !(this.#awaitsClose && letsClose)) this.#report();
  }

  /** The error of a stream that has stopped as it is now, if it has one or has not done its part. */
  #verdict(): unknown {
    const stream = this.#stream;
    const error = status.errorOf(stream);
    if (error) return error;
    const canPause = typeof stream.pause === "function" && typeof stream.resume === "function";
    const isUnread = this.#awaitsEnd && canPause && status.hasReadableSide(stream) && !status.isExhausted(stream);
    return isUnread || (this.#awaitsFinish && !status.isFlushed(stream)) ? prematureClose() : undefined;
  }

  #reportSoon(error: unknown): void {
    this.#on("error", () => {});
    process.nextTick(() => this.#report(error));
  }

  #report(error?: unknown): void {
    const callback = this.#callback;
    if (!callback) return;
    this.#callback = undefined;
    this.#abortListener?.[Symbol.dispose]();
    const outer = $Platform.enterFrame(this.#frame);
    try {
      Reflect.apply(callback, this.#stream, error === undefined ? [] : [error]);
    } finally {
      $Platform.enterFrame(outer);
    }
  }

  #unlisten(): void {
    for (const [name, listener] of this.#listeners) this.#stream.removeListener(name, listener);
  }

  stop(): void {
    this.#callback = undefined;
    this.#abortListener?.[Symbol.dispose]();
    this.#unlisten();
  }
}

/** The same for one of the web's streams, which has a promise for its end. */
function watchWeb(stream: unknown, ended: Promise<void>, { signal }: FinishedOptions, callback: Done): () => void {
  let isWatching = true;
  const stop = (): void => {
    isWatching = false;
    abortListener?.[Symbol.dispose]();
  };
  const report = (...outcome: unknown[]): void => {
    if (isWatching) process.nextTick(() => Reflect.apply(callback, stream, outcome));
    stop();
  };
  const abortListener = signal && addAbortListener(signal, () => report(abortError(signal)));
  ended.then(() => report(), report);
  return stop;
}

/** Its listeners stay after the callback, so that a late error is not thrown. The result removes them. */
export function finished(stream: StreamLike, options?: FinishedOptions | Done | null, callback?: Done): () => void {
  // biome-ignore lint/complexity/noArguments: the count alone says which argument is the callback
  if (arguments.length === 2) return finished(stream, {}, options as Done);
  const settings: FinishedOptions = checkObject(options ?? {}, "options");
  checkFunction(callback, "callback");
  checkSignal(settings.signal, "options.signal");
  const core = status.findWebCore(stream);
  if (core) return watchWeb(stream, core.ended.promise, settings, callback!);
  if (!status.isStream(stream)) throw notAStream(stream);
  const watch = new Watch(stream, settings, callback!);
  return () => watch.stop();
}
