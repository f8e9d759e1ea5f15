// An open file, whose methods give promises.

import { EventEmitter } from "../events/emitter.ts";
import { checkObject } from "../internal/checks.ts";
import { coded } from "../internal/errors.ts";
import { createInterface } from "../node/readline.ts";
import type { Options } from "./arguments.ts";
import { readFile, writeAnything } from "./contents.ts";
import { close, fdatasync, fsync, ftruncate } from "./descriptors.ts";
import { fchmod, fchown, fstat, futimes } from "./metadata.ts";
import { promiseOf } from "./operation.ts";
import { ReadStream } from "./read_stream.ts";
import { HOLD } from "./stream_file.ts";
import { read, readv, write, writev } from "./transfers.ts";
import { webStreamOf } from "./web.ts";
import type { Work } from "./work.ts";
import { WriteStream } from "./write_stream.ts";

export class FileHandle extends EventEmitter {
  #descriptor: number;
  /** How many calls and streams are using the descriptor. It is closed only when none is, lest its number be reused. */
  #users = 0;
  #closing: PromiseWithResolvers<void> | undefined;
  #hasWebStream = false;

  constructor(descriptor: number) {
    super();
    this.#descriptor = descriptor;
  }

  get fd(): number {
    return this.#descriptor;
  }

  /** As on Node, it is bound to the handle. */
  close = (): Promise<void> => {
    if (this.#descriptor < 0) return Promise.resolve();
    if (this.#closing) return this.#closing.promise;
    const { promise } = (this.#closing = Promise.withResolvers());
    this.#closeIfUnused();
    this.emit("close");
    return promise;
  };

  #closeIfUnused(): void {
    if (!this.#closing || this.#users > 0) return;
    const descriptor = this.#descriptor;
    this.#descriptor = -1;
    this.#closing.resolve(promiseOf(() => close(descriptor)));
  }

  /** Keeps the file open until the function that it gives is called. */
  [HOLD](): () => void {
    this.#users++;
    return () => {
      this.#users--;
      this.#closeIfUnused();
    };
  }

  async #run<T>(syscall: string, operation: (descriptor: number) => Work<T>): Promise<T> {
    if (this.#descriptor < 0) throw Object.assign(new Error("file closed"), { code: "EBADF", syscall });
    const release = this[HOLD]();
    try {
      return await promiseOf(() => operation(this.#descriptor));
    } finally {
      release();
    }
  }

  read(buffer?: any, offset?: any, length?: unknown, position?: unknown) {
    return this.#run("read", (fd) => {
      const isView = ArrayBuffer.isView(buffer);
      const extent = typeof offset === "object" && offset !== null ? offset : { offset, length, position };
      const options = isView ? { ...extent, buffer } : checkObject(buffer ?? {}, "options");
      // Here a length of `null` means all, where to `fs.read` it means none.
      return read(fd, { ...options, length: options.length ?? undefined });
    });
  }
  readv(buffers: unknown, position?: unknown) {
    return this.#run("readv", (fd) => readv(fd, buffers, position));
  }
  write(buffer: unknown, ...extent: unknown[]) {
    return this.#run("write", (fd) => write(fd, buffer, ...extent));
  }
  writev(buffers: unknown, position?: unknown) {
    return this.#run("writev", (fd) => writev(fd, buffers, position));
  }
  readFile(options?: unknown) {
    return this.#run("readFile", (fd) => readFile(fd, options));
  }
  writeFile(data: unknown, options?: unknown) {
    return this.#run("writeFile", (fd) => writeAnything(fd, data, options, "w"));
  }
  appendFile(data: unknown, options?: unknown) {
    return this.#run("writeFile", (fd) => writeAnything(fd, data, options, "a"));
  }
  stat(options?: Options) {
    return this.#run("fstat", (fd) => fstat(fd, options));
  }
  truncate(length?: number) {
    return this.#run("ftruncate", (fd) => ftruncate(fd, length));
  }
  sync() {
    return this.#run("fsync", fsync);
  }
  datasync() {
    return this.#run("fdatasync", fdatasync);
  }
  chmod(mode: unknown) {
    return this.#run("fchmod", (fd) => fchmod(fd, mode));
  }
  chown(uid: number, gid: number) {
    return this.#run("fchown", (fd) => fchown(fd, uid, gid));
  }
  utimes(atime: unknown, mtime: unknown) {
    return this.#run("futimes", (fd) => futimes(fd, atime, mtime));
  }

  createReadStream(options?: Options) {
    return Reflect.construct(ReadStream, [undefined, { ...options, fd: this }]);
  }
  createWriteStream(options?: Options) {
    return Reflect.construct(WriteStream, [undefined, { ...options, fd: this }]);
  }
  readLines(options?: Options) {
    const settings = { input: this.createReadStream(options), crlfDelay: Infinity };
    return createInterface(settings);
  }
  readableWebStream(options: unknown = {}): object {
    const state = this.#descriptor < 0 ? "closed" : this.#closing ? "closing" : this.#hasWebStream && "locked";
    if (state) throw coded(Error, "ERR_INVALID_STATE", `Invalid state: The FileHandle is ${state}`);
    this.#hasWebStream = true;
    return webStreamOf(this, options);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.close();
  }
}
