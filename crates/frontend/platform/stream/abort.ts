// Destroying any kind of stream from outside, at once or at a signal.

import { addAbortListener } from "../events/abort.ts";
import { abortError, wrongType } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { StreamLike } from "./base.ts";
import { notAStream } from "./errors.ts";
import { finished } from "./finished.ts";
import { isDestroyed, isSpent, isStream, markDestroyed } from "./status.ts";

/** A stream that is cut short with no error is given an `AbortError`. */
export function destroy(stream: StreamLike, error?: unknown): void {
  if (!stream || isDestroyed(stream)) return;
  if (!error && !isSpent(stream)) error = abortError();
  if (typeof stream.destroy === "function") {
    stream.destroy(error);
  } else if (typeof stream.close === "function") {
    stream.close();
  } else {
    if (error) process.nextTick(() => stream.emit("error", error));
    process.nextTick(() => stream.emit("close"));
  }
  if (!stream.destroyed) markDestroyed(stream);
}

export function destroyOnAbort(signal: AbortSignal, stream: StreamLike): void {
  if (typeof signal !== "object" || signal === null || !("aborted" in signal)) {
    throw wrongType("signal", "an instance of AbortSignal", signal);
  }
  if (!isStream(stream)) throw notAStream(stream);
  const abort = (): unknown => stream.destroy(abortError(signal));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
}

export function addAbortSignal<Stream>(signal: AbortSignal, stream: Stream): Stream {
  destroyOnAbort(signal, stream);
  return stream;
}
