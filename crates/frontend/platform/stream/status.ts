// What can be told of a stream from outside. Packages bring streams of their own, so this goes by the members that a
// value has, and never by its class. An answer of `null` means that the value does not say.

import { findReadable, findWritable } from "../webstreams/brand.ts";
import type { ReadableCore } from "../webstreams/core/readable.ts";
import type { WritableCore } from "../webstreams/core/writable.ts";
import type { StreamLike } from "./base.ts";

const has = (value: any, method: PropertyKey): boolean => typeof value?.[method] === "function";

export const isIterable = (value: unknown): boolean => has(value, Symbol.asyncIterator) || has(value, Symbol.iterator);
export const isAsyncIterable = (value: unknown): boolean => has(value, Symbol.asyncIterator);

export const isStream = (value: any): boolean =>
  Boolean(value?._readableState || value?._writableState) ||
  (has(value, "on") && (has(value, "write") || has(value, "pipe")));

/** The core of one of the web's streams. */
export const findWebCore = (value: unknown): ReadableCore | WritableCore | undefined =>
  findReadable(value) ?? findWritable(value);

/** Whether a value is the web's kind of transform: a readable and a writable stream. */
export const isWebPair = (value: any): boolean =>
  Boolean(findReadable(value?.readable) && findWritable(value.writable));

export const isWebStream = (value: unknown): boolean => findWebCore(value) !== undefined || isWebPair(value);

export function hasReadableSide(value: any): boolean {
  if (!has(value, "pipe") || !has(value, "on")) return false;
  return !value._writableState || (Boolean(value._readableState) && value._readableState.readable !== false);
}

export function hasWritableSide(value: any): boolean {
  return has(value, "write") && has(value, "on") && (!value._readableState || value._writableState?.writable !== false);
}

/** Whether either side's state has a flag set. */
export const eitherSide = (stream: StreamLike, flag: string): boolean =>
  Boolean(stream._readableState?.[flag] || stream._writableState?.[flag]);

/** The streams that have been destroyed and keep no record of that themselves. */
const destroyed = new WeakSet<object>();

export function markDestroyed(stream: StreamLike): void {
  destroyed.add(stream);
}

export function isDestroyed(stream: StreamLike): boolean | null {
  if (!isStream(stream)) return null;
  return Boolean(stream.destroyed) || eitherSide(stream, "destroyed") || destroyed.has(stream);
}

export function isClosed(stream: StreamLike): boolean {
  return typeof stream.closed === "boolean" ? stream.closed : eitherSide(stream, "closed");
}

/** Whether `end` has been emitted. */
export function hasEnded(stream: StreamLike): boolean {
  return hasReadableSide(stream) && !stream._readableState?.errored && stream._readableState?.endEmitted === true;
}

/** Whether all data has been read, even if `end` is yet to be emitted. */
export function isExhausted(stream: StreamLike): boolean {
  const state = stream._readableState;
  return (
    hasEnded(stream) || (hasReadableSide(stream) && !state?.errored && state?.ended === true && state.length === 0)
  );
}

/** Whether `finish` has been emitted. */
function hasFinished(stream: StreamLike): boolean {
  const state = stream._writableState;
  return hasWritableSide(stream) && (stream.writableFinished === true || (!state?.errored && state?.finished === true));
}

/** Whether all data has been written, even if `finish` is yet to be emitted. */
export function isFlushed(stream: StreamLike): boolean {
  const state = stream._writableState;
  return (
    hasFinished(stream) || (hasWritableSide(stream) && !state?.errored && state?.ended === true && state.length === 0)
  );
}

const isWebAnd = (core: { status: string } | undefined, status: string): boolean | null =>
  core ? core.status === status : null;

export function isReadable(stream: StreamLike): boolean | null {
  if (typeof stream?.readable !== "boolean") return isWebAnd(findReadable(stream), "readable");
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

export function isWritable(stream: StreamLike): boolean | null {
  if (typeof stream?.writable !== "boolean") return isWebAnd(findWritable(stream), "writable");
  const isEnded = stream.writableEnded === true || stream._writableState?.ended === true;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !isEnded;
}

/** Whether nothing more can come of a stream. */
export function isSpent(stream: StreamLike): boolean {
  return Boolean(isDestroyed(stream)) || (!isReadable(stream) && !isWritable(stream));
}

export const isDisturbed = (stream: StreamLike): boolean =>
  Boolean(stream?.readableDidRead || stream?.readableAborted || findReadable(stream)?.isDisturbed);

export function isErrored(stream: StreamLike): boolean {
  if (findWebCore(stream)?.status === "errored") return true;
  const state = stream?._readableState ?? stream?._writableState;
  return Boolean(stream?.readableErrored ?? stream?.writableErrored ?? state?.errorEmitted ?? state?.errored);
}

/** The error that a stream has met, if any. */
export function errorOf(stream: StreamLike): unknown {
  const error = stream._writableState?.errored || stream._readableState?.errored;
  // Older streams record only that there was one.
  return error && error !== true ? error : undefined;
}

/** Whether a stream is going to close by itself once it is done. */
export function closesItself(stream: StreamLike): boolean {
  const state = stream._writableState ?? stream._readableState;
  return Boolean(state?.autoDestroy && state.emitClose && state.closed === false);
}
