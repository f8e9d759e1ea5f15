// Standard input.

import { Bytes } from "../buffer/buffer.ts";
import { Readable } from "../stream/readable.ts";
import { isatty } from "./terminal.ts";

export class ReadStream extends Readable {
  isRaw = false;
  /** How much the stream has asked for and not yet been given. */
  #wanted = 0;
  #keepsAlive = true;

  constructor(readonly fd: number) {
    super();
    if (isatty(fd)) Object.assign(this, { isTTY: true });
    // A paused stream must not keep the program alive, nor take input that is meant for a child.
    for (const name of ["pause", "resume", "newListener", "close"])
      this.on(name, () => process.nextTick(() => this.#watch()));
  }

  override _read(size: number): void {
    this.#wanted = size;
    this.#watch();
  }

  #watch(): void {
    const isResting = this.destroyed || (this.isPaused() && this.listenerCount("readable") === 0);
    $Platform.whenReadable(this.fd, this.#wanted === 0 || isResting ? undefined : () => this.#take(), this.#keepsAlive);
  }

  #take(): void {
    const room = new Bytes(this.#wanted);
    this.#wanted = 0;
    let count: number;
    try {
      count = $Files.read(this.fd, room, -1);
    } catch (error) {
      return void this.destroy(error);
    }
    this.push(count > 0 ? room.subarray(0, count) : null);
  }

  get setRawMode(): ((isRaw: boolean) => this) | undefined {
    const set = (isRaw: boolean): this => {
      this.isRaw = Boolean(isRaw);
      $System.setRawMode(this.fd, this.isRaw);
      return this;
    };
    return isatty(this.fd) ? set : undefined;
  }

  ref(): this {
    this.#keepsAlive = true;
    this.#watch();
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    this.#watch();
    return this;
  }
}
