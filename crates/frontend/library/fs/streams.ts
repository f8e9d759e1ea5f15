// Files as streams.

import { Bytes } from "../buffer/buffer.ts";
import { type AnyStream, type Done, guarded } from "../stream/base.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { closeSync, openSync, writeAll } from "./contents.ts";

interface FileStream extends AnyStream {
  fd: number | null;
  path?: string;
}

/** Gives a stream its file, which it opens and closes. */
function attach(stream: FileStream, path: Path, options: Options, flags: string): void {
  const { fd, autoClose = true } = options;
  stream.fd = fd?.fd ?? fd ?? null;
  if (stream.fd === null) stream.path = pathOf(path);
  stream._construct = (done) => {
    if (stream.fd !== null) return done();
    try {
      stream.fd = openSync(stream.path!, options.flags ?? flags, options.mode);
    } catch (error) {
      return $Library.later(() => done(error));
    }
    $Library.later(() => {
      done();
      stream.emit("open", stream.fd);
      stream.emit("ready");
    });
  };
  stream._destroy = (error, done) => {
    if (stream.fd !== null) $Library.whenReadable(stream.fd, undefined);
    if (stream.fd !== null && autoClose)
      guarded(
        (other) => (error ??= other),
        () => (fd?.close ? fd.close() : closeSync(stream.fd!)),
      );
    if (autoClose) stream.fd = null;
    $Library.later(() => done(error));
  };
}

/** `_construct` must exist before the stream does, and is replaced before it runs. */
const settingsOf = (options: Options): Options => ({ ...options, construct() {} });

export class ReadStream extends Readable {
  declare fd: number | null;
  bytesRead = 0;
  readonly #start: number | undefined;
  readonly #length: number;

  constructor(path: Path, given?: unknown) {
    const options = optionsOf(given);
    super(settingsOf(options));
    this.#start = options.start;
    this.#length = (options.end ?? Infinity) + 1 - (options.start ?? 0);
    attach(this, path, options, "r");
  }

  override _read(size: number): void {
    $Library.whenReadable(this.fd!, () => {
      let chunk = new Bytes(Math.min(size, this.#length - this.bytesRead));
      try {
        const position = this.#start === undefined ? -1 : this.#start + this.bytesRead;
        chunk = chunk.subarray(0, $Files.read(this.fd!, chunk, position));
      } catch (error) {
        return void this.destroy(error);
      }
      this.bytesRead += chunk.length;
      this.push(chunk.length > 0 ? chunk : null);
    });
  }

  get pending(): boolean {
    return this.fd === null;
  }

  close(callback?: Callback): void {
    if (callback) this.once("close", callback);
    this.destroy();
  }
}

export class WriteStream extends Writable {
  declare fd: number | null;
  bytesWritten = 0;
  readonly #start: number | undefined;

  constructor(path: Path, given?: unknown) {
    const options = optionsOf(given);
    super({ ...settingsOf(options), defaultEncoding: options.encoding });
    this.#start = options.start;
    attach(this, path, options, "w");
  }

  override _writev(writes: { chunk: Uint8Array }[], done: Done): void {
    let failure: unknown;
    try {
      for (const { chunk } of writes) {
        writeAll(this.fd!, chunk, this.#start === undefined ? -1 : this.#start + this.bytesWritten);
        this.bytesWritten += chunk.length;
      }
    } catch (error) {
      failure = error;
    }
    $Library.later(() => done(failure));
  }

  get pending(): boolean {
    return this.fd === null;
  }

  close(callback?: Callback): void {
    if (callback) this.once("close", callback);
    this.end();
  }
}

export const createReadStream = (path: Path, options?: unknown): ReadStream => new ReadStream(path, options);
export const createWriteStream = (path: Path, options?: unknown): WriteStream => new WriteStream(path, options);
