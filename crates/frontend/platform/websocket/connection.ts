// https://www.rfc-editor.org/rfc/rfc6455#section-6 and #section-7: messages over an open connection, and its closing.

import type { Contents } from "../blob/contents.ts";
import { joinBytes } from "../buffer/encodings.ts";
import { Queue } from "../internal/queue.ts";
import type { StreamLike } from "../stream/base.ts";
import {
  encodeFrame,
  type Frame,
  FrameReader,
  isControl,
  MOST_BYTES,
  Opcode,
  Status,
  tooBig,
  Violation,
} from "./frames.ts";
import { Inflater } from "./inflater.ts";

/** How many milliseconds a server has to hang up, once the closing has begun. */
const CLOSE_TIMEOUT = 30_000;

export interface Closure {
  code: number;
  reason: string;
}

export interface Listener {
  onMessage(data: string | Uint8Array): void;
  onClosing(): void;
  /** There is a closure if both sides have said that they close. */
  onClosed(closure: Closure | undefined): void;
}

function textOf(bytes: Uint8Array): string {
  if (!$Bytes.isUtf8(bytes)) throw new Violation("Received invalid UTF-8 in text frame.", Status.invalidData);
  return $Bytes.decode(bytes, "utf8");
}

function parseClosure(payload: Uint8Array): Closure {
  if (payload.length === 0) return { code: Status.none, reason: "" };
  const code = payload[0] * 256 + payload[1];
  const isDefined = code >= 1000 && code <= 1014 && (code < 1004 || code > 1006);
  if (!isDefined && !(code >= 3000 && code <= 4999)) throw new Violation("Invalid status code");
  return { code, reason: textOf(payload.subarray(2)) };
}

function encodeClosure({ code, reason }: Closure): Uint8Array {
  if (code === Status.none) return new Uint8Array();
  return new Uint8Array(joinBytes([Uint8Array.of(code >> 8, code), new Uint8Array($Bytes.encode(reason, "utf8"))]));
}

export class Connection {
  readonly #socket: StreamLike;
  readonly #listener: Listener;
  readonly #reader = new FrameReader();
  readonly #inflater: Inflater | undefined;
  /** The message whose fragments are arriving: its first frame, and all of its payloads. */
  #partial: { first: Frame; parts: Uint8Array[]; size: number } | undefined;
  #isInflating = false;
  /** The writes that wait for a blob before them to be read, with that first. */
  readonly #backlog = new Queue<() => Promise<void> | void>();
  #closeTimer: Timer | undefined;
  #received: Closure | undefined;
  #hasFailed = false;
  #isSocketClosed = false;
  /** How many bytes of messages have not been handed to the system. */
  bufferedAmount = 0;

  constructor(socket: StreamLike, mayCompress: boolean, listener: Listener) {
    this.#socket = socket;
    this.#listener = listener;
    this.#inflater = mayCompress ? new Inflater() : undefined;
    socket.setTimeout(0).setNoDelay(true);
    socket.on("data", (chunk: Uint8Array) => {
      if (!this.#received) this.#reader.push(chunk);
      this.#readFrames();
    });
    // The `close` event follows.
    socket.on("error", () => {});
    socket.on("end", () => socket.end());
    socket.on("close", () => {
      this.#isSocketClosed = true;
      this.#readFrames();
    });
  }

  send(opcode: number, data: Uint8Array | Contents): void {
    const size = data instanceof Uint8Array ? data.length : data.size;
    const write = (frame: Uint8Array): void => this.#write(frame, () => (this.bufferedAmount -= size));
    this.bufferedAmount += size;
    if (data instanceof Uint8Array) {
      const frame = encodeFrame(opcode, data);
      this.#inTurn(() => write(frame));
    } else {
      this.#inTurn(async () => write(encodeFrame(opcode, new Uint8Array(await data.read()))));
    }
  }

  /** Tells the server, after all that has been sent before. It is the server that then hangs up. */
  close(closure: Closure): void {
    if (this.#closeTimer) return;
    this.#closeTimer = $setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT).unref();
    this.#inTurn(() => this.#write(encodeFrame(Opcode.close, encodeClosure(closure))));
    this.#listener.onClosing();
  }

  #write(frame: Uint8Array, done?: () => void): void {
    if (this.#socket.writable) this.#socket.write(frame, done);
  }

  async #inTurn(write: () => Promise<void> | void): Promise<void> {
    this.#backlog.push(write);
    if (this.#backlog.size > 1) return;
    for (; this.#backlog.size > 0; this.#backlog.shift()) {
      const pending = this.#backlog.first();
      if (pending) await pending.catch((error) => this.#fail(error));
    }
  }

  #readFrames(): void {
    try {
      while (!this.#isInflating && !this.#received && !this.#hasFailed) {
        const frame = this.#reader.next();
        if (!frame) break;
        if (isControl(frame.opcode)) this.#obey(frame);
        else this.#gather(frame);
      }
    } catch (error) {
      this.#fail(error as Error);
    }
    if (!this.#isSocketClosed || this.#isInflating) return;
    clearTimeout(this.#closeTimer);
    this.#inflater?.close();
    this.#listener.onClosed(this.#received);
  }

  #obey({ opcode, payload }: Frame): void {
    if (opcode === Opcode.close) {
      this.#received = parseClosure(payload);
      this.close({ code: this.#received.code, reason: "" });
    } else if (opcode === Opcode.ping && !this.#closeTimer) {
      this.#write(encodeFrame(Opcode.pong, payload));
    }
  }

  #gather(frame: Frame): void {
    const continues = frame.opcode === Opcode.continuation;
    if (continues && !this.#partial) throw new Violation("Unexpected continuation frame");
    if (!continues && this.#partial) throw new Violation("Expected continuation frame");
    if (frame.isCompressed && (continues || !this.#inflater)) throw new Violation("Expected RSV1 to be clear.");
    const partial = (this.#partial ??= { first: frame, parts: [], size: 0 });
    if (frame.payload.length > 0) partial.parts.push(frame.payload);
    partial.size += frame.payload.length;
    if (partial.size > MOST_BYTES) throw tooBig();
    if (!frame.isFinal) return;
    this.#partial = undefined;
    const { first, parts, size } = partial;
    const payload = parts.length === 1 ? parts[0] : new Uint8Array(joinBytes(parts, size));
    if (first.isCompressed) this.#inflate(first.opcode, payload);
    else this.#deliver(first.opcode, payload);
  }

  async #inflate(opcode: number, payload: Uint8Array): Promise<void> {
    this.#isInflating = true;
    this.#socket.pause();
    try {
      this.#deliver(opcode, await this.#inflater!.inflate(payload));
    } catch (error) {
      this.#fail(error as Error);
    }
    this.#isInflating = false;
    this.#socket.resume();
    this.#readFrames();
  }

  #deliver(opcode: number, payload: Uint8Array): void {
    this.#listener.onMessage(opcode === Opcode.text ? textOf(payload) : payload);
  }

  /** https://www.rfc-editor.org/rfc/rfc6455#section-7.1.7 */
  #fail(error: Error): void {
    this.#hasFailed = true;
    this.close({ code: error instanceof Violation ? error.status : Status.none, reason: error.message });
    this.#socket.destroy();
  }
}
