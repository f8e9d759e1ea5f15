// The connection that `pipe` makes from a readable stream to a target.

import { hasListeners, listenFirst, type StreamLike } from "../base.ts";
import type { Reader } from "./readable.ts";

/** What an `unpipe` event carries. A target may be piped to twice, and this lets just one connection take the event. */
interface Unpiping {
  hasUnpiped: boolean;
}

class Pipe {
  readonly #source: Reader;
  readonly #target: StreamLike;
  /** The targets of the source that are full. */
  readonly #full: Set<StreamLike>;
  readonly #onEnd: () => void;
  #hasBeenFull = false;
  #isConnected = true;

  constructor(source: Reader, target: StreamLike, endsTarget: boolean) {
    const state = source._readableState;
    this.#source = source;
    this.#target = target;
    this.#full = state.fullTargets ??= new Set();
    this.#onEnd = endsTarget ? () => target.end() : this.#unpipe;
    state.pipes.push(target);
    if (state.endEmitted) process.nextTick(this.#onEnd);
    else source.once("end", this.#onEnd);
    target.on("unpipe", this.#onUnpipe);
    source.on("data", this.#onData);
    listenFirst(target, "error", this.#onError);
    target.on("close", this.#unpipe);
    target.on("finish", this.#unpipe);
  }

  start(): void {
    this.#target.emit("pipe", this.#source);
    if (this.#target.writableNeedDrain === true) this.#holdBack();
    else if (!this.#source._readableState.flowing) this.#source.resume();
  }

  #holdBack(): void {
    if (!this.#isConnected) return;
    if (this.#source._readableState.pipes.includes(this.#target)) this.#full.add(this.#target);
    this.#source.pause();
    if (!this.#hasBeenFull) this.#target.on("drain", this.#onDrain);
    this.#hasBeenFull = true;
  }

  readonly #onData = (chunk: unknown): void => {
    try {
      if (this.#target.write(chunk) === false) this.#holdBack();
    } catch (error) {
      if (typeof this.#target.destroy !== "function") throw error;
      this.#target.destroy(error);
    }
  };

  readonly #onDrain = (): void => {
    this.#full.delete(this.#target);
    if (this.#full.size === 0 && hasListeners(this.#source, "data")) this.#source.resume();
  };

  /** Listening must not hide an error that nobody else listens for. */
  readonly #onError = (error: unknown): void => {
    const target = this.#target;
    this.#unpipe();
    target.removeListener("error", this.#onError);
    if (hasListeners(target, "error")) return;
    const lifecycle = (target._writableState ?? target._readableState)?.lifecycle;
    if (lifecycle && !lifecycle.errorEmitted) lifecycle.fail(error);
    else target.emit("error", error);
  };

  readonly #unpipe = (): void => {
    this.#source.unpipe(this.#target);
  };

  readonly #onUnpipe = (source: unknown, unpiping?: Unpiping): void => {
    if (source !== this.#source || unpiping?.hasUnpiped !== false) return;
    unpiping.hasUnpiped = true;
    this.#disconnect();
  };

  #disconnect(): void {
    const target = this.#target;
    this.#isConnected = false;
    target.removeListener("close", this.#unpipe);
    target.removeListener("finish", this.#unpipe);
    target.removeListener("drain", this.#onDrain);
    target.removeListener("error", this.#onError);
    target.removeListener("unpipe", this.#onUnpipe);
    this.#source.removeListener("end", this.#onEnd);
    this.#source.removeListener("data", this.#onData);
    // The other targets must not wait for this one to drain.
    if (this.#full.has(target)) this.#onDrain();
  }
}

export function pipe(source: Reader, target: StreamLike, options?: { end?: boolean }): void {
  // The standard outputs stay open for the rest of the program.
  new Pipe(source, target, options?.end !== false && !target._isStdio).start();
}

/** Disconnects one target, or all. */
export function unpipe(source: Reader, target?: StreamLike): void {
  const { pipes } = source._readableState;
  const at = target ? pipes.indexOf(target) : 0;
  if (at < 0 || pipes.length === 0) return;
  const removed = pipes.splice(at, target ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit("unpipe", source, { hasUnpiped: false });
}
