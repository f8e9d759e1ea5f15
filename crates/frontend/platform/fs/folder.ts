// An open folder.

import { checkFunction, checkInteger } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { join } from "../path/posix.ts";
import { nameIn, nameLike, type Options, optionsOf, type Path, pathOf } from "./arguments.ts";
import { Dirent, type Entry, entriesOf, FOLDER } from "./entries.ts";
import { promiseOf, type Work, withCallback } from "./operation.ts";

/** The folders below the first are listed only when the walk comes to them. */
function* walk(root: string, entries: Entry[], given: Path, { encoding, recursive }: Options): Generator<Dirent> {
  const folders = [root];
  for (const [index, folder] of folders.entries()) {
    const parentPath = nameLike(folder, given);
    for (const { name, type } of index === 0 ? entries : entriesOf($Files.opendir(folder))) {
      if (recursive && type === FOLDER) folders.push(join(folder, name));
      yield new Dirent(nameIn(name, encoding), type, parentPath);
    }
  }
}

export class Dir {
  readonly #path: string | Uint8Array;
  /** It is gone once the folder is closed. */
  #entries: Iterator<Dirent> | undefined;
  /** How many asynchronous calls have not been answered yet. */
  #unanswered = 0;

  constructor(entries: Iterator<Dirent>, path: string | Uint8Array) {
    if (!entries) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "handle" argument must be specified');
    this.#entries = entries;
    this.#path = path;
  }

  get path(): string | Uint8Array {
    if (!(#path in this)) throw coded(TypeError, "ERR_INVALID_THIS", 'Value of "this" must be of type Dir');
    return this.#path;
  }

  #checkOpen(): Iterator<Dirent> {
    if (!this.#entries) throw coded(Error, "ERR_DIR_CLOSED", "Directory handle was closed");
    return this.#entries;
  }

  #checkIdle(): void {
    this.#checkOpen();
    if (this.#unanswered === 0) return;
    const message = "Cannot do synchronous work on directory handle with concurrent asynchronous operations";
    throw coded(Error, "ERR_DIR_CONCURRENT_OPERATION", message);
  }

  #next(): Dirent | null {
    return this.#checkOpen().next().value ?? null;
  }

  #shut(): void {
    this.#checkOpen();
    this.#entries = undefined;
  }

  #answerLater<T>(work: Work<T>, callback: unknown): Promise<T> | undefined {
    if (callback !== undefined) checkFunction(callback, "callback");
    this.#unanswered++;
    $Platform.later(() => this.#unanswered--);
    if (callback === undefined) return promiseOf(() => work);
    withCallback(() => work)(callback);
    return undefined;
  }

  read(callback?: Callback): Promise<Dirent | null> | undefined {
    if (callback !== undefined) this.#checkOpen();
    return this.#answerLater(() => this.#next(), callback);
  }

  readSync(): Dirent | null {
    this.#checkIdle();
    return this.#next();
  }

  close(callback?: Callback): Promise<void> | undefined {
    return this.#answerLater(() => this.#shut(), callback);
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
  return () => new Dir(walk(folder, entriesOf($Files.opendir(folder)), path, options), nameLike(folder, path));
}
