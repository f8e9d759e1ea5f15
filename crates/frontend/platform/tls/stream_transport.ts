// Any duplex stream of bytes as a transport, for TLS to run over.

import { coded } from "../internal/errors.ts";
import type { Address, Chunk, Receiver, TextEncoding, Transport } from "../net/transport.ts";
import type { StreamLike } from "../stream/base.ts";

/** The stream's errors and its closing are for the socket that wraps it to watch. */
export class StreamTransport implements Transport {
  bytesRead = 0;
  bytesWritten = 0;
  readonly #stream: StreamLike;
  #receiver: Receiver | undefined = undefined;

  constructor(stream: StreamLike) {
    this.#stream = stream;
  }

  get backlog(): number {
    return this.#stream.writableLength;
  }

  open(receiver: Receiver): void {
    this.#receiver = receiver;
    // The socket above decides what the end of reading means for writing.
    this.#stream.allowHalfOpen = true;
    this.#stream.pause();
    this.#stream.on("data", (chunk: unknown) => this.#take(chunk));
    this.#stream.on("end", () => this.#receiver?.ended());
  }

  #take(chunk: unknown): void {
    if (chunk instanceof Uint8Array) {
      this.bytesRead += chunk.length;
      this.#receiver?.received(chunk);
    } else {
      this.#receiver?.failed(coded(Error, "ERR_STREAM_WRAP", "Stream has StringDecoder set or is in objectMode"));
    }
  }

  startReading(): void {
    this.#stream.resume();
  }

  stopReading(): void {
    this.#stream.pause();
  }

  write(chunk: Chunk, encoding: TextEncoding): boolean {
    return this.writeMany([chunk, encoding]);
  }

  writeMany(chunks: Chunk[]): boolean {
    const report = (error?: Error | null): void => (error ? this.#receiver?.failed(error) : this.#receiver?.written());
    for (let at = 0; at < chunks.length; at += 2) {
      this.bytesWritten += chunks[at].length;
      this.#stream.write(chunks[at], chunks[at + 1], at + 2 === chunks.length ? report : undefined);
    }
    return false;
  }

  shutDown(done: (error?: Error) => void): void {
    this.#stream.end(() => done());
  }

  close(): void {
    this.#receiver = undefined;
  }

  // A stream that is a socket has these too.

  localAddress(): Address | undefined {
    const { localAddress: address, localFamily: family, localPort: port } = this.#stream;
    return address && { address, family, port };
  }

  remoteAddress(): Address | undefined {
    const { remoteAddress: address, remoteFamily: family, remotePort: port } = this.#stream;
    return address && { address, family, port };
  }

  setReferenced(isReferenced: boolean): void {
    this.#stream[isReferenced ? "ref" : "unref"]?.();
  }

  setNoDelay(isOn: boolean): void {
    this.#stream.setNoDelay?.(isOn);
  }

  setKeepAlive(isOn: boolean, delay: number): void {
    this.#stream.setKeepAlive?.(isOn, 1000 * delay);
  }
}
