// What joins a `Socket`, as a stream, to its transport. It outlasts each transport, since a socket may connect again.

import { Buffer } from "../buffer/buffer.ts";
import { coded } from "../internal/errors.ts";
import type { Done } from "../stream/base.ts";
import type { Write } from "../stream/core/writing.ts";
import { ECANCELED, socketClosed, socketError } from "./errors.ts";
import { IdleWatch } from "./idle.ts";
import type { OwnBuffer } from "./own_buffer.ts";
import type { SocketStream } from "./socket.ts";
import type { Address, Chunk, Receiver, TextEncoding, Transport } from "./transport.ts";

/** Gives nothing if a transport cannot encode a chunk itself. */
function transportEncoding(encoding: string): TextEncoding | undefined {
  if (encoding === "utf8" || encoding === "utf-8") return "utf8";
  return encoding === "buffer" || encoding === "latin1" || encoding === "ascii" ? "latin1" : undefined;
}

export class Connection implements Receiver {
  readonly #socket: SocketStream;
  transport: Transport | undefined;
  /** Where the bytes go instead of the stream, if the program has asked for that. */
  ownBuffer: OwnBuffer | undefined;
  /** Whether the stream has asked for bytes. It may do so before there is a connection. */
  #wantsBytes = false;
  /** The callback of the write that the transport is at, and the async frame of that write. */
  #onWritten: Done | undefined;
  #writeFrame: Map<object, unknown> | undefined;
  /** The writes that the stream has handed over before there was a connection. */
  #early: Pick<Write, "chunk" | "encoding">[] | undefined;
  #idle: IdleWatch | undefined;
  #backlogAtLastUse = 0;
  // What is known of the latest transport, for when it has been closed.
  #bytesRead = 0;
  #bytesWritten = 0;
  #remoteAddress: Address | undefined;

  constructor(socket: SocketStream) {
    this.#socket = socket;
  }

  attach(transport: Transport): void {
    this.transport = transport;
    this.#remoteAddress = undefined;
    transport.open(this);
  }

  /** Closes the transport, and fails the write that it was at. */
  close(resets: boolean): void {
    const { transport } = this;
    this.#idle?.stop();
    this.#wantsBytes = false;
    if (!transport) return;
    this.#bytesRead = transport.bytesRead;
    this.#bytesWritten = transport.bytesWritten;
    this.transport = undefined;
    transport.close(resets);
    if (this.#onWritten) $Platform.later(() => this.#answerWrite(socketError(ECANCELED, "write")));
  }

  get remoteAddress(): Address | undefined {
    return this.#socket.connecting ? undefined : (this.#remoteAddress ??= this.transport?.remoteAddress());
  }

  // Reading.

  get bytesRead(): number {
    return this.transport?.bytesRead ?? this.#bytesRead;
  }

  startReading(): void {
    this.#wantsBytes = true;
    if (this.#socket.connecting || this.ownBuffer?.handOver() === false) return;
    this.transport?.startReading();
  }

  stopReading(): void {
    this.#wantsBytes = false;
    this.transport?.stopReading();
  }

  /** Starts the flow of a socket that has just been connected, unless the program has paused it. */
  begin(): void {
    if (this.#wantsBytes) this.startReading();
    else if (this.transport && !this.#socket.isPaused()) this.#socket.read(0);
  }

  received(bytes: Uint8Array): void {
    this.#idle?.noteUse();
    if (!this.ownBuffer && this.#socket._readableState.passOn(bytes)) return;
    const hasRoom = this.ownBuffer ? this.ownBuffer.take(bytes) : this.#socket.push(bytes);
    if (!hasRoom) this.stopReading();
  }

  ended(): void {
    this.#socket.push(null);
    // A socket that nothing reads from must still end, if no data is in the way.
    this.#socket.read(0);
  }

  failed(error: Error): void {
    if (this.#onWritten && (error as { syscall?: string }).syscall !== "read") this.#answerWrite(error);
    this.#socket.destroy(error);
  }

  // Writing.

  get bytesWritten(): number {
    const waiting = [...(this.#early ?? []), ...this.#socket._writableState.getBuffer()];
    const passedOn = this.transport?.bytesWritten ?? this.#bytesWritten;
    return waiting.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), passedOn);
  }

  write(chunk: Chunk, encoding: string, done: Done): void {
    if (this.#socket.connecting) return this.#writeOnceConnected([{ chunk, encoding }], done);
    if (!this.transport) return done(socketClosed());
    const known = transportEncoding(encoding);
    let isWritten: boolean;
    try {
      isWritten = this.transport.write(known ? chunk : Buffer.from(chunk, encoding), known ?? "latin1");
    } catch (error) {
      return done(error);
    }
    this.#afterWrite(isWritten, done);
  }

  writeMany(writes: Pick<Write, "chunk" | "encoding">[], done: Done): void {
    if (this.#socket.connecting) return this.#writeOnceConnected(writes, done);
    if (!this.transport) return done(socketClosed());
    const chunks: Chunk[] = [];
    for (const { chunk, encoding } of writes) {
      const known = transportEncoding(encoding);
      chunks.push(known ? chunk : Buffer.from(chunk, encoding), known ?? "latin1");
    }
    let isWritten: boolean;
    try {
      isWritten = this.transport.writeMany(chunks);
    } catch (error) {
      return done(error);
    }
    this.#afterWrite(isWritten, done);
  }

  #afterWrite(isWritten: boolean, done: Done): void {
    this.#idle?.noteUse();
    if (isWritten) return done();
    this.#onWritten = done;
    this.#writeFrame = $Platform.frame();
    this.#backlogAtLastUse = this.transport?.backlog ?? 0;
  }

  /** It waits as a listener, so that it comes before the listeners that the program adds after the write. */
  #writeOnceConnected(writes: Pick<Write, "chunk" | "encoding">[], done: Done): void {
    const socket = this.#socket;
    const proceed = (): void => {
      socket.off("close", giveUp);
      this.#early = undefined;
      this.writeMany(writes, done);
    };
    const giveUp = (): void => {
      socket.off("connect", proceed);
      this.#early = undefined;
      done(coded(Error, "ERR_SOCKET_CLOSED_BEFORE_CONNECTION", "Socket closed before the connection was established"));
    };
    this.#early = writes;
    socket.once("connect", proceed).once("close", giveUp);
  }

  written(): void {
    this.#idle?.noteUse();
    this.#answerWrite(undefined);
  }

  #answerWrite(error: Error | undefined): void {
    const done = this.#onWritten;
    this.#onWritten = undefined;
    const outer = $Platform.enterFrame(this.#writeFrame);
    this.#writeFrame = undefined;
    done?.(error);
    $Platform.enterFrame(outer);
  }

  // Idleness.

  setIdleLimit(limit: number): void {
    if (limit > 0) this.#idle ??= new IdleWatch(() => this.#reportIdleness());
    this.#idle?.setLimit(limit);
  }

  noteUse(): void {
    this.#idle?.noteUse();
  }

  #reportIdleness(): void {
    const backlog = this.transport?.backlog ?? 0;
    const isDraining = backlog > 0 && backlog !== this.#backlogAtLastUse;
    this.#backlogAtLastUse = backlog;
    if (isDraining) this.noteUse();
    else this.#socket._onTimeout();
  }
}
