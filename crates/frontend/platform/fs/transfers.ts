// Reading and writing a part of an open file.

import { Buffer } from "../buffer/buffer.ts";
import { bytesOf, bytesOfView, findEncoding, joinBytes } from "../buffer/encodings.ts";
import { checkInt32, checkInteger, checkObject } from "../internal/checks.ts";
import { outOfRange, wrongType, wrongValue } from "../internal/errors.ts";
import { descriptorOf } from "./arguments.ts";
import { giving, instant, now, system, type Work } from "./work.ts";

/** A part of a buffer, and where in the file it comes from or goes. Nothing in it has been checked. */
interface Extent {
  offset?: any;
  length?: any;
  position?: unknown;
}

const CURRENT_POSITION = -1;
const DEFAULT_BUFFER_SIZE = 16384;

export function checkView(view: unknown, name: string): Uint8Array {
  if (!ArrayBuffer.isView(view)) throw wrongType(name, "an instance of Buffer, TypedArray, or DataView", view);
  return bytesOfView(view);
}

function checkViews(views: unknown): Uint8Array[] {
  if (Array.isArray(views) && views.findIndex((view) => !ArrayBuffer.isView(view)) < 0) return views.map(bytesOfView);
  throw wrongType("buffers", "an ArrayBufferView[]", views);
}

function checkLength(length: number, room: number): void {
  if (length < 0) throw outOfRange("length", ">= 0", length);
  if (length > room) throw outOfRange("length", `<= ${room}`, length);
}

function checkPosition(position: unknown, length: number): number | bigint {
  if (position === undefined || position === null) return CURRENT_POSITION;
  if (typeof position === "number") return checkInteger(position, "position", -1);
  if (typeof position !== "bigint") throw wrongType("position", "of type bigint or integer", position);
  const most = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > most) throw outOfRange("position", `>= -1 && <= ${most}`, position);
  return position;
}

/** Only `read` checks its position. To the others, whatever is not a whole number means the current one. */
function positionOrCurrent(position: unknown): number {
  return Number.isSafeInteger(position) ? (position as number) : CURRENT_POSITION;
}

function extentOfOptions(options: unknown, bytes: Uint8Array): Extent {
  const { offset, length = bytes.length - (offset ?? 0), position } = checkObject(options ?? {}, "options");
  return { offset, length, position };
}

function readInto(descriptor: number, bytes: Uint8Array, extent: Extent): Work<number> {
  const offset = checkInteger(extent.offset ?? 0, "offset");
  const length = extent.length | 0;
  const position = checkPosition(extent.position, length);
  if (length === 0) return instant(() => 0);
  if (bytes.length === 0) throw wrongValue("buffer", bytes, "is empty and cannot be written");
  checkLength(length, bytes.length - offset);
  return system($Files.read, descriptor, bytes.subarray(offset, offset + length), position);
}

export function readSync(fd: number, buffer: ArrayBufferView, ...rest: unknown[]): number {
  const descriptor = descriptorOf(fd);
  const bytes = checkView(buffer, "buffer");
  const [offset, length, position] = rest;
  const hasOptions = rest.length <= 1 || typeof offset === "object";
  return now(readInto(descriptor, bytes, hasOptions ? extentOfOptions(offset, bytes) : { offset, length, position }));
}

/** After the descriptor come options that may hold the buffer, or the buffer and then options or an extent. */
export function read(fd: number, ...values: any[]): Work<object> {
  const descriptor = descriptorOf(fd);
  if (values.length <= 1 && !ArrayBuffer.isView(values[0])) {
    const { buffer = Buffer.alloc(DEFAULT_BUFFER_SIZE) } = checkObject(values[0] ?? {}, "options");
    values.unshift(buffer);
  }
  const [buffer, offset, length, position] = values;
  const bytes = checkView(buffer, "buffer");
  const extent = values.length <= 2 ? extentOfOptions(offset, bytes) : { offset, length, position };
  return giving(readInto(descriptor, bytes, extent), (bytesRead) => ({ __proto__: null, bytesRead, buffer }));
}

function writeView(descriptor: number, bytes: Uint8Array, extent: Extent): Work<number> {
  const offset = checkInteger(extent.offset ?? 0, "offset");
  if (offset > bytes.length) throw outOfRange("offset", `<= ${bytes.length}`, offset);
  const length = typeof extent.length === "number" ? extent.length : bytes.length - offset;
  checkLength(length, bytes.length - offset);
  checkInt32(length, "length", 0);
  const position = positionOrCurrent(extent.position);
  return system($Files.write, descriptor, bytes.subarray(offset, offset + length), position);
}

/** Text is followed by a position and an encoding, and a view by an extent or by options that hold one. */
function writeData(fd: number, data: unknown, [first, second, third]: unknown[]): Work<number> {
  const descriptor = descriptorOf(fd);
  if (ArrayBuffer.isView(data)) {
    const extent = typeof first === "object" && first ? first : { offset: first, length: second, position: third };
    return writeView(descriptor, bytesOfView(data), extent);
  }
  const encoding = findEncoding(second) ?? "utf8";
  if (encoding === "hex" && typeof data === "string" && data.length % 2 !== 0) {
    throw wrongValue("encoding", second, `is invalid for data of length ${data.length}`);
  }
  return writeView(descriptor, bytesOf(data, encoding, "buffer"), { position: first });
}

export function writeSync(fd: number, buffer: unknown, ...rest: unknown[]): number {
  return now(writeData(fd, buffer, rest));
}

export function write(fd: number, buffer: unknown, ...rest: unknown[]): Work<object> {
  return giving(writeData(fd, buffer, rest), (bytesWritten) => ({ __proto__: null, bytesWritten, buffer }));
}

/** It takes one call of the system, so that the parts are consecutive even if another process shares the file. */
function* scatter(descriptor: number, parts: Uint8Array[], position: unknown): Work<number> {
  const all = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  const count = yield* system($Files.read, descriptor, all, positionOrCurrent(position));
  let start = 0;
  for (const part of parts) {
    part.set(all.subarray(start, Math.min(start + part.length, count)));
    start += part.length;
  }
  return count;
}

function* gather(descriptor: number, parts: Uint8Array[], position: unknown): Work<number> {
  if (parts.length === 0) return 0;
  return yield* system($Files.write, descriptor, new Uint8Array(joinBytes(parts)), positionOrCurrent(position));
}

export function readvSync(fd: number, buffers: unknown, position?: unknown): number {
  return now(scatter(descriptorOf(fd), checkViews(buffers), position));
}

export function readv(fd: number, buffers: unknown, position?: unknown): Work<object> {
  const descriptor = descriptorOf(fd);
  const parts = checkViews(buffers);
  return giving(scatter(descriptor, parts, position), (bytesRead) => ({ __proto__: null, bytesRead, buffers }));
}

export function writevSync(fd: number, buffers: unknown, position?: unknown): number {
  return now(gather(descriptorOf(fd), checkViews(buffers), position));
}

export function writev(fd: number, buffers: unknown, position?: unknown): Work<object> {
  const descriptor = descriptorOf(fd);
  const parts = checkViews(buffers);
  return giving(gather(descriptor, parts, position), (bytesWritten) => ({ __proto__: null, bytesWritten, buffers }));
}

export function* writeAll(descriptor: number, bytes: Uint8Array): Work {
  let done = 0;
  while (done < bytes.length) done += yield* system($Files.write, descriptor, bytes.subarray(done), CURRENT_POSITION);
}
