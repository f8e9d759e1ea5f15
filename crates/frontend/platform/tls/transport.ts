// TLS as a layer over another transport. No data passes either way until the handshake's outcome has been accepted.

import { Bytes } from "../buffer/buffer.ts";
import { joinBytes } from "../buffer/encodings.ts";
import type { Address, Chunk, Receiver, TextEncoding, Transport } from "../net/transport.ts";
import { connectionError } from "./errors.ts";
import type { Handshake } from "./handshake.ts";

// The bits of a connection's status.
const GREETED = 1;
const SECURE = 2;
const ENDED = 4;
const FAILED = 8;
const HAS_SESSION = 16;

/** How much of a write is enciphered at once, so that a large one is not held twice. */
const SLICE = 1 << 17;

const NOTHING = new Uint8Array();

/** `greeted` is while a server's program chooses how to answer the client's hello. */
type Stage = "idle" | "shaking" | "greeted" | "open" | "closed";

function bytesOfChunk(chunk: Chunk, encoding: TextEncoding): Uint8Array {
  return typeof chunk === "string" ? new Uint8Array($Bytes.encode(chunk, encoding)) : chunk;
}

export class SecureTransport implements Transport, Receiver {
  bytesRead = 0;
  bytesWritten = 0;
  /** Each slice starts a record, so this is how a program gets smaller records. */
  sliceLength = SLICE;
  readonly #lower: Transport;
  readonly #handshake: Handshake;
  #receiver!: Receiver;
  #connection!: object;
  #stage: Stage = "idle";

  #wantsBytes = false;
  /** What has been deciphered while the receiver wanted nothing. A `null` stands for the end. */
  #unread: (Uint8Array | null)[] = [];
  #hasEnded = false;

  /** What is left of a write. It waits for the handshake's end, and then for the lower transport to take each slice. */
  #unsealed: Uint8Array = NOTHING;
  #isLowerBusy = false;
  /** Whether the receiver waits for a write. */
  #owesWritten = false;
  #onShutDown: ((error?: Error) => void) | undefined = undefined;

  constructor(lower: Transport, handshake: Handshake) {
    this.#lower = lower;
    this.#handshake = handshake;
    lower.open(this);
  }

  open(receiver: Receiver): void {
    this.#receiver = receiver;
  }

  /** Begins the handshake, with any records that have been read already. */
  start(records: Uint8Array = NOTHING): void {
    if (this.#stage !== "idle") return;
    try {
      this.#connection = this.#handshake.open();
    } catch (error) {
      return this.#receiver.failed(error as Error);
    }
    this.#stage = "shaking";
    this.received(records);
  }

  /** Goes on once the client's hello has been answered. */
  resume(): void {
    if (this.#stage !== "greeted") return;
    this.#stage = "shaking";
    this.received(NOTHING);
  }

  // What the lower transport reports. Each call of the program's code may close this one.

  received(records: Uint8Array): void {
    if (this.#stage === "idle") return this.start(records);
    const plain = $Tls.receive(this.#connection, records);
    const status = $Tls.status(this.#connection);
    this.#handshake.noteTraffic();
    if (this.#stage === "shaking") this.#shake(status);
    if (this.#stage === "open") {
      if (status & HAS_SESSION) this.#handshake.announceSessions();
      if (plain) this.#unread.push(new Bytes(plain));
      if (status & ENDED) this.#noteEnd();
    }
    this.#proceed();
    this.#deliver();
    if (status & FAILED && this.#stage !== "closed")
      this.#receiver.failed(connectionError($Tls.failure(this.#connection)));
  }

  #shake(status: number): void {
    const handshake = this.#handshake;
    handshake.announceSecrets();
    if (this.#stage === "closed") return;
    if (status & GREETED) {
      this.#stage = "greeted";
      handshake.answerHello?.(this);
    } else if (status & SECURE && handshake.conclude()) {
      // A client that gives up now has sent nothing more, but a server's last flight is owed whatever it does next.
      if (handshake.isServer) this.#flushQuietly();
      if (this.#stage !== "shaking") return;
      this.#stage = "open";
      handshake.announce();
    }
  }

  ended(): void {
    if (this.#stage !== "open") return this.#handshake.interrupted();
    this.#noteEnd();
    this.#deliver();
  }

  written(): void {
    this.#isLowerBusy = false;
    this.#handshake.noteTraffic();
    this.#proceed();
  }

  failed(error: Error): void {
    this.#receiver.failed(error);
  }

  // Reading.

  startReading(): void {
    this.#wantsBytes = true;
    this.#deliver();
  }

  stopReading(): void {
    this.#wantsBytes = false;
  }

  #noteEnd(): void {
    if (!this.#hasEnded) this.#unread.push(null);
    this.#hasEnded = true;
  }

  /** The lower transport is read whenever nothing waits here, since an end or an alert must be seen even when paused. */
  #deliver(): void {
    const unread = this.#unread;
    while (this.#stage === "open" && unread.length > 0 && (this.#wantsBytes || unread[0] === null)) {
      const bytes = unread.shift();
      this.bytesRead += bytes?.length ?? 0;
      if (bytes) this.#receiver.received(bytes);
      else this.#receiver.ended();
    }
    if (this.#stage === "idle" || this.#stage === "closed") return;
    if (this.#stage === "greeted" || this.#hasEnded || unread.length > 0) this.#lower.stopReading();
    else this.#lower.startReading();
  }

  // Writing.

  get backlog(): number {
    return this.#unsealed.length + this.#lower.backlog;
  }

  write(chunk: Chunk, encoding: TextEncoding): boolean {
    return this.#send(bytesOfChunk(chunk, encoding));
  }

  /** The chunks are joined, so that small ones share a record. */
  writeMany(chunks: Chunk[]): boolean {
    const parts: Uint8Array[] = [];
    for (let at = 0; at < chunks.length; at += 2) parts.push(bytesOfChunk(chunks[at], chunks[at + 1] as TextEncoding));
    return this.#send(new Uint8Array(joinBytes(parts)));
  }

  /** As on Node, no write is answered at once, so those that follow in the same turn share a record. */
  #send(plain: Uint8Array): false {
    this.bytesWritten += plain.length;
    this.#unsealed = plain;
    if (this.#stage === "open") {
      this.#flush();
      if (!this.#isLowerBusy) $setImmediate(this.#proceedLater);
    }
    this.#owesWritten = true;
    return false;
  }

  readonly #proceedLater = (): void => this.#proceed();

  #flush(): void {
    while (!this.#isLowerBusy) {
      const plain = this.#stage === "open" ? this.#unsealed : NOTHING;
      const isLast = plain.length <= this.sliceLength;
      if (plain.length > 0) {
        $Tls.send(this.#connection, isLast ? plain : plain.subarray(0, this.sliceLength));
        this.#unsealed = isLast ? NOTHING : plain.subarray(this.sliceLength);
      }
      const records = $Tls.outgoing(this.#connection);
      if (!records) return;
      this.#isLowerBusy = !this.#lower.write(new Bytes(records), "latin1");
      this.#handshake.noteTraffic();
      if (isLast) return;
    }
  }

  /** Failing to send the protocol's own messages is no error, since a peer may leave without waiting for them. */
  #flushQuietly(): void {
    if (this.#stage === "closed") return;
    try {
      this.#flush();
    } catch (error) {
      if (this.#owesWritten) this.#receiver.failed(error as Error);
    }
  }

  /** Sends what is ready, and then answers the write or the shutdown that has waited for that. */
  #proceed(): void {
    if (this.#stage === "idle" || this.#stage === "closed") return;
    this.#flushQuietly();
    if (this.#stage !== "open" || this.#isLowerBusy) return;
    if (this.#owesWritten) {
      this.#owesWritten = false;
      this.#receiver.written();
    } else if (this.#onShutDown) {
      $Tls.end(this.#connection);
      this.#flushQuietly();
      if (this.#isLowerBusy) return;
      const done = this.#onShutDown;
      this.#onShutDown = undefined;
      this.#lower.shutDown(done);
    }
  }

  shutDown(done: (error?: Error) => void): void {
    this.#onShutDown = done;
    if (this.#stage === "open") this.#proceed();
  }

  close(resets: boolean): void {
    if (this.#stage === "closed") return;
    if (this.#stage !== "idle") $Tls.close(this.#connection);
    this.#stage = "closed";
    this.#lower.close(resets);
  }

  // The rest is the lower transport's.

  localAddress(): Address | undefined {
    return this.#lower.localAddress();
  }

  remoteAddress(): Address | undefined {
    return this.#lower.remoteAddress();
  }

  setReferenced(isReferenced: boolean): void {
    this.#lower.setReferenced(isReferenced);
  }

  setNoDelay(isOn: boolean): void {
    this.#lower.setNoDelay(isOn);
  }

  setKeepAlive(isOn: boolean, delay: number): void {
    this.#lower.setKeepAlive(isOn, delay);
  }
}
