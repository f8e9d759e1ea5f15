// Standard output and standard error, as streams.

import "../util/quiet_writing.ts";
import { Buffer } from "../buffer/buffer.ts";
import { initializeEmitter } from "../events/emitter.ts";
import { checkInt32 } from "../internal/checks.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "../readline/cursor.ts";
import type { Done } from "../stream/base.ts";
import { initializeWritable, Writable } from "../stream/writable.ts";
import { colorDepth, isatty, type Variables } from "./terminal.ts";

function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) at += $Files.write(descriptor, bytes.subarray(at), -1);
}

/** Each write is complete when it returns, whether the descriptor is a file, a pipe or a terminal. */
class StandardOutput extends Writable {
  declare fd: number;

  override _write(chunk: string | Uint8Array, encoding: string, done: Done): void {
    try {
      if (this.fd > 2) writeAll(this.fd, Buffer.from(chunk, encoding));
      else
        $Platform.print(
          this.fd,
          typeof chunk === "string" && encoding !== "utf8" ? Buffer.from(chunk, encoding) : chunk,
        );
    } catch (error) {
      return done(error);
    }
    done();
  }

  /** The descriptor is never closed, so the stream can be written to again after an error or its end. */
  override _destroy(error: unknown, done: Done): void {
    done(error);
    this._undestroy();
  }

  destroySoon(): void {
    this.end();
  }

  // Nothing is ever pending, so the stream has no hold on the event loop to change.

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}

/** The output of a terminal. */
export class WriteStream extends StandardOutput {
  declare columns: number;
  declare rows: number;

  constructor(fd: number) {
    super({ decodeStrings: false });
    const [columns, rows] = $System.terminalSize(checkInt32(fd, "fd", 0)) ?? [];
    Object.assign(this, { fd, columns, rows, isTTY: true });
  }

  /** Takes note of the terminal's size, which may have changed. */
  _refreshSize(): void {
    const [columns, rows] = this.getWindowSize() ?? [this.columns, this.rows];
    if (columns === this.columns && rows === this.rows) return;
    Object.assign(this, { columns, rows });
    this.emit("resize");
  }

  getColorDepth(env?: Variables): number {
    return colorDepth(env);
  }

  hasColors(count: number | Variables = 16, env?: Variables): boolean {
    return typeof count === "number" ? count <= 2 ** colorDepth(env) : 16 <= 2 ** colorDepth(count);
  }

  getWindowSize(): number[] | undefined {
    return $System.terminalSize(this.fd);
  }

  cursorTo(column: number, row?: number, callback?: Callback): boolean {
    return cursorTo(this, column, row, callback);
  }

  moveCursor(right: number, down: number, callback?: Callback): boolean {
    return moveCursor(this, right, down, callback);
  }

  clearLine(side: number, callback?: Callback): boolean {
    return clearLine(this, side, callback);
  }

  clearScreenDown(callback?: Callback): boolean {
    return clearScreenDown(this, callback);
  }
}

/** Makes a stream of one of the runtime's outputs. It stays the same object, in case a shared library holds it already. */
export function becomeStream(output: object, descriptor: number): void {
  const stream: StandardOutput = Object.setPrototypeOf(
    output,
    (isatty(descriptor) ? WriteStream : StandardOutput).prototype,
  );
  Reflect.deleteProperty(stream, "write");
  initializeEmitter(stream);
  initializeWritable(stream, { decodeStrings: false });
  Object.assign(stream, { _isStdio: true });
}
