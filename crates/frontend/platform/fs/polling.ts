// `fs.watchFile`, which looks at a file's status again and again.

import { EventEmitter } from "../events/emitter.ts";
import { checkFunction, checkUint32 } from "../internal/checks.ts";
import { resolve } from "../path/posix.ts";
import { type Options, type Path, pathOf } from "./arguments.ts";
import { ifPossible } from "./failures.ts";
import { blankStats, bigStatsOf, statsOf } from "./stats.ts";
import { later, now, type Work } from "./work.ts";

const USUAL_INTERVAL = 5007;

/** Reading a file changes its time of access, which does not count. */
const COMPARED = ["ctimeMs", "mtimeMs", "birthtimeMs", "size", "mode", "uid", "gid", "ino", "dev"];

const areAlike = (one: object, other: object): boolean =>
  COMPARED.every((name) => Reflect.get(one, name) === Reflect.get(other, name));

/** By absolute path. All the listeners of a file share its watcher. */
const watchers = new Map<string, StatWatcher>();

class StatWatcher extends EventEmitter {
  readonly #path: string;
  readonly #interval: number;
  readonly #isBig: boolean;
  #isPersistent: boolean;
  /** The status that the file had when it was last there, and whether it has been found missing since. */
  #known: object;
  #isMissing = false;
  /** It is gone once the watcher has been stopped. */
  #timer: Timer | undefined;

  constructor(path: string, { interval = USUAL_INTERVAL, persistent = true, bigint }: Options) {
    super();
    this.#path = path;
    this.#interval = checkUint32(interval, "interval");
    this.#isBig = Boolean(bigint);
    this.#isPersistent = Boolean(persistent);
    const found = now(this.#look());
    this.#known = found ?? blankStats(this.#isBig);
    // A file that is missing from the start is reported so at once.
    this.#lookIn(found ? this.#interval : 0);
  }

  #look(): Work<object | undefined> {
    return ifPossible<object>(this.#isBig ? bigStatsOf(this.#path, true) : statsOf(this.#path, true));
  }

  #lookIn(time: number): void {
    const fail = (error: unknown): unknown => this.emit("error", error);
    this.#timer = $setTimeout(() => later(this.#look(), (found) => this.#compare(found), fail), time);
    if (!this.#isPersistent) this.#timer.unref();
  }

  #compare(found: object | undefined): void {
    if (!this.#timer) return;
    const earlier = this.#known;
    const hasChanged = found ? this.#isMissing || !areAlike(found, earlier) : !this.#isMissing;
    this.#known = found ?? earlier;
    this.#isMissing = !found;
    this.#lookIn(this.#interval);
    if (hasChanged) this.emit("change", found ?? blankStats(this.#isBig), earlier);
  }

  stop(): void {
    if (!this.#timer) return;
    $clearTimeout(this.#timer);
    this.#timer = undefined;
    watchers.delete(this.#path);
    process.nextTick(() => this.emit("stop"));
  }

  ref(): this {
    this.#isPersistent = true;
    this.#timer?.ref();
    return this;
  }

  unref(): this {
    this.#isPersistent = false;
    this.#timer?.unref();
    return this;
  }
}

export function watchFile(path: Path, options: Options | Callback | null, listener?: Callback): StatWatcher {
  const file = resolve(pathOf(path));
  const hasOptions = typeof options === "object" && options !== null;
  const onChange = checkFunction(hasOptions ? listener : options, "listener");
  const watcher = watchers.get(file) ?? new StatWatcher(file, hasOptions ? options : {});
  watchers.set(file, watcher);
  return watcher.on("change", onChange);
}

export function unwatchFile(path: Path, listener?: Callback): void {
  const watcher = watchers.get(resolve(pathOf(path)));
  if (typeof listener === "function") watcher?.removeListener("change", listener);
  else watcher?.removeAllListeners("change");
  if (watcher?.listenerCount("change") === 0) watcher.stop();
}
