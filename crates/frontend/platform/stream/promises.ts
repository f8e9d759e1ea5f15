// `pipeline` and `finished`, with promises in place of callbacks.

import { checkBoolean } from "../internal/checks.ts";
import type { StreamLike } from "./base.ts";
import { finished as whenFinished, type FinishedOptions } from "./finished.ts";
import { connect } from "./pipeline.ts";
import { isIterable, isStream, isWebStream } from "./status.ts";

export function finished(stream: StreamLike, options?: FinishedOptions & { cleanup?: boolean }): Promise<void> {
  const cleansUp = Boolean(options?.cleanup) && checkBoolean(options!.cleanup, "cleanup");
  return new Promise((resolve, reject) => {
    const stop = whenFinished(stream, options, (error) => {
      if (cleansUp) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

export function pipeline(...stages: any[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const isStage = isStream(last) || isIterable(last) || isWebStream(last);
    const hasOptions = typeof last === "object" && last !== null && !isStage;
    const options = hasOptions ? stages.pop() : {};
    connect(stages, options, (error, result) => (error ? reject(error) : resolve(result)));
  });
}

export const promises = { finished, pipeline };
