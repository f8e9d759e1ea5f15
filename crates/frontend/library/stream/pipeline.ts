// Joins streams, iterables and functions from one to the other.

import { checkFunction } from "../internal/checks.ts";
import { abortError } from "../internal/errors.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { AnyStream, Done } from "./base.ts";
import { type Directions, finished } from "./finished.ts";
import { readableFrom } from "./readable.ts";

interface Options {
  signal?: AbortSignal;
  end?: boolean;
}

const isStream = (stage: any): boolean => typeof stage?.on === "function";

function connect(stages: any[], { signal, end = true }: Options, callback: Done): unknown {
  const streams: any[] = [];
  let failure: unknown;
  let result: unknown;
  let running = 1;
  const fail = (error: unknown): void => {
    failure ??= error;
    for (const stream of streams) if (!stream._isStdio) stream.destroy?.(error);
  };
  const ended: Done = (error) => {
    if (error) fail(error);
    if (--running === 0) process.nextTick(callback, failure, result);
  };
  const watch = (stream: AnyStream, directions: Directions): AnyStream => {
    running++;
    streams.push(stream);
    finished(stream, directions, ended);
    return stream;
  };
  const last = stages.reduce((source, stage, index) => {
    const isLast = index === stages.length - 1;
    const staysOpen = isLast && (!end || stage._isStdio);
    if (typeof stage === "function") return index === 0 ? stage({ signal }) : stage(source, { signal });
    if (!isStream(stage)) return stage;
    if (!staysOpen) watch(stage, { readable: !isLast, writable: index > 0 });
    if (index > 0) (isStream(source) ? source : watch(readableFrom(source), {})).pipe(stage, { end: !staysOpen });
    return stage;
  }, undefined);
  signal?.addEventListener("abort", () => fail(abortError(signal)), { once: true });
  if (signal?.aborted) fail(abortError(signal));
  if (typeof last?.then === "function") {
    last.then((value: unknown) => {
      result = value;
      ended();
    }, ended);
    return last;
  }
  const tail = isStream(last) ? last : watch(readableFrom(last).resume(), {});
  ended();
  return tail;
}

const listed = (stages: any[]): any[] => (stages.length === 1 && Array.isArray(stages[0]) ? stages[0] : stages);

export function pipeline(...stages: any[]): unknown {
  const callback = checkFunction(stages.pop(), "streams[stream.length - 1]");
  return connect(listed(stages), {}, callback);
}

const settling = (start: (done: Done) => void): Promise<unknown> =>
  new Promise((resolve, reject) => start((error, value) => (error ? reject(error) : resolve(value))));

export const promises = {
  finished: (stream: AnyStream, options: Directions = {}) => settling((done) => finished(stream, options, done)),
  pipeline(...stages: any[]): Promise<unknown> {
    const options = Object.getPrototypeOf(stages.at(-1)) === Object.prototype ? stages.pop() : {};
    return settling((done) => connect(listed(stages), options, done));
  },
};
