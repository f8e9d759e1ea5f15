// An open folder.

import { type Path, pathOf } from "./arguments.ts";
import type { Dirent } from "./entries.ts";
import { withCallback, withPromise } from "./later.ts";
import { readdirSync } from "./tree.ts";

export class Dir {
  readonly #entries: IteratorObject<Dirent, undefined>;
  readonly path: string;

  constructor(path: Path, options?: { recursive?: boolean }) {
    this.path = pathOf(path);
    this.#entries = (readdirSync(path, { ...options, withFileTypes: true }) as Dirent[]).values();
  }

  readSync(): Dirent | null {
    return this.#entries.next().value ?? null;
  }

  closeSync(): void {
    this.#entries.toArray();
  }

  read(callback?: Callback): unknown {
    return callback ? withCallback(() => this.readSync())(callback) : withPromise(() => this.readSync())();
  }

  close(callback?: Callback): unknown {
    return callback ? withCallback(() => this.closeSync())(callback) : withPromise(() => this.closeSync())();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    yield* this.#entries;
  }
}

export const opendirSync = (path: Path, options?: { recursive?: boolean }): Dir => new Dir(path, options);
export const opendir = withCallback(opendirSync);
