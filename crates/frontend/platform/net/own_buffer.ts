// The option `onread`, by which a socket gives its bytes to a function in the program's own buffer, and emits no `data`.

import type { SocketStream } from "./socket.ts";

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(count: number, buffer: Uint8Array): unknown;
}

export class OwnBuffer {
  readonly #socket: SocketStream;
  readonly #option: OnRead;
  /** The buffer for the next bytes. As on Node, it is asked for before they come. */
  #target: Uint8Array;
  /** What has been received and has not fitted into the buffer yet. */
  #waiting: Uint8Array = new Uint8Array(0);

  constructor(socket: SocketStream, option: OnRead) {
    this.#socket = socket;
    this.#option = option;
    this.#target = this.#nextTarget();
  }

  #nextTarget(): Uint8Array {
    const { buffer } = this.#option;
    return typeof buffer === "function" ? buffer() : buffer;
  }

  /** As on Node, an option that is malformed does not count. */
  static of(socket: SocketStream, option: OnRead | undefined): OwnBuffer | undefined {
    const hasBuffer = option?.buffer instanceof Uint8Array || typeof option?.buffer === "function";
    return hasBuffer && typeof option.callback === "function" ? new OwnBuffer(socket, option) : undefined;
  }

  /** Each of these two says whether the program wants more. */
  take(bytes: Uint8Array): boolean {
    this.#waiting = bytes;
    return this.handOver();
  }

  handOver(): boolean {
    while (this.#waiting.length > 0 && !this.#socket.destroyed) {
      const count = Math.min(this.#target.length, this.#waiting.length);
      this.#target.set(this.#waiting.subarray(0, count));
      this.#waiting = this.#waiting.subarray(count);
      const answer = this.#option.callback.call(this.#socket, count, this.#target);
      this.#target = this.#nextTarget();
      if (count === 0 || answer === false || this.#socket.isPaused()) return false;
    }
    return true;
  }
}
