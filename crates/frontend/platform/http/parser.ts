// Cuts the bytes of a connection into messages. The runtime reads each piece, and this knows which piece comes next.

import { Buffer, type Bytes } from "../buffer/buffer.ts";
import type { Coded } from "../internal/errors.ts";
import { INSECURE, leniencyOf, type ValidationOptions } from "./syntax.ts";

/** The flags of a head. */
export const KEEPS_ALIVE = 1;
const CHUNKED = 2;
/** It has a transfer coding, whether or not that is `chunked`. */
export const ENCODED = 4;
export const UPGRADES = 8;
export const HAS_HOST = 16;
export const HAS_EXPECTATION = 32;

export const MAX_HEADER_SIZE = 16384;
const MAX_EXTENSIONS_SIZE = 16384;

/** What the parser waits for. */
const HEAD = 0;
const SIZED_BODY = 1;
const BODY_UNTIL_CLOSE = 2;
const CHUNK_SIZE = 3;
const CHUNK_DATA = 4;
const CHUNK_END = 5;
const TRAILERS = 6;
/** The last message has said that it is the last. */
const CLOSE = 7;
/** It has been stopped, or has failed. */
const NOTHING = 8;

const CR = 13;
const LF = 10;
const NO_BYTES = Buffer.alloc(0);

export interface Sink {
  /** Says whether the message may have a body. A response to `HEAD`, for one, has none whatever its head says. */
  head(head: HttpHead): boolean;
  body(bytes: Bytes): void;
  complete(rawTrailers: string[] | undefined): void;
  fault(error: Coded): void;
}

export interface ParserOptions extends ValidationOptions {
  maxHeaderSize?: number;
}

export class Parser {
  readonly #sink: Sink;
  readonly #readsRequests: boolean;
  readonly #leniency: number;
  readonly #maxHeaderSize: number;
  readonly #maxFields: number;
  #awaited: number = HEAD;
  #keepsAlive: boolean = true;
  /** How much is left of a body or a chunk. */
  #left: number = 0;
  /** The bytes from `#at` on have not been used yet. */
  #bytes: Bytes = NO_BYTES;
  #at: number = 0;
  /** Where among those the latest packet starts, which is what an error's position counts from. */
  #packetStart: number = 0;
  #isRunning: boolean = false;
  #fault: HttpFault | undefined = undefined;

  constructor(sink: Sink, reads: "requests" | "responses", options: ParserOptions, maxFields: number) {
    this.#sink = sink;
    this.#readsRequests = reads === "requests";
    this.#leniency = leniencyOf(options);
    this.#maxHeaderSize = options.maxHeaderSize || MAX_HEADER_SIZE;
    this.#maxFields = maxFields;
  }

  /** Whether a message has begun and is not complete. */
  get isInMessage(): boolean {
    return this.#awaited === HEAD ? this.#at < this.#bytes.length : this.#awaited < CLOSE;
  }

  get isInBody(): boolean {
    return this.#awaited > HEAD && this.#awaited < CLOSE;
  }

  feed(packet: Bytes): void {
    this.#packetStart = this.#bytes.length - this.#at;
    this.#bytes = this.#packetStart === 0 ? packet : Buffer.concat([this.#bytes.subarray(this.#at), packet]);
    this.#at = 0;
    if (this.#fault) this.#fail([this.#fault[0], this.#fault[1], 0]);
    else this.#run();
  }

  /** The peer has sent all that it will. Gives the error if that was in the middle of a message. */
  finish(): Coded | undefined {
    if (this.#awaited === BODY_UNTIL_CLOSE) this.#complete(undefined);
    if (!this.isInMessage) return undefined;
    this.stop();
    return parseError("INVALID_EOF_STATE", "Invalid EOF state", 0);
  }

  /** Ends parsing for good, and gives the bytes that are left over. */
  stop(): Bytes {
    const rest = this.#bytes.subarray(this.#at) as Bytes;
    this.#awaited = NOTHING;
    this.#forget();
    return rest;
  }

  #forget(): void {
    this.#bytes = NO_BYTES;
    this.#at = 0;
  }

  /** The sink runs the program's listeners, which may feed more bytes or throw. Neither may lose any. */
  #run(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    let hasThrown = true;
    try {
      while (this.#step());
      hasThrown = false;
    } finally {
      this.#isRunning = false;
      if (hasThrown) process.nextTick(() => this.#run());
    }
    if (this.#at === this.#bytes.length || this.#awaited === NOTHING) this.#forget();
  }

  /** Says whether it has got further. */
  #step(): boolean {
    if (this.#awaited === SIZED_BODY && this.#left === 0) return this.#complete(undefined);
    if (this.#at === this.#bytes.length) return false;
    switch (this.#awaited) {
      case HEAD:
        return this.#skipLineBreak() || this.#readHead();
      case SIZED_BODY:
      case BODY_UNTIL_CLOSE:
      case CHUNK_DATA:
        return this.#readData();
      case CHUNK_SIZE:
        return this.#readChunkSize();
      case CHUNK_END:
        return this.#readChunkEnd();
      case TRAILERS:
        return this.#readTrailers();
      case CLOSE:
        return (
          this.#skipLineBreak() || this.#fail(["CLOSED_CONNECTION", "Data after `Connection: close`", this.#at + 1])
        );
      default:
        return false;
    }
  }

  #skipLineBreak(): boolean {
    const byte = this.#bytes[this.#at];
    if (byte !== CR && byte !== LF) return false;
    this.#at++;
    return true;
  }

  /** Says whether the runtime has given a piece, and if so moves past it. */
  #takes<Piece extends [number, ...unknown[]]>(piece: Piece | HttpFault | undefined): piece is Piece {
    if (piece === undefined) return false;
    if (typeof piece[0] === "string") return this.#fail(piece as HttpFault);
    this.#at = piece[0];
    return true;
  }

  #allows(fields: string[]): boolean {
    return fields.length <= 2 * this.#maxFields || this.#fail(["HEADER_OVERFLOW", "Header overflow", this.#at]);
  }

  #readHead(): boolean {
    const head = this.#readsRequests
      ? $Http.requestHead(this.#bytes, this.#at, this.#leniency, this.#maxHeaderSize)
      : $Http.responseHead(this.#bytes, this.#at, this.#leniency, this.#maxHeaderSize);
    if (!this.#takes(head) || !this.#allows(head[1])) return false;
    const flags = head[3];
    const length = head[4];
    const isUnsized = (flags & ENCODED) !== 0 || (length < 0 && !this.#readsRequests);
    this.#keepsAlive = (flags & KEEPS_ALIVE) !== 0 || this.#leniency === INSECURE;
    this.#awaited = flags & CHUNKED ? CHUNK_SIZE : isUnsized ? BODY_UNTIL_CLOSE : SIZED_BODY;
    this.#left = isUnsized ? Infinity : Math.max(length, 0);
    if (!this.#sink.head(head) && this.#awaited !== NOTHING) {
      this.#awaited = SIZED_BODY;
      this.#left = 0;
    }
    if (this.#awaited !== BODY_UNTIL_CLOSE || !this.#readsRequests || this.#leniency === INSECURE) return true;
    return this.#fail(["INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`", this.#at]);
  }

  #readData(): boolean {
    const bytes = this.#bytes;
    const start = this.#at;
    const count = Math.min(this.#left, bytes.length - start);
    this.#at += count;
    this.#left -= count;
    if (this.#left === 0 && this.#awaited === CHUNK_DATA) this.#awaited = CHUNK_END;
    this.#sink.body(count === bytes.length ? bytes : (bytes.subarray(start, start + count) as Bytes));
    return true;
  }

  #readChunkSize(): boolean {
    const line = $Http.chunkSize(this.#bytes, this.#at, this.#leniency, MAX_EXTENSIONS_SIZE);
    if (!this.#takes(line)) return false;
    this.#left = line[1];
    this.#awaited = this.#left === 0 ? TRAILERS : CHUNK_DATA;
    return true;
  }

  #readChunkEnd(): boolean {
    const hasCr = this.#bytes[this.#at] === CR;
    const at = hasCr ? this.#at + 1 : this.#at;
    if (at === this.#bytes.length) return false;
    if (this.#bytes[at] !== LF) return this.#fail(["STRICT", "Expected LF after chunk data", at]);
    if (!hasCr && this.#leniency !== INSECURE) {
      return this.#fail(["CR_EXPECTED", "Missing expected CR after chunk data", at + 1]);
    }
    this.#at = at + 1;
    this.#awaited = CHUNK_SIZE;
    return true;
  }

  #readTrailers(): boolean {
    const section = $Http.trailers(this.#bytes, this.#at, this.#leniency, this.#maxHeaderSize);
    return this.#takes(section) && this.#allows(section[1]) && this.#complete(section[1]);
  }

  #complete(rawTrailers: string[] | undefined): true {
    this.#awaited = this.#keepsAlive ? HEAD : CLOSE;
    this.#sink.complete(rawTrailers);
    return true;
  }

  #fail(fault: HttpFault): false {
    const rawPacket = this.#bytes.subarray(this.#packetStart);
    const bytesParsed = Math.max(fault[2] - this.#packetStart, 0);
    this.#fault = fault;
    this.stop();
    this.#sink.fault(Object.assign(parseError(fault[0], fault[1], bytesParsed), { rawPacket }));
    return false;
  }
}

function parseError(code: string, reason: string, bytesParsed: number): Coded {
  return Object.assign(new Error(`Parse Error: ${reason}`), {
    bytesParsed,
    code: `HPE_${code}`,
    reason,
  }) as Error as Coded;
}
