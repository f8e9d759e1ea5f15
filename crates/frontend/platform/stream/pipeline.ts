// Joins streams, iterables and functions from one to the next, and tears them all down if one fails.

import { addAbortListener } from "../events/abort.ts";
import { checkFunction, checkSignal } from "../internal/checks.ts";
import { abortError, coded, missingArguments, wrongType } from "../internal/errors.ts";
import { AbortController, type AbortSignal } from "../web/abort.ts";
import { findWritable } from "../webstreams/brand.ts";
import { destroy } from "./abort.ts";
import type { Done, StreamLike } from "./base.ts";
import { PassThrough } from "./core/transform.ts";
import { duplexFrom } from "./duplex_from.ts";
import { afterDestruction, bothErrors, PREMATURE_CLOSE, prematureClose, wrongResult } from "./errors.ts";
import { finished } from "./finished.ts";
import { iterate } from "./iterator.ts";
import { hasEnded, hasReadableSide, isAsyncIterable, isIterable, isReadable, isStream, isWebPair } from "./status.ts";

export interface PipelineOptions {
  signal?: AbortSignal;
  /** With `false`, the last stage is left open. */
  end?: boolean;
}

type AnyIterable = Iterable<unknown> | AsyncIterable<unknown>;

/** Whether an error is probably just the consequence of another. */
const isConsequence = (error: any): boolean => error.code === PREMATURE_CLOSE || error.name === "AbortError";

const notASource = (value: unknown): Error =>
  wrongType("val", "an instance of Readable, Iterable, AsyncIterable, ReadableStream, or TransformStream", value);

/** What a stage gives to the next. */
const outputOf = (stage: any): any => (isWebPair(stage) ? stage.readable : stage);

function iterableOf(stage: unknown): AnyIterable {
  const source = outputOf(stage);
  if (isIterable(source)) return source;
  if (!hasReadableSide(source)) throw notASource(source);
  return { [Symbol.asyncIterator]: () => iterate(source) };
}

/** Writes all the values of an iterable to a stream, as fast as that takes them. */
async function pump(source: AnyIterable, target: StreamLike, ends: boolean, done: Done): Promise<void> {
  let outcome: { error: unknown } | undefined;
  let wake: (() => void) | undefined;
  /** Waits for `drain` or for the end, whichever is next. */
  const progress = async (): Promise<void> => {
    if (!outcome) await new Promise<void>((resolve) => (wake = resolve));
    if (outcome?.error) throw outcome.error;
  };
  const onDrain = (): void => wake?.();
  const stopWatching = finished(target, { readable: false }, (error) => {
    outcome = { error };
    wake?.();
  });
  target.on("drain", onDrain);
  try {
    if (target.writableNeedDrain) await progress();
    for await (const chunk of source) {
      // A target that something else has ended would drop the rest in silence.
      if (outcome) throw outcome.error ?? prematureClose();
      if (!target.write(chunk)) await progress();
    }
    if (ends) target.end();
    while (ends && !outcome) await progress();
    if (outcome?.error) throw outcome.error;
    done();
  } catch (error) {
    done(bothErrors(error, outcome?.error) || prematureClose());
  } finally {
    stopWatching();
    target.removeListener("drain", onDrain);
  }
}

/** The same for one of the web's writable streams. */
async function pumpToWeb(source: AnyIterable, target: any, ends: boolean, done: Done): Promise<void> {
  const writer = target.getWriter();
  try {
    for await (const chunk of source) {
      await writer.ready;
      // A failure shows in `ready` too.
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (ends) await writer.close();
    done();
  } catch (error) {
    const failure = await writer.abort(error).catch((thrown: unknown) => thrown);
    done(failure || error || prematureClose());
  }
}

class Pipeline {
  readonly #callback: Done;
  /** Tells the stages that are functions to stop. */
  readonly #controller = new AbortController();
  #abortListener: Disposable | undefined;
  /** For each stream, a function that destroys it unless it has done its part. */
  #teardowns: Done[] = [];
  /** These remove the listeners from a last stage that can still be read, since its errors are then its reader's. */
  readonly #releases: (() => void)[] = [];
  /** How many tasks have not ended. */
  #running = 0;
  #error: unknown;
  #result: unknown;

  constructor(callback: Done) {
    this.#callback = callback;
  }

  /** Gives the last stage, as a stream. */
  run(stages: any[], { signal, end }: PipelineOptions): StreamLike {
    if (signal) this.#abortListener = addAbortListener(signal, () => this.#fail(abortError(signal)));
    // Joining the stages counts as a task, so that one which ends at once cannot end the pipeline before the rest begin.
    const joined = this.#task();
    let output: any;
    for (const [index, stage] of stages.entries()) {
      const isLast = index === stages.length - 1;
      const ends = !isLast || end !== false;
      if (isStream(stage)) this.#supervise(stage, { readable: !isLast, writable: index > 0 }, ends);
      if (index === 0) output = this.#openSource(stage);
      else if (isWebPair(stage) || findWritable(stage)) output = this.#feedWeb(output, stage, ends);
      else if (typeof stage !== "function")
        output = this.#feed(output, isStream(stage) ? stage : duplexFrom(stage), isLast, ends);
      else if (isLast) output = this.#consume(this.#call(stage, output), ends);
      else output = this.#transform(this.#call(stage, output), index - 1);
    }
    joined();
    return output;
  }

  #supervise(stream: StreamLike, sides: { readable: boolean; writable: boolean }, ends: boolean): void {
    if (sides.writable && (stream.closed || stream.destroyed)) {
      throw coded(Error, "ERR_STREAM_UNABLE_TO_PIPE", "Cannot pipe to a closed or destroyed stream");
    }
    const onError = (error: unknown): void => {
      if (error && !isConsequence(error)) this.#fail(error);
    };
    const stopGuarding = ends ? this.#guard(stream, sides) : undefined;
    stream.on("error", onError);
    if (sides.readable || !isReadable(stream)) return;
    this.#releases.push(() => {
      stopGuarding?.();
      stream.removeListener("error", onError);
    });
  }

  /** Has a stream destroyed when the pipeline is over, unless it has done its part by then. */
  #guard(stream: StreamLike, sides: { readable: boolean; writable: boolean }): () => void {
    let isDone = false;
    stream.on("close", () => (isDone = true));
    this.#teardowns.push((error) => isDone || destroy(stream, error || afterDestruction("pipe")));
    return finished(stream, sides, (error) => (isDone = !error));
  }

  #openSource(stage: any): unknown {
    if (isIterable(outputOf(stage)) || hasReadableSide(stage)) return stage;
    if (typeof stage !== "function") return duplexFrom(stage);
    const output = stage({ signal: this.#controller.signal });
    if (!isIterable(output)) throw wrongResult("Iterable, AsyncIterable or Stream", "source", output);
    return output;
  }

  #call(stage: Callback, input: unknown): any {
    return stage(iterableOf(input), { signal: this.#controller.signal });
  }

  #transform(output: unknown, number: number): unknown {
    if (!isAsyncIterable(output)) throw wrongResult("AsyncIterable", `transform[${number}]`, output);
    return output;
  }

  /** Makes a stream of what a last function has returned. */
  #consume(output: any, ends: boolean): StreamLike {
    const stream = new PassThrough({ objectMode: true });
    const then = output?.then;
    if (typeof then === "function") {
      const done = this.#task();
      const fulfil = (result: unknown): void => {
        this.#result = result;
        if (result !== undefined && result !== null) stream.write(result);
        if (ends) stream.end();
        done();
      };
      const reject = (error: unknown): void => {
        stream.destroy(error);
        done(error);
      };
      then.call(output, fulfil, reject);
      stream.on("error", () => {});
      this.#teardowns.push((error) => error && stream.destroy(error));
    } else if (isAsyncIterable(output)) {
      pump(output, stream, ends, this.#task());
      this.#releases.push(this.#guard(stream, { readable: false, writable: true }));
    } else {
      throw wrongResult("AsyncIterable or Promise", "destination", output);
    }
    return stream;
  }

  #feed(source: any, target: StreamLike, isLast: boolean, ends: boolean): StreamLike {
    if (hasReadableSide(source)) this.#pipe(source, target, isLast, ends);
    else pump(iterableOf(source), target, ends, this.#task());
    return target;
  }

  #feedWeb(source: unknown, target: any, ends: boolean): unknown {
    pumpToWeb(iterableOf(source), isWebPair(target) ? target.writable : target, ends, this.#task());
    return target;
  }

  #pipe(source: StreamLike, target: StreamLike, isLast: boolean, ends: boolean): void {
    const sourceDone = this.#task();
    let isEnded = false;
    const end = (): void => {
      isEnded = true;
      if (ends) target.end();
    };
    target.on("close", () => isEnded || this.#fail(prematureClose()));
    source.pipe(target, { end: false });
    if (hasEnded(source)) process.nextTick(end);
    else source.once("end", end);
    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      // Some streams close as soon as they have pushed their last chunk. What they have buffered still flows.
      const isFlowingOut = error?.code === PREMATURE_CLOSE && state?.ended && !state.errored && !state.errorEmitted;
      if (isFlowingOut) source.once("end", sourceDone).once("error", sourceDone);
      else sourceDone(error);
    });
    if (!ends) return;
    const stopWatching = finished(target, { readable: false, writable: true }, this.#task());
    if (isLast && isReadable(target)) this.#releases.push(stopWatching);
  }

  /** Counts a task, and gives the callback for its end. The pipeline is over when no task is left. */
  #task(): Done {
    this.#running++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#running > 0) return;
      this.#tearDown();
      if (!this.#error) for (const release of this.#releases) release();
      process.nextTick(this.#callback, this.#error, this.#result);
    };
  }

  #fail(error: unknown): void {
    if (!this.#error || isConsequence(this.#error)) this.#error = error;
    this.#tearDown();
  }

  #tearDown(): void {
    for (const teardown of this.#teardowns.splice(0)) teardown(this.#error);
    this.#abortListener?.[Symbol.dispose]();
    this.#controller.abort();
  }
}

/** Starts a pipeline, and gives its last stage. The stages may also be given as one array. */
export function connect(given: any[], options: PipelineOptions, callback: Done): StreamLike {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw missingArguments("streams");
  checkSignal(options.signal, "options.signal");
  return new Pipeline(callback).run(stages, options);
}

export function pipeline(...stages: any[]): StreamLike {
  const callback = checkFunction(stages.pop(), "streams[stream.length - 1]");
  return connect(stages, {}, callback);
}
