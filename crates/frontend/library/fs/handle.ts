// An open file, whose methods give promises.

import { Buffer } from "../buffer/buffer.ts";
import { Interface } from "../readline/interface.ts";
import { coded } from "../internal/errors.ts";
import type { Options, Path } from "./arguments.ts";
import { closeSync, fsyncSync, ftruncateSync, openSync, readFileSync, readSync, writeSync } from "./contents.ts";
import { withPromise } from "./later.ts";
import { fchmodSync, fchownSync, fstatSync, futimesSync } from "./metadata.ts";
import { writeFile } from "./promises.ts";
import { createReadStream, createWriteStream } from "./streams.ts";

class FileHandle {
  #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  get fd(): number {
    return this.#descriptor;
  }

  #run<Values extends unknown[], T>(work: (descriptor: number, ...values: Values) => T, ...values: Values): Promise<T> {
    return this.fd < 0 ? Promise.reject(coded(Error, "EBADF", "file closed")) : withPromise(work)(this.fd, ...values);
  }

  async read(...values: any[]): Promise<object> {
    const buffer = ArrayBuffer.isView(values[0]) ? values.shift() : (values[0]?.buffer ?? Buffer.alloc(16384));
    return { __proto__: null, bytesRead: await this.#run(readSync, buffer, ...values), buffer };
  }

  async write(buffer: string | ArrayBufferView, ...extent: unknown[]): Promise<object> {
    return { __proto__: null, bytesWritten: await this.#run(writeSync, buffer, ...extent), buffer };
  }

  readFile(options?: unknown) {
    return this.#run(readFileSync, options);
  }
  writeFile(data: unknown, options?: unknown) {
    return writeFile(this, data, options);
  }
  appendFile(data: unknown, options?: unknown) {
    return writeFile(this, data, options);
  }
  stat(options?: Options) {
    return this.#run(fstatSync, options);
  }
  truncate(length?: number) {
    return this.#run(ftruncateSync, length);
  }
  sync() {
    return this.#run(fsyncSync);
  }
  datasync() {
    return this.#run(fsyncSync);
  }
  chmod(mode: unknown) {
    return this.#run(fchmodSync, mode);
  }
  chown(user: number, group: number) {
    return this.#run(fchownSync, user, group);
  }
  utimes(accessed: unknown, modified: unknown) {
    return this.#run(futimesSync, accessed, modified);
  }
  createReadStream(options?: Options) {
    return createReadStream("", { ...options, fd: this });
  }
  createWriteStream(options?: Options) {
    return createWriteStream("", { ...options, fd: this });
  }
  readLines(options?: Options) {
    return new Interface({ input: this.createReadStream(options) });
  }

  close(): Promise<void> {
    const closed = this.fd < 0 ? Promise.resolve() : this.#run(closeSync);
    this.#descriptor = -1;
    return closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

export const open = withPromise(
  (path: Path, flags?: string, mode?: unknown) => new FileHandle(openSync(path, flags, mode)),
);
