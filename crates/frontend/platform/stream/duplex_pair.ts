// Two duplex streams, each of which gives out what is written to the other.

import type { Done, StreamOptions } from "./base.ts";
import { Duplex } from "./core/duplex.ts";

class DuplexSide extends Duplex {
  #other!: DuplexSide;
  /** The callback of the other side's write, which completes when this side wants more. */
  #onRead: Done | undefined;

  static pair(options?: StreamOptions): [DuplexSide, DuplexSide] {
    const left = new DuplexSide(options);
    const right = new DuplexSide(options);
    left.#other = right;
    right.#other = left;
    return [left, right];
  }

  override _read(): void {
    const done = this.#onRead;
    this.#onRead = undefined;
    done?.();
  }

  override _write(chunk: any, _encoding: string, done: Done): void {
    // Nothing would come of pushing an empty chunk, and so no further read.
    if (!this.writableObjectMode && chunk.length === 0) return process.nextTick(done);
    this.#other.push(chunk);
    this.#other.#onRead = done;
  }

  override _final(done: Done): void {
    this.#other.on("end", done);
    this.#other.push(null);
  }

  /** The other side sees an end, or is closed if this one has failed. The error is not its own to emit. */
  override _destroy(error: unknown, done: Done): void {
    const other = this.#other;
    if (!other.destroyed) process.nextTick(() => other.destroyed || (error ? other.destroy() : other.push(null)));
    done(error);
  }
}

export const duplexPair = (options?: StreamOptions): [DuplexSide, DuplexSide] => DuplexSide.pair(options);
