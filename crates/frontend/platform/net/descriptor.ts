// The transport of a pipe or a Unix socket: one of the system's descriptors, which the event loop watches.

import { Bytes } from "../buffer/buffer.ts";
import { socketError } from "./errors.ts";
import type { Address, Chunk, Receiver, TextEncoding, Transport } from "./transport.ts";

export const READABLE = 1;
export const WRITABLE = 4;

const NO_ENCODING = "latin1";

/** The bytes of a list of chunks and encodings that remain once some have been sent, as such a list. */
function remainderOf(chunks: Chunk[], sent: number): Chunk[] {
  const remainder: Chunk[] = [];
  for (let at = 0, skipped = sent; at < chunks.length; at += 2) {
    const chunk = chunks[at];
    const bytes = typeof chunk === "string" ? new Uint8Array($Bytes.encode(chunk, chunks[at + 1] as Encoding)) : chunk;
    if (skipped < bytes.length) remainder.push(skipped > 0 ? bytes.subarray(skipped) : bytes, NO_ENCODING);
    skipped = Math.max(skipped - bytes.length, 0);
  }
  return remainder;
}

export class DescriptorTransport implements Transport {
  /** It is -1 once the descriptor is closed. */
  fd: number;
  bytesRead = 0;
  bytesWritten = 0;
  backlog = 0;
  #receiver!: Receiver;
  /** What the system has had no room for. */
  #unsent: Chunk[] | undefined;
  #isReading = false;
  #hasEnded = false;
  #isReferenced = true;
  /** Its events run in the async frame that it was made in, whichever code starts or stops it. */
  readonly #frame = $Platform.frame();

  constructor(descriptor: number) {
    this.fd = descriptor;
  }

  open(receiver: Receiver): void {
    this.#receiver = receiver;
  }

  #watch(): void {
    if (this.fd < 0) return;
    const isWriting = this.#unsent !== undefined;
    const outer = $Platform.enterFrame(this.#frame);
    // As on Node, a write that is under way keeps the program running even if the socket is not to.
    const events = (this.#isReading ? READABLE : 0) | (isWriting ? WRITABLE : 0);
    $Descriptors.watch(this.fd, events, this.#serve, this.#isReferenced || isWriting);
    $Platform.enterFrame(outer);
  }

  readonly #serve = (events: number): void => {
    if (events & READABLE) this.#read();
    if (events & WRITABLE && this.#unsent !== undefined) this.#writeUnsent(this.#unsent);
  };

  startReading(): void {
    if (this.#isReading || this.#hasEnded) return;
    this.#isReading = true;
    this.#watch();
  }

  stopReading(): void {
    if (!this.#isReading) return;
    this.#isReading = false;
    this.#watch();
  }

  #read(): void {
    let bytes: ArrayBuffer | null | undefined;
    try {
      bytes = $Descriptors.read(this.fd);
    } catch (error) {
      this.stopReading();
      return this.#receiver.failed(socketError(error, "read"));
    }
    if (bytes === null) {
      this.#hasEnded = true;
      this.stopReading();
      this.#receiver.ended();
    } else if (bytes !== undefined) {
      this.bytesRead += bytes.byteLength;
      this.#receiver.received(new Bytes(bytes));
    }
  }

  write(chunk: Chunk, encoding: TextEncoding): boolean {
    let outcome: number;
    try {
      outcome = $Descriptors.write(this.fd, chunk, encoding);
    } catch (error) {
      throw socketError(error, "write");
    }
    if (outcome < 0) return this.#keep([chunk, encoding], -1 - outcome);
    this.bytesWritten += outcome;
    return true;
  }

  writeMany(chunks: Chunk[]): boolean {
    let outcome: number;
    try {
      outcome = $Descriptors.writeMany(this.fd, chunks);
    } catch (error) {
      throw socketError(error, "write");
    }
    if (outcome < 0) return this.#keep(chunks, -1 - outcome);
    this.bytesWritten += outcome;
    return true;
  }

  /** Keeps what a write has left over until the system has room for it. */
  #keep(chunks: Chunk[], sent: number): false {
    const unsent = remainderOf(chunks, sent);
    for (let at = 0; at < unsent.length; at += 2) this.backlog += unsent[at].length;
    this.bytesWritten += sent + this.backlog;
    this.#unsent = unsent;
    this.#watch();
    return false;
  }

  #writeUnsent(unsent: Chunk[]): void {
    let failure: Error | undefined;
    try {
      const outcome = $Descriptors.writeMany(this.fd, unsent);
      if (outcome < 0) {
        this.backlog -= -1 - outcome;
        this.#unsent = remainderOf(unsent, -1 - outcome);
        return;
      }
    } catch (error) {
      failure = socketError(error, "write");
    }
    this.backlog = 0;
    this.#unsent = undefined;
    this.#watch();
    if (failure) this.#receiver.failed(failure);
    else this.#receiver.written();
  }

  shutDown(done: (error?: Error) => void): void {
    try {
      $Descriptors.shutDown(this.fd);
    } catch {
      // The other end has gone, which a read reports, or this is a plain pipe, which ends when it is closed.
    }
    $Platform.later(() => this.fd >= 0 && done());
  }

  close(_resets: boolean): void {
    if (this.fd >= 0) $Descriptors.close(this.fd);
    this.fd = -1;
    this.#unsent = undefined;
  }

  setReferenced(isReferenced: boolean): void {
    if (isReferenced === this.#isReferenced) return;
    this.#isReferenced = isReferenced;
    this.#watch();
  }

  // Only TCP has addresses and options.

  localAddress(): Address | undefined {
    return undefined;
  }

  remoteAddress(): Address | undefined {
    return undefined;
  }

  setNoDelay(_isOn: boolean): void {}

  setKeepAlive(_isOn: boolean, _delay: number): void {}
}
