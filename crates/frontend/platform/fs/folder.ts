// An open folder.

import { checkFunction, checkInteger } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { Queue } from "../internal/queue.ts";
import { join } from "../path/posix.ts";
import { nameIn, nameLike, type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { Dirent, type Entry, entriesOf, FOLDER } from "./entries.ts";
import { giving, instant, later, now, system, type Work } from "./work.ts";

/** The folders below the first are listed only when the walk comes to them. */
class Walk {
  readonly #given: Path;
  readonly #options: Options;
  readonly #folders = new Queue<string>();
  /** The folder that it is in, and those of its entries that remain, with the next at the end. */
  #folder = "";
  #entries: Entry[] = [];

  constructor(given: Path, options: Options) {
    this.#given = given;
    this.#options = options;
  }

  *enter(folder: string): Work {
    this.#entries = entriesOf(yield* system($Files.opendir, folder)).reverse();
    this.#folder = folder;
  }

  *next(): Work<Dirent | null> {
    while (this.#entries.length === 0 && this.#folders.size > 0) yield* this.enter(this.#folders.shift());
    const entry = this.#entries.pop();
    if (!entry) return null;
    if (this.#options.recursive && entry.type === FOLDER) this.#folders.push(join(this.#folder, entry.name));
    return new Dirent(nameIn(entry.name, this.#options.encoding), entry.type, nameLike(this.#folder, this.#given));
  }
}

export class Dir {
  readonly #path: string | Uint8Array;
  /** It is gone once the folder is closed. */
  #entries: Walk | undefined;
  /** What starts each asynchronous call that has not been answered. They take turns, and the first is under way. */
  readonly #unanswered = new Queue<() => void>();

  constructor(entries: Walk, path: string | Uint8Array) {
    if (!entries) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "handle" argument must be specified');
    this.#entries = entries;
    this.#path = path;
  }

  get path(): string | Uint8Array {
    if (!(#path in this)) throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type Dir');
    return this.#path;
  }

  #checkOpen(): Walk {
    if (!this.#entries) throw coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  #checkIdle(): void {
    this.#checkOpen();
    if (this.#unanswered.size === 0) return;
    const message = "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    throw coded(Error, "ERR_DIR_CONCURRENT_OPERATION", message);
  }

  *#next(): Work<Dirent | null> {
    return yield* this.#checkOpen().next();
  }

  #shut(): void {
    this.#checkOpen();
    this.#entries = undefined;
  }

  #inTurn<T>(work: Work<T>, succeed: (result: T) => void, fail: (error: unknown) => void): void {
    const thenNext = (answer: (outcome: any) => void) => (outcome: unknown) => {
      this.#unanswered.shift();
      if (this.#unanswered.size > 0) this.#unanswered.first();
      answer(outcome);
    };
    this.#unanswered.push(() => later(work, thenNext(succeed), thenNext(fail)));
    if (this.#unanswered.size === 1) this.#unanswered.first();
  }

  #answerLater<T>(work: Work<T>, callback: unknown): Promise<T> | undefined {
    if (callback === undefined) return new Promise((resolve, reject) => this.#inTurn(work, resolve, reject));
    const answer = checkFunction(callback, "callback");
    this.#inTurn(work, (result) => (result === undefined ? answer(null) : answer(null, result)), answer);
    return undefined;
  }

  read(callback?: Callback): Promise<Dirent | null> | undefined {
    if (callback !== undefined) this.#checkOpen();
    return this.#answerLater(this.#next(), callback);
  }

  readSync(): Dirent | null {
    this.#checkIdle();
    return now(this.#next());
  }

  close(callback?: Callback): Promise<void> | undefined {
    return this.#answerLater(
      instant(() => this.#shut()),
      callback,
    );
  }

  closeSync(): void {
    this.#checkIdle();
    this.#shut();
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.dispose](): void {
    if (this.#entries) this.closeSync();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (this.#entries) await this.close();
  }
}
hide(Dir.prototype, Symbol.asyncIterator, Dir.prototype.entries);

export function opendir(path: Path, given?: unknown): Work<Dir> {
  const folder = pathOf(path);
  const options = optionsOf(given);
  // It says how many entries to fetch at once, which changes no result.
  if (options.bufferSize !== undefined) checkInteger(options.bufferSize, "options.bufferSize", 1, 2 ** 32 - 1);
  const walk = new Walk(path, options);
  return giving(walk.enter(folder), () => new Dir(walk, nameLike(folder, path)));
}
