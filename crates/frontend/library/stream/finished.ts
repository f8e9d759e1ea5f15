// Waits for the end of a stream.

import { coded } from "../internal/errors.ts";
import type { AnyStream, Done } from "./base.ts";

export const prematureClose = (): Error => coded(Error, "ERR_STREAM_PREMATURE_CLOSE", "Premature close");

export interface Directions {
  readable?: boolean;
  writable?: boolean;
}

/** Gives the function that ceases to wait. */
export function finished(stream: AnyStream, options: Directions | Done, callback?: Done): () => void {
  if (typeof options === "function") return finished(stream, {}, options);
  const { _readableState: reading, _writableState: writing } = stream;
  const state = reading ?? writing;
  let awaitsEnd = (options?.readable ?? (Boolean(reading) || "readable" in stream)) && !reading?.endEmitted;
  let awaitsFinish = (options?.writable ?? (Boolean(writing) || "writable" in stream)) && !writing?.finished;
  const isWhole = (options?.readable !== false || !reading) && (options?.writable !== false || !writing);
  const awaitsClose = isWhole && state?.autoDestroy && state.emitClose;
  const report: Done = (error) => {
    const once = callback;
    callback = undefined;
    once?.(error);
  };
  const check = (): unknown => awaitsEnd || awaitsFinish || awaitsClose || report();
  const listeners = {
    end: () => {
      awaitsEnd = false;
      check();
    },
    finish: () => {
      awaitsFinish = false;
      check();
    },
    error: report,
    close: () => report(state?.errored ?? (awaitsEnd || awaitsFinish ? prematureClose() : undefined)),
  };
  for (const [name, listener] of Object.entries(listeners)) stream.on(name, listener);
  process.nextTick(state?.closeEmitted ? listeners.close : check);
  return () => {
    for (const [name, listener] of Object.entries(listeners)) stream.removeListener(name, listener);
  };
}
