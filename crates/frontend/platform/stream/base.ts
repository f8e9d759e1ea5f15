// `Stream`, which all streams inherit from. By itself it is a stream of the oldest kind, which only emits events.

import { EventEmitter, initializeEmitter } from "../events/emitter.ts";
import { callable } from "../internal/classes.ts";
import type { AbortSignal } from "../web/abort.ts";
import type { ReadableState } from "./core/reading.ts";
import type { WritableState } from "./core/writing.ts";

export type Done = (error?: any, value?: any) => void;

/** What a program gives as a stream: one of ours, one of a package's own making, or an emitter that acts as one. */
export type StreamLike = any;

export interface StreamOptions {
  objectMode?: boolean;
  highWaterMark?: number;
  autoDestroy?: boolean;
  emitClose?: boolean;
  signal?: AbortSignal;
  [other: string]: any;
}

/** Listens ahead of the others, also on an emitter that is too old to have a method for that. */
export function listenFirst(emitter: StreamLike, name: string, listener: Callback): void {
  if (typeof emitter.prependListener === "function") emitter.prependListener(name, listener);
  else if (emitter._events?.[name]) emitter._events[name] = [listener].concat(emitter._events[name]);
  else emitter.on(name, listener);
}

export const hasListeners = (emitter: StreamLike, name: string): boolean =>
  emitter._events ? emitter._events[name] !== undefined : emitter.listenerCount(name) > 0;

type Listening = [emitter: StreamLike, name: string, listener: Callback];

function pipeEvents(source: StreamLike, target: StreamLike, endsTarget: boolean): void {
  const disconnect = (): void => {
    for (const [emitter, name, listener] of listeners) emitter.removeListener(name, listener);
  };
  const forward = (chunk: unknown): void => {
    if (target.writable && target.write(chunk) === false) source.pause?.();
  };
  function failed(this: StreamLike, error: unknown): void {
    disconnect();
    if (!hasListeners(this, "error")) this.emit("error", error);
  }
  const endings: Listening[] = [
    [source, "end", () => target.end()],
    [source, "close", () => target.destroy?.()],
  ];
  const listeners: Listening[] = [
    [source, "data", forward],
    ...(endsTarget ? endings : []),
    [source, "end", disconnect],
    [source, "close", disconnect],
    [source, "error", failed],
    [target, "drain", () => source.readable && source.resume?.()],
    [target, "close", disconnect],
    [target, "error", failed],
  ];
  for (const [emitter, name, listener] of listeners) {
    if (name === "error") listenFirst(emitter, name, listener);
    else emitter.on(name, listener);
  }
  target.emit("pipe", source);
}

export const Stream = callable(
  class Stream extends EventEmitter {
    declare _readableState?: ReadableState;
    declare _writableState?: WritableState;
    declare _construct?: (done: Done) => void;

    _destroy?(error: unknown, done: Done): void;

    pipe(target: StreamLike, options?: { end?: boolean }): StreamLike {
      pipeEvents(this, target, !target._isStdio && options?.end !== false);
      return target;
    }
  },
  initializeEmitter,
);

export type AnyStream = InstanceType<typeof Stream>;
