// `fs.watch` and its form with promises.

import { addAbortListener } from "../events/abort.ts";
import { EventEmitter } from "../events/emitter.ts";
import { checkBoolean, checkFunction, checkInteger, checkObject, checkOneOf } from "../internal/checks.ts";
import { abortError, coded, wrongType, wrongValue } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import { emitWarning } from "../internal/warnings.ts";
import { compilePatterns, fits } from "../glob/pattern.ts";
import { basename, join, resolve } from "../path/posix.ts";
import { nameIn, type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { entriesOf, FOLDER } from "./entries.ts";
import { failedWith, ifPossible } from "./failures.ts";
import { IN_ATTRIB, IN_CREATE, IN_ISDIR, IN_MODIFY, IN_MOVED_TO, Subscription } from "./notifier.ts";
import { checkNotAborted, now, system } from "./work.ts";

type Test = (name: string) => unknown;

/** A pattern that has no slash is tried on the last part of a name. */
function testOf(given: unknown, role: string): Test {
  if (typeof given === "function") return given as Test;
  if (given instanceof RegExp) return (name) => name.search(given) >= 0;
  if (typeof given !== "string") throw wrongType(role, "of type string or function or an instance of RegExp", given);
  if (given === "") throw wrongValue(role, given, "must be a non-empty string");
  const patterns = compilePatterns(given);
  return (name) => patterns.some((pattern) => fits(given.includes("/") ? name : basename(name), pattern));
}

function ignoredBy(given: unknown): Test[] {
  if (Array.isArray(given)) return given.map((each, at) => testOf(each, `options.ignore[${at}]`));
  return given === undefined || given === null ? [] : [testOf(given, "options.ignore")];
}

class FSWatcher extends EventEmitter {
  readonly #root: string;
  readonly #encoding: string | null | undefined;
  readonly #isRecursive: boolean;
  readonly #ignored: Test[];
  #isPersistent: boolean;
  /** By path from the root, whose own is empty. There are none once it is closed. */
  readonly #subscriptions = new Map<string, Subscription>();

  constructor(path: string, { encoding, persistent, recursive, ignore, throwIfNoEntry }: Options) {
    super();
    this.#root = resolve(path);
    this.#encoding = encoding;
    this.#isRecursive = checkBoolean(recursive ?? false, "options.recursive");
    this.#isPersistent = Boolean(persistent ?? true);
    this.#ignored = ignoredBy(ignore);
    try {
      this.#subscribe("", path);
      if (this.#isRecursive) this.#descend("", false);
    } catch (error) {
      this.#cancelUnder("");
      if (throwIfNoEntry !== false || !failedWith(error, "ENOENT")) throw error;
    }
  }

  #subscribe(folder: string, path: string): void {
    const listener = (mask: number, name: string): void => this.#hear(folder, mask, name);
    this.#subscriptions.set(folder, new Subscription(path, listener, this.#isPersistent));
  }

  /** A new folder may have been filled before it could be watched, so then what is in it is reported as new too. */
  #descend(folder: string, isNew: boolean): void {
    for (const { name, type } of entriesOf(now(ifPossible(system($Files.scandir, join(this.#root, folder)))) ?? [])) {
      if (isNew) this.#report("rename", join(folder, name));
      if (type === FOLDER) this.#enter(join(folder, name), isNew);
    }
  }

  #enter(folder: string, isNew: boolean): void {
    if (this.#subscriptions.size === 0 || this.#subscriptions.has(folder) || this.#isIgnored(folder)) return;
    try {
      this.#subscribe(folder, join(this.#root, folder));
    } catch (error) {
      if (failedWith(error, "ENOENT", "EACCES")) return;
      throw error;
    }
    this.#descend(folder, isNew);
  }

  #cancelUnder(folder: string): void {
    for (const [path, subscription] of this.#subscriptions) {
      if (folder !== "" && path !== folder && !path.startsWith(`${folder}/`)) continue;
      subscription.cancel();
      this.#subscriptions.delete(path);
    }
  }

  #hear(folder: string, mask: number, name: string): void {
    // What happens to a folder below the root is also told to its parent.
    if (name === "" && folder !== "") return;
    const path = name === "" ? basename(this.#root) : join(folder, name);
    this.#report(mask & ~(IN_ATTRIB | IN_MODIFY) ? "rename" : "change", path);
    if (!this.#isRecursive || name === "" || !(mask & IN_ISDIR) || mask & IN_ATTRIB) return;
    if (!(mask & (IN_CREATE | IN_MOVED_TO))) return this.#cancelUnder(path);
    try {
      this.#enter(path, true);
    } catch (error) {
      this.emit("error", error);
    }
  }

  #isIgnored(path: string): boolean {
    return this.#ignored.some((test) => test(nameIn(path) as string));
  }

  #report(type: string, path: string): void {
    if (this.#subscriptions.size > 0 && !this.#isIgnored(path)) this.emit("change", type, nameIn(path, this.#encoding));
  }

  close(): void {
    if (this.#subscriptions.size === 0) return;
    this.#cancelUnder("");
    process.nextTick(() => this.emit("close"));
  }

  #setPersistent(isPersistent: boolean): this {
    this.#isPersistent = isPersistent;
    for (const subscription of this.#subscriptions.values()) subscription.setPersistent(isPersistent);
    return this;
  }

  ref(): this {
    return this.#setPersistent(true);
  }

  unref(): this {
    return this.#setPersistent(false);
  }
}

export function watch(path: Path, given?: unknown, listener?: Callback): FSWatcher {
  const options = optionsOf(given);
  const onChange = typeof given === "function" ? given : listener;
  if (onChange) checkFunction(onChange, "listener");
  const watcher = new FSWatcher(pathOf(path, "filename"), options);
  if (onChange) watcher.on("change", onChange as Callback);
  const close = (): void => watcher.close();
  if (options.signal?.aborted) process.nextTick(close);
  else if (options.signal) watcher.once("close", addAbortListener(options.signal, close)[Symbol.dispose]);
  return watcher;
}

export async function* changesOf(path: Path, given: unknown = {}): AsyncGenerator<object> {
  const file = pathOf(path);
  const { signal, persistent = true, maxQueue = 2048, overflow = "ignore" } = checkObject(given, "options");
  checkBoolean(persistent, "options.persistent");
  checkInteger(maxQueue, "options.maxQueue", Number.MIN_SAFE_INTEGER);
  checkOneOf(overflow, "options.overflow", ["ignore", "error"]);
  checkNotAborted(optionsOf(given).signal);
  const changes = new Queue<object>();
  let failure: unknown;
  let wake = (): void => {};
  const fail = (error: unknown): void => {
    failure ??= error;
    wake();
  };
  const watcher = watch(file, given, (eventType, filename) => {
    if (changes.size < maxQueue) changes.push({ __proto__: null, eventType, filename });
    else if (overflow === "ignore") emitWarning("fs.watch maxQueue exceeded");
    else fail(coded(Error, "ERR_FS_WATCH_QUEUE_OVERFLOW", `fs.watch() queued more than ${maxQueue} events`));
    wake();
  });
  watcher.on("error", fail).on("close", () => fail(abortError(signal)));
  try {
    while (failure === undefined) {
      if (changes.size > 0) yield changes.shift();
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    throw failure;
  } finally {
    watcher.close();
  }
}
