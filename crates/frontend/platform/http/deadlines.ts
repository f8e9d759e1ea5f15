// The limits on how long a server's connection may take to send a request, and may stay idle after a response.

import type { StreamLike } from "../stream/base.ts";
import type { HttpServer } from "./server.ts";

export class Deadlines {
  readonly #server: HttpServer;
  readonly #socket: StreamLike;
  /** When the request began that is still coming in, or 0. The first is due from the moment of connecting. */
  #requestStart: number = $performance.now();
  #isIdling: boolean = false;

  constructor(server: HttpServer, socket: StreamLike) {
    this.#server = server;
    this.#socket = socket;
  }

  /** A packet has left a request incomplete. One that comes whole, as most do, is never timed. */
  requestGoesOn(): void {
    this.#requestStart ||= $performance.now();
  }

  requestEnded(): void {
    this.#requestStart = 0;
  }

  /** Says so only once for a request. */
  isRequestLate(hasHead: boolean): boolean {
    if (this.#requestStart === 0) return false;
    const spent = $performance.now() - this.#requestStart;
    const exceeds = (limit: number): boolean => limit > 0 && spent > limit;
    const isLate = exceeds(this.#server.requestTimeout) || (!hasHead && exceeds(this.#server.headersTimeout));
    if (isLate) this.#requestStart = 0;
    return isLate;
  }

  startIdling(): void {
    const { keepAliveTimeout, keepAliveTimeoutBuffer } = this.#server;
    if (!(keepAliveTimeout > 0) || typeof this.#socket.setTimeout !== "function") return;
    this.#isIdling = true;
    // The connection outlasts what it has announced, so that a client which goes by that does not find it just closed.
    this.#socket.setTimeout(keepAliveTimeout + (keepAliveTimeoutBuffer >= 0 ? keepAliveTimeoutBuffer : 1000));
  }

  stopIdling(): void {
    if (this.#isIdling) this.#socket.setTimeout(this.#server.timeout || 0);
    this.#isIdling = false;
  }
}
