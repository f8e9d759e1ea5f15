// `fs.Utf8Stream`, a writer for logs that gathers small writes into large ones.

import { EventEmitter } from "../events/emitter.ts";
import { checkBoolean, checkFunction, checkObject, checkOneOf, checkString, checkUint32 } from "../internal/checks.ts";
import { coded, wrongType } from "../internal/errors.ts";
import { dirname } from "../path/posix.ts";
import type { Options } from "./arguments.ts";
import { failedWith } from "./failures.ts";
import { fs } from "./module.ts";
import { checkView } from "./transfers.ts";
import { Backlog, type Chunk } from "./utf8_backlog.ts";

const USUAL_BATCH = 16 * 1024;
const HIGH_WATER_MARK = USUAL_BATCH + 3;
const RETRY_DELAY = 100;

const CALLS = ["write", "writeSync", "fsync", "fsyncSync", "close", "open", "openSync", "mkdir", "mkdirSync"];

function settingsOf(given: unknown) {
  const options: Options = checkObject(given, "options");
  const count = (name: string, usual = 0): number => checkUint32(options[name] || usual, `options.${name}`);
  const flag = (name: string): boolean => checkBoolean(options[name] || false, `options.${name}`);
  const calls: Record<string, Callback> = { ...fs, ...checkObject(options.fs ?? {}, "options.fs") };
  for (const name of CALLS) checkFunction(calls[name], `options.fs.${name}`);
  const { append = true, contentMode = "utf8", mode } = options;
  const settings = {
    calls,
    mode,
    minLength: count("minLength"),
    maxLength: count("maxLength"),
    maxWrite: count("maxWrite", USUAL_BATCH),
    periodicFlush: count("periodicFlush"),
    sync: flag("sync"),
    fsync: flag("fsync"),
    mkdir: flag("mkdir"),
    append: checkBoolean(append || false, "options.append"),
    contentMode: checkOneOf(contentMode, "options.contentMode", ["buffer", "utf8"]),
    retryEAGAIN: checkFunction(options.retryEAGAIN || (() => true), "options.retryEAGAIN"),
  };
  if (settings.minLength >= settings.maxWrite) {
    const message = `The argument 'minLength' should be smaller than maxWrite (${settings.maxWrite})`;
    throw coded(RangeError, "ERR_INVALID_ARG_VALUE", `${message}. Received ${settings.minLength}`);
  }
  return settings;
}

const invalidState = (reason: string): Error => coded(Error, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

export class Utf8Stream extends EventEmitter {
  readonly #settings: ReturnType<typeof settingsOf>;
  readonly #backlog = new Backlog();
  readonly #timer: Timer | undefined;
  #descriptor = -1;
  #file: string | null = null;
  /** Whether the file is being opened or written. What must wait for that to end is in `#waiting`. */
  #isBusy = false;
  readonly #waiting: (() => void)[] = [];
  /** The callbacks of `flush`. While there are any, even less than `minLength` is written. */
  #flushes: Callback[] = [];
  #isEnding = false;
  #isDestroyed = false;
  #isDrainDue = false;

  static {
    const names = [
      "mode",
      "minLength",
      "maxLength",
      "sync",
      "fsync",
      "append",
      "periodicFlush",
      "contentMode",
      "mkdir",
    ];
    for (const name of names as (keyof ReturnType<typeof settingsOf>)[]) {
      Object.defineProperty(Utf8Stream.prototype, name, {
        get(this: Utf8Stream) {
          return this.#settings[name];
        },
        configurable: true,
      });
    }
  }

  constructor(options: Options = {}) {
    super();
    this.#settings = settingsOf(options);
    const target = options.fd ?? options.dest;
    if (typeof target === "string") {
      this.#open(target);
    } else if (typeof target === "number") {
      this.#descriptor = target;
      process.nextTick(() => this.emit("ready"));
    } else {
      throw wrongType("fd", "one of type number or string", target);
    }
    const { periodicFlush } = this.#settings;
    if (periodicFlush > 0) this.#timer = setInterval(() => this.flush(), periodicFlush).unref();
  }

  get file(): string | null {
    return this.#file;
  }

  get fd(): number {
    return this.#descriptor;
  }

  get writing(): boolean {
    return this.#isBusy;
  }

  #checkAlive(): void {
    if (this.#isDestroyed) throw invalidState("Utf8Stream is destroyed");
  }

  /** Calls the function of that name, or its synchronous form. */
  #call(name: string, values: unknown[], done: (error: unknown, result?: any) => void): void {
    const { calls, sync } = this.#settings;
    if (!sync) return void calls[name](...values, done);
    let result: unknown;
    try {
      result = calls[`${name}Sync`](...values);
    } catch (error) {
      return done(error);
    }
    done(null, result);
  }

  /** In the synchronous mode, the program has had no time yet to listen. */
  #announce(name: string, ...values: unknown[]): void {
    if (this.#settings.sync) process.nextTick(() => this.emit(name, ...values));
    else this.emit(name, ...values);
  }

  /** If it fails, the file that was open stays so. */
  #open(file: string): void {
    const { calls, append, mode, mkdir, sync } = this.#settings;
    const opened = (error: unknown, descriptor = -1): void => {
      const replaced = this.#descriptor;
      if (error && sync) {
        this.#isBusy = false;
        if (replaced >= 0) this.#announce("error", error);
        throw error;
      }
      if (error) {
        this.#announce("error", error);
      } else {
        this.#descriptor = descriptor;
        this.#file = file;
        this.#announce("ready");
        if (replaced >= 0) calls.close(replaced, (failure: unknown) => failure && this.emit("error", failure));
      }
      this.#becomeIdle();
    };
    const open = (error?: unknown): void =>
      error ? opened(error) : this.#call("open", [file, append ? "a" : "w", mode], opened);
    this.#isBusy = true;
    if (mkdir) this.#call("mkdir", [dirname(file), { recursive: true }], open);
    else open();
  }

  #whenIdle(action: () => void): void {
    if (this.#isBusy) this.#waiting.push(action);
    else action();
  }

  #becomeIdle(): void {
    this.#isBusy = false;
    while (!this.#isBusy && this.#waiting.length > 0) this.#waiting.shift()!();
    this.#proceed();
  }

  get #hasWork(): boolean {
    const isUrgent = this.#isEnding || this.#flushes.length > 0;
    return this.#backlog.length > 0 && (isUrgent || this.#backlog.length >= this.#settings.minLength);
  }

  /** Does what is due: writing, and once all is written, answering `flush` and `end`. */
  #proceed(): void {
    while (!this.#isBusy && !this.#isDestroyed && this.#descriptor >= 0) {
      if (!this.#hasWork) return this.#settle();
      if (!this.#writeBatch()) return;
    }
  }

  #argumentsFor(chunk: Chunk): unknown[] {
    return typeof chunk === "string" ? [this.#descriptor, chunk, "utf8"] : [this.#descriptor, chunk];
  }

  #mayRetry(error: unknown): boolean {
    const { length } = this.#backlog.next();
    const isPassing = failedWith(error, "EAGAIN", "EBUSY");
    return isPassing && Boolean(this.#settings.retryEAGAIN(error, length, this.#backlog.length - length));
  }

  /** Gives whether the write is over and the next can start. Otherwise it goes on by itself, unless it has failed. */
  #writeBatch(): boolean {
    const { calls, sync, fsync } = this.#settings;
    let isOver = false;
    this.#isBusy = true;
    this.#call("write", this.#argumentsFor(this.#backlog.next()), (error, count) => {
      if (error) {
        isOver = this.#recover(error);
        return;
      }
      this.emit("write", count);
      this.#backlog.advance(count);
      this.#isDrainDue = true;
      if (fsync) calls.fsyncSync(this.#descriptor);
      isOver = sync;
      if (sync) this.#isBusy = false;
      else this.#becomeIdle();
    });
    return isOver;
  }

  /** Gives whether to try again at once. The data stays in the backlog in any case, for a later write to take along. */
  #recover(error: unknown): boolean {
    const mayRetry = this.#mayRetry(error);
    if (mayRetry && !this.#settings.sync) {
      setTimeout(() => this.#becomeIdle(), RETRY_DELAY);
      return false;
    }
    this.#isBusy = false;
    if (mayRetry) {
      $Files.sleep(RETRY_DELAY);
      return true;
    }
    const flushes = this.#flushes.splice(0);
    for (const callback of flushes) callback(error);
    if (flushes.length === 0 || this.listenerCount("error") > 0) this.emit("error", error);
    for (const action of this.#waiting.splice(0)) this.#whenIdle(action);
    return false;
  }

  #settle(): void {
    const flushes = this.#flushes.splice(0);
    const answer = (error: unknown): void => {
      for (const callback of flushes) callback(error);
    };
    if (flushes.length > 0 && this.#settings.fsync) process.nextTick(answer, null);
    else if (flushes.length > 0) this.#synchronize(answer);
    if (this.#isEnding) return this.destroy();
    if (!this.#isDrainDue && flushes.length === 0) return;
    this.#isDrainDue = true;
    const drain = (): void => {
      if (!this.#isDrainDue || this.#isDestroyed) return;
      this.#isDrainDue = false;
      this.emit("drain");
    };
    if (this.#settings.sync || flushes.length > 0) process.nextTick(drain);
    else drain();
  }

  /** Pipes and terminals have nothing to synchronize, and say so by an error. */
  #synchronize(done: (error: unknown) => void): void {
    this.#settings.calls.fsync(this.#descriptor, (error: unknown) =>
      done(error && failedWith(error, "EINVAL", "EBADF") ? null : error),
    );
  }

  write(data: Chunk): boolean {
    const { contentMode, minLength, maxLength, maxWrite } = this.#settings;
    this.#checkAlive();
    const chunk = contentMode === "utf8" ? checkString(data, "data") : checkView(data, "data");
    if (maxLength > 0 && this.#backlog.length + chunk.length > maxLength) {
      this.emit("drop", data);
    } else {
      this.#backlog.add(chunk, maxWrite);
      if (this.#hasWork) this.#proceed();
    }
    return this.#backlog.length < Math.max(minLength, HIGH_WATER_MARK);
  }

  flush(callback: Callback = () => {}): void {
    checkFunction(callback, "cb");
    if (this.#isDestroyed) return void callback(invalidState("Utf8Stream is destroyed"));
    if (this.#settings.minLength === 0) return void callback();
    this.#flushes.push(callback);
    this.#proceed();
  }

  flushSync(): void {
    const { calls } = this.#settings;
    this.#checkAlive();
    if (this.#descriptor < 0) throw invalidState("Invalid file descriptor");
    while (this.#backlog.length > 0) {
      try {
        this.#backlog.advance(calls.writeSync(...this.#argumentsFor(this.#backlog.next())) as number);
      } catch (error) {
        if (!this.#mayRetry(error)) throw error;
        $Files.sleep(RETRY_DELAY);
      }
    }
    try {
      calls.fsyncSync(this.#descriptor);
    } catch (error) {
      if (!failedWith(error, "EINVAL")) throw error;
    }
  }

  reopen(file?: string): void {
    this.#checkAlive();
    if (this.#isEnding) return;
    if (this.#file === null && this.#descriptor >= 0) {
      const reason = "Unable to reopen a file descriptor, you must pass a file to SonicBoom";
      throw coded(Error, "ERR_OPERATION_FAILED", `Operation failed: ${reason}`);
    }
    if (file && this.#file !== null) this.#file = file;
    this.#whenIdle(() => {
      const target = file || this.#file;
      if (target !== null && !this.#isDestroyed) this.#open(target);
    });
  }

  end(): void {
    this.#checkAlive();
    this.#isEnding = true;
    this.#proceed();
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    clearTimeout(this.#timer);
    const closed = (error?: unknown): void => {
      if (error) return void this.emit("error", error);
      if (this.#isEnding && this.#backlog.length === 0) this.emit("finish");
      this.emit("close");
    };
    const isStandard = (): boolean => this.#descriptor === 1 || this.#descriptor === 2;
    const close = (): unknown => (isStandard() ? closed() : this.#settings.calls.close(this.#descriptor, closed));
    this.#whenIdle(() => (this.#descriptor < 0 ? process.nextTick(closed) : this.#synchronize(close)));
  }

  [Symbol.dispose](): void {
    this.destroy();
  }
}
