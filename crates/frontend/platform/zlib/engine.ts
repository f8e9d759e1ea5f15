// One of the runtime's codecs, and the work of passing one chunk through it.

import { coded } from "../internal/errors.ts";

/** What differs between the formats. */
export interface Format {
  part: CodecPart;
  /** The kind of flush that `flush()` stands for, the one that ends a stream, and the highest of all. */
  fullFlush: number;
  finish: number;
  lastFlush: number;
  /** Whether compressing so many bytes takes longer than handing them to another thread. */
  isSlow(length: number): boolean;
  error(fault: CodecFault): Error;
}

export const NO_FLUSH = 0;

/** How much input a codec is given at once. It bounds both the time of one step and what is copied for the pool. */
const SLICE = 1 << 16;

export function codecError(message: string, errno: number, code: string): Error {
  return Object.assign(new Error(message), { errno, code });
}

function started(start: () => object | undefined): object {
  const codec = start();
  if (!codec) throw coded(Error, "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
  return codec;
}

export class Engine {
  readonly format: Format;
  readonly compresses: boolean;
  readonly #start: () => object | undefined;
  codec: object;
  /** Whether the last bytes that it has read or written have ended a whole stream. */
  hasEnded = false;

  constructor(format: Format, compresses: boolean, start: () => object | undefined) {
    this.format = format;
    this.compresses = compresses;
    this.#start = start;
    this.codec = started(start);
  }

  /** Node's own step, which packages call to stop early. It gives how much is left of the input, and of the room. */
  writeSync(
    flush: number,
    input: Uint8Array,
    from: number,
    length: number,
    output: Uint8Array,
    to: number,
    room: number,
  ): number[] {
    const pass = new Pass(this, input.subarray(from, from + length), flush);
    let written = 0;
    while (!pass.isDone && written < room) written += pass.step(output.subarray(to + written, to + room));
    if (pass.error) throw pass.error;
    return [length - pass.read, room - written];
  }

  reset(): void {
    this.format.part.close(this.codec);
    this.codec = started(this.#start);
    this.hasEnded = false;
  }

  close(): void {
    this.format.part.close(this.codec);
  }
}

/** A chunk on its way through an engine. Each step fills some output. */
export class Pass {
  readonly #engine: Engine;
  readonly #input: Uint8Array;
  readonly #flush: number;
  /** How much of the input the codec has taken. */
  read = 0;
  isDone = false;
  error: Error | undefined = undefined;

  constructor(engine: Engine, input: Uint8Array, flush: number) {
    this.#engine = engine;
    this.#input = input;
    this.#flush = flush;
  }

  /** Whether the compressed stream has ended before the chunk did. */
  get hasLeftover(): boolean {
    return this.read < this.#input.length;
  }

  get isSlow(): boolean {
    return this.#engine.compresses && this.#engine.format.isSlow(this.#input.length - this.read);
  }

  /** Gives how many bytes it has written. */
  step(output: Uint8Array): number {
    const { format, codec } = this.#engine;
    return this.#note(format.part.run(codec, this.#slice(), output, this.#flushOfSlice()), output.length);
  }

  stepInPool(output: Uint8Array, done: (written: number) => void): void {
    const { format, codec } = this.#engine;
    format.part.runInPool(codec, this.#slice(), output, this.#flushOfSlice(), (error, progress) => {
      if (error) throw error;
      done(this.#note(progress, output.length));
    });
  }

  #slice(): Uint8Array {
    return this.#input.subarray(this.read, this.read + SLICE);
  }

  #flushOfSlice(): number {
    return this.read + SLICE >= this.#input.length ? this.#flush : NO_FLUSH;
  }

  #note([read, written, hasEnded, fault]: CodecProgress, room: number): number {
    const { format, compresses } = this.#engine;
    const wasLast = this.read + SLICE >= this.#input.length;
    this.read += read;
    // The end of a slice may be that of a gzip member too, and then only the next slice shows whether another follows.
    const isOver = hasEnded && (wasLast || read < SLICE);
    this.isDone = fault !== undefined || isOver || (written < room && !this.hasLeftover);
    if (hasEnded || read + written > 0) this.#engine.hasEnded = hasEnded;
    if (fault) this.error = format.error(fault);
    else if (this.isDone && !this.#engine.hasEnded && !compresses && this.#flush === format.finish) {
      this.error = codecError("unexpected end of file", -5, "Z_BUF_ERROR");
    }
    return written;
  }
}
