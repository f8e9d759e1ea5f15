// Stands for the socket of an upgraded connection while the request that asked for the upgrade is still sending its body.

import type { Done, StreamLike } from "../stream/base.ts";
import { Duplex } from "../stream/duplex.ts";
import type { Incoming } from "./incoming.ts";

export class Tunnel extends Duplex {
  readonly #socket: StreamLike;
  readonly #request: Incoming;

  constructor(socket: StreamLike, request: Incoming) {
    super({ allowHalfOpen: socket.allowHalfOpen });
    this.#socket = socket;
    this.#request = request;
    socket.on("error", (error: unknown) => this.destroy(error));
    socket.on("close", () => this._readableState.ended || this.destroy());
  }

  /** The body is over, and all that follows is in the new protocol. */
  open(first: Uint8Array): void {
    const socket = this.#socket;
    if (first.length > 0) this.push(first);
    socket.on("data", (bytes: Uint8Array) => this.push(bytes) || socket.pause());
    socket.on("end", () => this.push(null));
    socket.resume();
  }

  override _read(): void {
    if (this.#request.complete) this.#socket.resume();
    else if (this.#request.readableFlowing === null) this.#request.resume();
  }

  override _write(bytes: Uint8Array, _encoding: string, done: Done): void {
    this.#socket.write(bytes, done);
  }

  override _final(done: Done): void {
    this.#socket.end(done);
  }

  override _destroy(error: unknown, done: Done): void {
    this.#socket.destroy();
    done(error);
  }
}
