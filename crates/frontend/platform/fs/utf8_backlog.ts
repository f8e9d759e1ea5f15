// What a `Utf8Stream` has been given and has not written yet.

import { Buffer } from "../buffer/buffer.ts";
import { bytesOf } from "../buffer/encodings.ts";

export type Chunk = string | Uint8Array;

/** Lengths are those of the chunks, so they count units of text or bytes. */
export class Backlog {
  /** Each batch is written by one call. Those before `#first` are done. */
  #batches: { chunks: Chunk[]; length: number }[] = [];
  #first = 0;
  /** The batch that is being written, to which nothing more can be added. */
  #current: Chunk | undefined;
  #length = 0;

  get length(): number {
    return this.#length;
  }

  add(chunk: Chunk, batchLimit: number): void {
    const last = this.#first < this.#batches.length ? this.#batches.at(-1) : undefined;
    if (last && last.length + chunk.length <= batchLimit) {
      last.chunks.push(chunk);
      last.length += chunk.length;
    } else {
      this.#batches.push({ chunks: [chunk], length: chunk.length });
    }
    this.#length += chunk.length;
  }

  /** What to write next. It stays the same until `advance` is told that some of it has been written. */
  next(): Chunk {
    if (this.#current === undefined) {
      const { chunks } = this.#batches[this.#first++];
      this.#current = typeof chunks[0] === "string" ? chunks.join("") : Buffer.concat(chunks as Uint8Array[]);
      if (2 * this.#first >= this.#batches.length) {
        this.#batches = this.#batches.slice(this.#first);
        this.#first = 0;
      }
    }
    return this.#current;
  }

  /** A write may end inside a character, so what is left of a text is kept as bytes. */
  advance(byteCount: number): void {
    const written = this.next();
    const size = Buffer.byteLength(written);
    this.#current = byteCount < size ? bytesOf(written, "utf8", "data").subarray(byteCount) : undefined;
    this.#length += (this.#current?.length ?? 0) - written.length;
  }
}
