// The option `onread`, by which a socket gives its bytes to a function in the program's own buffer, and emits no `data`.

import type { SocketStream } from "./socket.ts";

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(count: number, buffer: Uint8Array): unknown;
}

export class OwnBuffer {
  readonly #socket: SocketStream;
  readonly #option: OnRead;
  /** What has been received and has not fitted into the buffer yet. */
  #waiting: Uint8Array = new Uint8Array(0);

  constructor(socket: SocketStream, option: OnRead) {
    this.#socket = socket;
    this.#option = option;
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
    const { buffer, callback } = this.#option;
    while (this.#waiting.length > 0 && !this.#socket.destroyed) {
      const target = typeof buffer === "function" ? buffer() : buffer;
      const count = Math.min(target.length, this.#waiting.length);
      target.set(this.#waiting.subarray(0, count));
      this.#waiting = this.#waiting.subarray(count);
      if (count === 0 || callback.call(this.#socket, count, target) === false || this.#socket.isPaused()) return false;
    }
    return true;
  }
}
