// `Writable`.

import { callable } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { absent } from "../internal/linked.ts";
import { type Done, Stream, type StreamLike, type StreamOptions } from "./base.ts";
import { notImplemented } from "./errors.ts";
import { borrowMembers, Closing } from "./core/closing.ts";
import { hideAccessors, setUp } from "./core/setup.ts";
import { checkEncoding } from "./core/side.ts";
import { WritableState, type Write } from "./core/writing.ts";

export const WRITING_METHODS = ["write", "writev", "destroy", "final", "construct"];
export const WRITING_EVENTS = ["close", "error", "prefinish", "finish", "drain"];

export function initializeWritable(stream: StreamLike, given?: StreamOptions | null): void {
  const options = given ?? {};
  stream._writableState = new WritableState(stream, options);
  setUp(stream, options, WRITING_METHODS, WRITING_EVENTS);
}

export const Writable = callable(
  class Writable extends (Stream as unknown as typeof Closing) {
    declare _writableState: WritableState;

    _writev?(writes: Write[], done: Done): void;
    _final?(done: Done): void;

    _write(chunk: any, encoding: string, done: Done): void {
      if (!this._writev) throw notImplemented("_write");
      this._writev([{ chunk, encoding } as Write], done);
    }

    write(chunk: any, encoding?: string | Done | null, callback?: Done): boolean {
      if (typeof encoding === "function") return this._writableState.write(chunk, null, encoding) === true;
      return this._writableState.write(chunk, encoding, typeof callback === "function" ? callback : undefined) === true;
    }

    end(chunk?: any, encoding?: string | Done | null, callback?: Done): this {
      if (typeof chunk === "function") {
        callback = chunk;
        chunk = undefined;
      } else if (typeof encoding === "function") {
        callback = encoding;
        encoding = null;
      }
      const state = this._writableState;
      const outcome = chunk !== undefined && chunk !== null && state.write(chunk, encoding as string | null);
      if (state.corked > 0) {
        state.corked = 1;
        this.uncork();
      }
      state.end(
        typeof outcome === "object" ? outcome : undefined,
        typeof callback === "function" ? callback : undefined,
      );
      return this;
    }

    cork(): void {
      this._writableState.corked++;
    }

    uncork(): void {
      this._writableState.uncork();
    }

    setDefaultEncoding(encoding: string): this {
      this._writableState.defaultEncoding = checkEncoding(encoding).toLowerCase();
      return this;
    }

    override pipe(): void {
      this._writableState.lifecycle.fail(coded(Error, "ERR_STREAM_CANNOT_PIPE", "Cannot pipe, not readable"));
    }

    get writable(): boolean {
      const state = this._writableState;
      return Boolean(state) && state.writable !== false && !state.ending && !state.ended && !state.lifecycle.isBroken;
    }

    set writable(value: boolean) {
      if (this._writableState) this._writableState.writable = Boolean(value);
    }

    get writableAborted(): boolean {
      const state = this._writableState;
      return Boolean(state) && !state.isDone() && state.lifecycle.isBroken;
    }

    get writableNeedDrain(): boolean {
      const state = this._writableState;
      return Boolean(state) && state.needDrain && !state.ending && !state.lifecycle.destroyed;
    }

    get writableBuffer(): Write[] {
      return this._writableState?.getBuffer();
    }

    get writableCorked(): number {
      return this._writableState?.corked ?? 0;
    }

    get writableEnded(): boolean {
      return this._writableState?.ending ?? false;
    }

    get writableFinished(): boolean {
      return this._writableState?.finished ?? false;
    }

    get writableHighWaterMark(): number {
      return this._writableState?.highWaterMark;
    }

    get writableLength(): number {
      return this._writableState?.length;
    }

    get writableObjectMode(): boolean {
      return this._writableState?.objectMode ?? false;
    }
  },
  initializeWritable,
);

export type Writer = InstanceType<typeof Writable>;

hideAccessors(Writable.prototype);
borrowMembers(Writable.prototype, Closing.prototype);
Object.assign(Writable.prototype, { _writev: null });
Object.assign(Writable, { WritableState, fromWeb: absent("Writable.fromWeb"), toWeb: absent("Writable.toWeb") });

// A duplex stream inherits from `Readable` alone.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(this: Callback, value: Partial<Writer> | undefined): boolean {
    const isDuplex = (this as object) === Writable && value?._writableState instanceof WritableState;
    return isDuplex || Object.prototype.isPrototypeOf.call(this.prototype, value!);
  },
});
