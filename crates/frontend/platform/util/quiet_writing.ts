// How a console writes to a stream whose errors it is to ignore.

/** Anything with a `write` may be a console's stream. */
interface Target {
  write(text: string, callback: Callback): unknown;
  once?(name: string, listener: Callback): unknown;
  removeListener?(name: string, listener: Callback): unknown;
  listenerCount?(name: string): number;
  _writableState?: { errorEmitted: boolean };
  _isStdio?: boolean;
}

function ignore(): void {}

/** A stream answers writes together if they share a callback, so each stream has one. */
const callbacks = new WeakMap<Target, Callback>();

function callbackFor(stream: Target): Callback {
  return (error: unknown): void => {
    // The event follows the callback. As on Node, only a stream's first error is spared from being uncaught.
    const isUnheard = error && !stream._writableState?.errorEmitted && stream.listenerCount?.("error") === 0;
    if (isUnheard) stream.once?.("error", ignore);
  };
}

$Platform.provide("writeQuietly", (stream: Target, text: string): void => {
  const mayEmitAtOnce = !stream._isStdio;
  try {
    if (mayEmitAtOnce) stream.once?.("error", ignore);
    stream.write(text, callbacks.getOrInsertComputed(stream, callbackFor));
  } catch (error) {
    if (error instanceof RangeError && error.message === "Maximum call stack size exceeded") throw error;
  } finally {
    if (mayEmitAtOnce) stream.removeListener?.("error", ignore);
  }
});
