// A duplex stream that stands for other streams: what is written goes to one, and what is read comes from another.

import { abortError } from "../internal/errors.ts";
import type { Done, StreamLike, StreamOptions } from "./base.ts";
import { Duplex, type Duplexer } from "./core/duplex.ts";

/** Gives a stream a `_write` and a `_final` that pass on to `target`. It finishes once `whenDone` has called back. */
export function forwardWrites(stream: Duplexer, target: StreamLike, whenDone: (callback: () => void) => void): void {
  let onDrain: Done | undefined;
  let onFinish: Done | undefined;
  let isDone = false;
  stream._write = (chunk, encoding, done) => {
    if (target.write(chunk, encoding)) done();
    else onDrain = done;
  };
  stream._final = (done) => {
    target.end();
    if (isDone) done();
    else onFinish = done;
  };
  target.on("drain", () => {
    const done = onDrain;
    onDrain = undefined;
    done?.();
  });
  whenDone(() => {
    isDone = true;
    onFinish?.();
  });
}

/** Gives a stream a `_read` that takes from `source`. */
export function forwardReads(stream: Duplexer, source: StreamLike): void {
  let isWanted = false;
  const pull = (): void => {
    isWanted = false;
    for (let chunk = source.read(); chunk !== null; chunk = source.read()) {
      if (!stream.push(chunk)) return;
    }
    isWanted = true;
  };
  stream._read = pull;
  source.on("readable", () => isWanted && pull());
  source.on("end", () => stream.push(null));
}

export class Adapter {
  readonly stream: Duplexer;
  /** Whether the streams behind it have yet to say how they ended. */
  #isRunning = true;
  /** The callback of `_destroy`, which waits for that. */
  #onClosed: Done | undefined;

  constructor(options: StreamOptions, destroyInner: (error: unknown) => void) {
    this.stream = new Duplex(options);
    this.stream._destroy = (reason: unknown, done: Done) => {
      const error = reason || (this.#isRunning ? abortError() : reason);
      if (this.#isRunning) this.#onClosed = done;
      destroyInner(error);
      if (!this.#onClosed) done(error);
    };
  }

  /** Takes the news that streams behind it have ended, well or with an error. */
  settle(error: unknown): void {
    const onClosed = this.#onClosed;
    this.#isRunning = false;
    this.#onClosed = undefined;
    if (onClosed) onClosed(error);
    else if (error) this.stream.destroy(error);
  }
}
