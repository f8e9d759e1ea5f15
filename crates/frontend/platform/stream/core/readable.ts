// `Readable`, without the members that are built on other streams. `../readable.ts` adds those.

import { callable } from "../../internal/classes.ts";
import { absent } from "../../internal/linked.ts";
import { Stream, type StreamLike, type StreamOptions } from "../base.ts";
import { notImplemented } from "../errors.ts";
import { borrowMembers, Closing } from "./closing.ts";
import { pipe, unpipe } from "./pipe.ts";
import { ReadableState } from "./reading.ts";
import { hideAccessors, setUp } from "./setup.ts";

const READING_METHODS = ["read", "destroy", "construct"];
const READING_EVENTS = ["close", "error", "data", "end", "readable"];

function initializeReadable(stream: StreamLike, given?: StreamOptions | null): void {
  const options = given ?? {};
  stream._readableState = new ReadableState(stream, options);
  setUp(stream, options, READING_METHODS, READING_EVENTS);
}

export const Readable = callable(
  class Readable extends (Stream as unknown as typeof Closing) {
    declare _readableState: ReadableState;
    declare [Symbol.asyncIterator]: () => AsyncIterableIterator<any>;

    _read(_size: number): void {
      throw notImplemented("_read");
    }

    push(chunk: unknown, encoding?: string): boolean {
      return this._readableState.append(chunk, encoding);
    }

    unshift(chunk: unknown, encoding?: string): boolean {
      return this._readableState.prepend(chunk, encoding);
    }

    read(size?: number): any {
      if (size === undefined) return this._readableState.read(NaN);
      return this._readableState.read(Number.isInteger(size) ? size : Number.parseInt(String(size), 10));
    }

    setEncoding(encoding: string): this {
      this._readableState.decodeAs(encoding);
      return this;
    }

    resume(): this {
      this._readableState.resume();
      return this;
    }

    pause(): this {
      this._readableState.pause();
      return this;
    }

    isPaused(): boolean {
      return this._readableState.paused || this._readableState.flowing === false;
    }

    override pipe(target: StreamLike, options?: { end?: boolean }): StreamLike {
      pipe(this, target, options);
      return target;
    }

    unpipe(target?: StreamLike): this {
      unpipe(this, target);
      return this;
    }

    override on(name: string | symbol, listener: Callback): this {
      super.on(name, listener);
      if (name === "data") this._readableState.gainedDataListener();
      else if (name === "readable") this._readableState.gainedReadableListener();
      return this;
    }

    override removeListener(name: string | symbol, listener: Callback): this {
      super.removeListener(name, listener);
      if (name === "readable") this._readableState.lostReadableListener();
      return this;
    }

    override removeAllListeners(...name: [(string | symbol)?]): this {
      super.removeAllListeners(...name);
      if (name[0] === "readable" || name[0] === undefined) this._readableState.lostReadableListener();
      return this;
    }

    /** Takes its data from a stream of the oldest kind, and that stream's other methods too. */
    wrap(old: StreamLike): this {
      let isPaused = false;
      old.on("data", (chunk: unknown) => {
        if (this.push(chunk) || !old.pause) return;
        isPaused = true;
        old.pause();
      });
      old.on("end", () => this.push(null));
      old.on("error", (error: unknown) => this._readableState.lifecycle.fail(error));
      old.on("close", () => this.destroy());
      old.on("destroy", () => this.destroy());
      this._read = () => {
        if (!isPaused || !old.resume) return;
        isPaused = false;
        old.resume();
      };
      for (const name of Object.keys(old)) {
        if (typeof old[name] === "function" && Reflect.get(this, name) === undefined) {
          Reflect.set(this, name, old[name].bind(old));
        }
      }
      return this;
    }

    get readable(): boolean {
      const state = this._readableState;
      return Boolean(state) && !state.isDone() && !state.lifecycle.destroyed && !state.lifecycle.errorEmitted;
    }

    set readable(value: boolean) {
      if (this._readableState) this._readableState.readable = Boolean(value);
    }

    get readableFlowing(): boolean | null {
      return this._readableState?.flowing;
    }

    set readableFlowing(value: boolean | null) {
      if (this._readableState) this._readableState.flowing = value === null ? null : Boolean(value);
    }

    get readableAborted(): boolean {
      const state = this._readableState;
      return Boolean(state) && !state.isDone() && state.lifecycle.isBroken;
    }

    get readableBuffer(): unknown[] {
      return this._readableState?.buffer.slice(this._readableState.bufferIndex);
    }

    get readableDidRead(): boolean {
      return this._readableState?.dataEmitted;
    }

    get readableEncoding(): string | null {
      return this._readableState?.encoding ?? null;
    }

    get readableEnded(): boolean {
      return this._readableState?.endEmitted ?? false;
    }

    get readableHighWaterMark(): number {
      return this._readableState?.highWaterMark;
    }

    get readableLength(): number {
      return this._readableState?.length;
    }

    get readableObjectMode(): boolean {
      return this._readableState?.objectMode ?? false;
    }
  },
  initializeReadable,
);

export type Reader = InstanceType<typeof Readable>;

hideAccessors(Readable.prototype);
borrowMembers(Readable.prototype, Closing.prototype);
Object.assign(Readable.prototype, { addListener: Readable.prototype.on, off: Readable.prototype.removeListener });
Object.assign(Readable, { ReadableState, fromWeb: absent("Readable.fromWeb"), toWeb: absent("Readable.toWeb") });
