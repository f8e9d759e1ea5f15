// The standard streams.

import { Bytes } from "../buffer/buffer.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "../readline/cursor.ts";
import { Readable } from "../stream/readable.ts";
import { initializeWritable, Writable, type Writer } from "../stream/writable.ts";
import { initializeEmitter } from "../events/emitter.ts";

export const isatty = (descriptor: number): boolean =>
  Number.isInteger(descriptor) && $System.terminalSize(descriptor) !== undefined;

export class ReadStream extends Readable {
  isRaw = false;

  constructor(readonly fd: number) {
    super();
    if (isatty(fd)) Object.assign(this, { isTTY: true });
    // A paused stream must not keep the program alive.
    for (const name of ["pause", "close"]) this.on(name, () => process.nextTick(() => this.#rest()));
  }

  #rest(): void {
    if (this._readableState.flowing) return;
    $Library.whenReadable(this.fd, undefined);
    this._readableState.reading = false;
  }

  override _read(size: number): void {
    if (this.isPaused() && this.listenerCount("readable") === 0) return void (this._readableState.reading = false);
    $Library.whenReadable(this.fd, () => {
      let chunk = new Bytes(size);
      try {
        chunk = chunk.subarray(0, $Files.read(this.fd, chunk, -1));
      } catch (error) {
        return void this.destroy(error);
      }
      this.push(chunk.length > 0 ? chunk : null);
    });
  }

  get setRawMode(): ((isRaw: boolean) => this) | undefined {
    const set = (isRaw: boolean): this => {
      this.isRaw = Boolean(isRaw);
      $System.setRawMode(this.fd, this.isRaw);
      return this;
    };
    return isatty(this.fd) ? set : undefined;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this.pause();
  }
}

/** The bits of colour that the environment allows. */
function colorDepth(env: Record<string, string | undefined> = process.env): number {
  if (env.FORCE_COLOR !== undefined) return { "": 4, 1: 4, true: 4, 2: 8, 3: 24 }[env.FORCE_COLOR] ?? 1;
  if (env.NO_COLOR || env.NODE_DISABLE_COLORS || env.TERM === "dumb") return 1;
  if (/^(truecolor|24bit)$/.test(env.COLORTERM ?? "")) return 24;
  return /256/.test(env.TERM ?? "") ? 8 : env.TERM || env.COLORTERM ? 4 : 1;
}

/** The output of a terminal. */
export class WriteStream extends Writable {
  declare fd: number;

  getColorDepth(env?: Record<string, string>): number {
    return colorDepth(env);
  }

  hasColors(count: number | Record<string, string> = 16, env?: Record<string, string>): boolean {
    return typeof count === "number" ? count <= 2 ** colorDepth(env) : 16 <= 2 ** colorDepth(count);
  }

  getWindowSize(): number[] | undefined {
    return $System.terminalSize(this.fd);
  }

  cursorTo(column: number, row?: number, callback?: Callback) {
    return cursorTo(this, column, row, callback);
  }
  moveCursor(right: number, down: number, callback?: Callback) {
    return moveCursor(this, right, down, callback);
  }
  clearLine(side: number, callback?: Callback) {
    return clearLine(this, side, callback);
  }
  clearScreenDown(callback?: Callback) {
    return clearScreenDown(this, callback);
  }
}

/** Makes a stream of one of the runtime's outputs, which keeps its own `write`. */
export function becomeStream(output: object, descriptor: number): void {
  const stream: Writer = Object.setPrototypeOf(output, (isatty(descriptor) ? WriteStream : Writable).prototype);
  initializeEmitter(stream);
  initializeWritable(stream, {});
  Object.assign(stream, { _isStdio: true });
}
