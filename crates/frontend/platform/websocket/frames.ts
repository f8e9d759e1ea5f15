// https://www.rfc-editor.org/rfc/rfc6455#section-5: the frames that a client sends and receives.

import { joinBytes } from "../buffer/encodings.ts";
import { Queue } from "../internal/queue.ts";

export const Opcode = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

/** https://www.rfc-editor.org/rfc/rfc6455#section-7.4.1 */
export const Status = { protocolError: 1002, none: 1005, abnormal: 1006, invalidData: 1007, tooBig: 1009 };

/** The most bytes that a message may have, so that a server cannot use up the client's memory. */
export const MOST_BYTES = 128 * 1024 * 1024;

/** A server's breach of the protocol, with the status that the connection is closed with. */
export class Violation extends Error {
  readonly status: number;

  constructor(message: string, status: number = Status.protocolError) {
    super(message);
    this.status = status;
  }
}

export const tooBig = (): Violation => new Violation("Payload size exceeds maximum allowed size", Status.tooBig);

export interface Frame {
  opcode: number;
  isFinal: boolean;
  isCompressed: boolean;
  payload: Uint8Array;
}

export const isControl = (opcode: number): boolean => opcode >= Opcode.close;

/** A whole message in one frame. Its mask is unpredictable, so that no program can choose the bytes that a proxy sees. */
export function encodeFrame(opcode: number, payload: Uint8Array): Uint8Array {
  const { length } = payload;
  const lengthSize = length < 126 ? 0 : length < 0x10000 ? 2 : 8;
  const start = 6 + lengthSize;
  const frame = new Uint8Array(start + length);
  frame[0] = 0x80 | opcode;
  frame[1] = 0x80 | (lengthSize === 0 ? length : lengthSize === 2 ? 126 : 127);
  for (let at = 1 + lengthSize, rest = length; at > 1; at--, rest = Math.floor(rest / 256)) frame[at] = rest % 256;
  const mask = frame.subarray(start - 4, start);
  $Hashes.fillRandomly(mask);
  for (let at = 0; at < length; at++) frame[start + at] = payload[at] ^ mask[at & 3];
  return frame;
}

function checkHead(first: number, second: number): void {
  const opcode = first & 0x0f;
  if (!Object.values(Opcode).includes(opcode)) throw new Violation("Invalid opcode received");
  if (second & 0x80) throw new Violation("Frame cannot be masked");
  if (first & 0x30) throw new Violation("RSV1, RSV2, RSV3 must be clear");
  if (isControl(opcode) && ((second & 0x7f) > 125 || (first & 0xc0) !== 0x80)) {
    throw new Violation("Control frame either too large or fragmented");
  }
}

/** Cuts the bytes of a connection into frames. */
export class FrameReader {
  readonly #chunks = new Queue<Uint8Array>();
  #available = 0;
  #stage: "head" | "length" | "payload" = "head";
  /** How many bytes the stage takes. */
  #needed = 2;
  #firstByte = 0;

  push(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#available += chunk.length;
  }

  /** The next frame, if all of it has come. */
  next(): Frame | undefined {
    while (this.#available >= this.#needed) {
      const bytes = this.#take(this.#needed);
      if (this.#stage === "payload") return this.#finish(bytes);
      if (this.#stage === "head") this.#readHead(bytes);
      else this.#expectPayload(bytes.reduce((length, byte) => length * 256 + byte, 0));
    }
    return undefined;
  }

  #readHead([first, second]: Uint8Array): void {
    checkHead(first, second);
    this.#firstByte = first;
    if (second < 126) return this.#expectPayload(second);
    this.#stage = "length";
    this.#needed = second === 126 ? 2 : 8;
  }

  #expectPayload(length: number): void {
    if (length > MOST_BYTES) throw tooBig();
    this.#stage = "payload";
    this.#needed = length;
  }

  #finish(payload: Uint8Array): Frame {
    const first = this.#firstByte;
    this.#stage = "head";
    this.#needed = 2;
    return { opcode: first & 0x0f, isFinal: (first & 0x80) !== 0, isCompressed: (first & 0x40) !== 0, payload };
  }

  #take(count: number): Uint8Array {
    const parts = [];
    this.#available -= count;
    for (let rest = count; rest > 0; rest -= parts.at(-1)!.length) {
      const chunk = this.#chunks.first;
      if (chunk.length > rest) this.#chunks.first = chunk.subarray(rest);
      else this.#chunks.shift();
      parts.push(chunk.subarray(0, rest));
    }
    return parts.length === 1 ? parts[0] : new Uint8Array(joinBytes(parts, count));
  }
}
