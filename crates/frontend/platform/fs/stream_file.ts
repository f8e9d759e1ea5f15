// The file under a stream: how it is opened, reached and closed.

import { checkFunction, checkInteger } from "../internal/checks.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { isUrl, pathOfUrl } from "../url/paths.ts";
import { descriptorOf, type Options, optionsOf, pathOf } from "./arguments.ts";
import type { FileHandle } from "./handle.ts";
import { fs } from "./module.ts";

export type Done = (error?: unknown) => void;

/** The method by which a stream keeps a `FileHandle` open. */
export const HOLD: unique symbol = Symbol("hold");

export const FILE: unique symbol = Symbol("file");

/** What both kinds of stream have. Programs read and assign its fields, so they are the truth. */
export interface FileStream {
  [FILE]: StreamFile;
  fd: number | null;
  path: unknown;
  flags: unknown;
  mode: unknown;
  start: number | undefined;
  pos: number | undefined;
  autoClose: boolean;
  destroyed: boolean;
  /** Old subclasses, and graceful-fs, open the file in a method of this name. */
  open?(): void;
  emit(name: string, ...values: unknown[]): boolean;
  destroy(error?: unknown): unknown;
  close(callback?: Callback): void;
  [other: string]: any;
}

/** Functions like those of `fs`, which work on a handle and call its methods. */
function callsOfHandle(handle: FileHandle): Record<string, Callback> {
  const release = handle[HOLD]();
  const answer = (promise: Promise<any>, callback: Callback, ...fields: string[]): void => {
    const succeed = (result: any): void => process.nextTick(callback, null, ...fields.map((field) => result[field]));
    promise.then(succeed, (error) => process.nextTick(callback, error));
  };
  return {
    read: (_, buffer, offset, length, position, callback) =>
      answer(handle.read(buffer, offset, length, position), callback, "bytesRead", "buffer"),
    write: (_, buffer, offset, length, position, callback) =>
      answer(handle.write(buffer, offset, length, position), callback, "bytesWritten", "buffer"),
    writev: (_, buffers, position, callback) =>
      answer(handle.writev(buffers, position), callback, "bytesWritten", "buffers"),
    fsync: (_, callback) => answer(handle.sync(), callback),
    close(_, callback) {
      release();
      answer(handle.close(), callback);
    },
  };
}

export class StreamFile {
  readonly #stream: FileStream;
  /** `fs`, or what stands for it. Its functions are looked up at each call. */
  readonly calls: Record<string, Callback>;
  #isBusy = false;
  /** A signal that is aborted already closes the stream before it has opened anything. */
  #isClosed = false;
  #whenIdle: Done | undefined;

  /** Gives the stream its path or its descriptor. */
  constructor(stream: FileStream, path: unknown, options: Options, usualFlags: string) {
    const { fd, start } = options;
    this.#stream = stream;
    this.calls = options.fs || fs;
    if (start !== undefined) checkInteger(start, "start");
    if (fd === undefined || fd === null) {
      this.require("open");
      pathOf(path);
      stream.fd = null;
      stream.path = isUrl(path) ? pathOfUrl(path) : path;
      stream.flags = options.flags === undefined ? usualFlags : options.flags;
      stream.mode = options.mode === undefined ? 0o666 : options.mode;
    } else if (typeof fd === "number") {
      stream.fd = descriptorOf(fd);
    } else {
      if (!fd[HOLD]) throw wrongType("options.fd", "of type number or an instance of FileHandle", fd);
      if (options.fs)
        throw coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", "The FileHandle with fs method is not implemented");
      stream.fd = descriptorOf(fd.fd);
      this.calls = callsOfHandle(fd);
      fd.on("close", () => stream.close());
    }
    if (options.autoDestroy) this.require("close");
  }

  require(name: string): void {
    checkFunction(this.calls[name], `options.fs.${name}`);
  }

  open(done: Done): void {
    const stream = this.#stream;
    if (typeof stream.fd === "number" || this.#isClosed) return done();
    if (typeof stream.open === "function") return this.#openByMethod(done);
    this.calls.open(stream.path, stream.flags, stream.mode, (error: unknown, descriptor: number) => {
      if (error) return done(error);
      stream.fd = descriptor;
      done();
      stream.emit("open", descriptor);
      stream.emit("ready");
    });
  }

  /** Such a method tells its outcome only by an event. An error is kept back, as the stream reports it in turn. */
  #openByMethod(done: Done): void {
    const stream = this.#stream;
    const { emit } = stream;
    stream.emit = (name, ...values) => {
      if (name === "open" || name === "error") {
        stream.emit = emit;
        done(name === "error" ? values[0] : undefined);
      }
      return name === "error" || emit.call(stream, name, ...values);
    };
    stream.open!();
  }

  /** A read or write is starting, and the descriptor must stay open until it ends. */
  begin(): void {
    this.#isBusy = true;
  }

  end(error: unknown): void {
    const waiting = this.#whenIdle;
    this.#isBusy = false;
    this.#whenIdle = undefined;
    waiting?.(error);
  }

  close(error: unknown, flush: boolean, done: Done): void {
    const stream = this.#stream;
    this.#isClosed = true;
    if (this.#isBusy) {
      this.#whenIdle = (failure) => this.close(error || failure, flush, done);
    } else if (stream.fd === null) {
      done(error);
    } else if (flush) {
      this.calls.fsync(stream.fd, (failure: unknown) => this.close(error || failure, false, done));
    } else {
      this.calls.close(stream.fd, (failure: unknown) => done(failure || error));
      stream.fd = null;
    }
  }
}

/** A copy of the options, with those that they inherit, for `Readable` or `Writable`. */
export function streamOptionsOf(given: unknown): Options {
  const options = optionsOf(given);
  const copy: Options = {};
  for (const name in options) copy[name] = options[name];
  copy.autoDestroy = copy.autoClose === undefined ? true : copy.autoClose;
  return copy;
}

/**
 * Makes a function a subclass of a stream. It is not a `class`, since programs call it without `new`, and on instances
 * of their own. `state` names the property where the parent keeps its state.
 */
export function deriveStream(
  Class: Callback,
  Parent: { prototype: object },
  state: string,
  methods: ThisType<FileStream> & object,
): void {
  const stateOf = (stream: FileStream): { autoDestroy: boolean } => {
    if (!stream[state]) throw coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${Class.name}`);
    return stream[state];
  };
  Object.setPrototypeOf(Class, Parent);
  Object.setPrototypeOf(Class.prototype, Parent.prototype);
  Object.defineProperties(Class.prototype, {
    ...Object.getOwnPropertyDescriptors(methods),
    autoClose: {
      get(this: FileStream) {
        return stateOf(this).autoDestroy;
      },
      set(this: FileStream, closes: boolean) {
        stateOf(this).autoDestroy = closes;
      },
    },
    pending: {
      get(this: FileStream) {
        return this.fd === null;
      },
      configurable: true,
    },
  });
}
