// Destroying any kind of stream from outside, at once or at a signal.

import { addAbortListener } from "../events/abort.ts";
import { abortError, wrongType } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { StreamLike } from "./base.ts";
import { notAStream } from "./errors.ts";
import { finished } from "./finished.ts";
import { findWebCore, isDestroyed, isSpent, isStream, markDestroyed } from "./status.ts";

/** A stream that is cut short with no error is given an `AbortError`. */
export function destroy(stream: StreamLike, error?: unknown): void {
  if (!stream || isDestroyed(stream)) return;
  if (!error && !isSpent(stream)) error = abortError();
  if (typeof stream._dumped === "boolean" && stream.req === undefined) {
    // This is a request that an HTTP server has received. Its socket must stay open for the response.
    stream.socket = null;
    stream.destroy(error);
  } else if (typeof stream.destroy === "function") {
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
  const core = findWebCore(stream);
  if (!core && !isStream(stream)) throw notAStream(stream);
  const failing = core?.side === "readable" ? core.controller : core;
  const abort = (): unknown => (failing ? failing.fail(abortError(signal)) : stream.destroy(abortError(signal)));
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
}

export function addAbortSignal<Stream>(signal: AbortSignal, stream: Stream): Stream {
  destroyOnAbort(signal, stream);
  return stream;
}
