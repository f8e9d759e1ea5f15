// The way of an outgoing message's bytes to its socket.
//
// They are queued until the message has the socket to itself. After that, all that is written in one tick leaves in one
// system call, and if the body is chunked, in one chunk.

import { Buffer } from "../buffer/buffer.ts";
import type { Done, StreamLike } from "../stream/base.ts";
import type { Outgoing } from "./outgoing.ts";

export type Data = string | Uint8Array;

export interface Piece {
  data: Data;
  encoding: string | undefined;
  callback: Done | undefined;
}

const isUtf8 = (encoding: string | undefined): boolean => !encoding || encoding === "utf8";

export function sizeOf(data: Data, encoding: string | undefined): number {
  if (typeof data !== "string") return data.length;
  return isUtf8(encoding) ? $Bytes.utf8Length(data) : Buffer.byteLength(data, encoding);
}

/** The message's socket, if the message may write to it now. */
function ownSocket(message: Outgoing): StreamLike {
  const { socket } = message;
  return socket?._httpMessage === message && socket.writable ? socket : undefined;
}

/** Sends bytes as they are, and says whether more would be welcome. */
export function sendRaw(message: Outgoing, data: Data, encoding?: string, callback?: Done): boolean {
  const socket = ownSocket(message);
  if (socket) {
    if (message.outputData.length > 0) sendQueued(message, socket);
    return socket.write(data, encoding, callback);
  }
  if (message.socket?.destroyed) return false;
  message.outputData.push({ data, encoding, callback });
  message.outputSize += data.length;
  message._owner?.queued(data.length);
  return message.outputSize < message.writableHighWaterMark;
}

/** The same, after the head if that has not gone yet. */
export function send(message: Outgoing, data: Data, encoding?: string, callback?: Done): boolean {
  if (message._headerSent || message._header === null) return sendRaw(message, data, encoding, callback);
  message._headerSent = true;
  if (typeof data === "string" && (isUtf8(encoding) || encoding === "latin1")) {
    return sendRaw(message, message._header + data, encoding, callback);
  }
  const socket = ownSocket(message);
  socket?.cork();
  sendRaw(message, message._header, "latin1");
  const isWelcome = sendRaw(message, data, encoding, callback);
  socket?.uncork();
  return isWelcome;
}

function sendQueued(message: Outgoing, socket: StreamLike): void {
  const { outputData, outputSize } = message;
  message.outputData = [];
  message.outputSize = 0;
  socket.cork();
  for (const { data, encoding, callback } of outputData) socket.write(data, encoding, callback);
  socket.uncork();
  message._owner?.queued(-outputSize);
}

/** Sends what has waited for the socket. */
export function flush(message: Outgoing): void {
  const socket = ownSocket(message);
  if (!socket) return;
  if (message.outputData.length > 0) sendQueued(message, socket);
  if (message.finished) message._finish();
  else drain(message);
}

/** Tells a writer that has been held back to go on, if there is room again. */
export function drain(message: Outgoing): void {
  if (!message._needsDrain || message.finished || message._batch || message.socket?.writableNeedDrain) return;
  message._needsDrain = false;
  message.emit("drain");
}

const isAscii = (text: string): boolean => $Bytes.utf8Length(text) === text.length;

/** Sends pieces of a body as one chunk, and then `tail`, which is text in Latin-1. */
export function sendChunk(message: Outgoing, pieces: Piece[], size: number, tail: string, done?: Done): boolean {
  const sizeLine = size > 0 ? `${size.toString(16)}\r\n` : "";
  const end = size > 0 ? `\r\n${tail}` : tail;
  const isText = pieces.every(({ data, encoding }) => typeof data === "string" && isUtf8(encoding));
  const answer = answerAll(pieces, done);
  if (isText && isAscii(end) && (message._headerSent || isAscii(message._header!))) {
    const text = pieces.reduce((text, piece) => text + piece.data, "");
    // Two halves of a character, each written by itself, take more bytes than the two together.
    if (pieces.length < 2 || $Bytes.utf8Length(text) === size)
      return send(message, sizeLine + text + end, "utf8", answer);
  }
  const socket = ownSocket(message);
  socket?.cork();
  send(message, sizeLine, "latin1");
  for (const { data, encoding } of pieces) send(message, data, encoding);
  const isWelcome = send(message, end, "latin1", answer);
  socket?.uncork();
  return isWelcome;
}

function answerAll(pieces: Piece[], done: Done | undefined): Done | undefined {
  if (pieces.every((piece) => !piece.callback)) return done;
  return (error) => {
    for (const piece of pieces) piece.callback?.(error);
    done?.(error);
  };
}

/** The pieces of a chunk that are held back, until the end of the tick or for as long as the message is corked. */
export class Batch {
  readonly pieces: Piece[] = [];
  size: number = 0;

  /** How many bytes the chunk takes with its size line and its end. */
  get framedSize(): number {
    return this.size && this.size.toString(16).length + this.size + 4;
  }

  add(piece: Piece, size: number): void {
    this.pieces.push(piece);
    this.size += size;
  }
}

/** Sends a piece of the body, which takes `size` bytes. */
export function sendBody(message: Outgoing, piece: Piece, size: number): boolean {
  const socket = ownSocket(message);
  if (!message.chunkedEncoding) {
    if (socket && !socket.writableCorked) {
      socket.cork();
      process.nextTick(() => socket.uncork());
    }
    return send(message, piece.data, piece.encoding, piece.callback);
  }
  if (!socket && message._corks === 0) return sendChunk(message, [piece], size, "");
  if (!message._batch) {
    message._batch = new Batch();
    if (message._corks === 0) process.nextTick(sendBatch, message);
  }
  message._batch.add(piece, size);
  return message.writableLength < message.writableHighWaterMark;
}

export function sendBatch(message: Outgoing): void {
  const batch = message._batch;
  if (!batch || message._corks > 0) return;
  message._batch = undefined;
  sendChunk(message, batch.pieces, batch.size, "");
  if (ownSocket(message)) drain(message);
}

/** Sends the last piece of the body and whatever ends it, past any cork. */
export function sendLast(message: Outgoing, data: Data, encoding: string | undefined, done: Done): void {
  const batch = message._batch;
  message._batch = undefined;
  message._corks = 0;
  if (message._hasBody && message.chunkedEncoding) {
    const pieces = batch?.pieces ?? [];
    if (data.length > 0) pieces.push({ data, encoding, callback: undefined });
    sendChunk(message, pieces, (batch?.size ?? 0) + sizeOf(data, encoding), `0\r\n${message._trailer}\r\n`, done);
  } else {
    send(message, data, data.length > 0 ? encoding : "latin1", done);
  }
  const { socket } = message;
  for (let corks = socket?.writableCorked ?? 0; corks > 0; corks--) socket.uncork();
}
