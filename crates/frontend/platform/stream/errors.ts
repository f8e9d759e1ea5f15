// The errors of streams.

import { type Coded, coded, received, wrongType } from "../internal/errors.ts";

export const PREMATURE_CLOSE = "ERR_STREAM_PREMATURE_CLOSE";

export const prematureClose = (): Coded => coded(Error, PREMATURE_CLOSE, "Premature close");
export const calledTwice = (): Coded => coded(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times");
export const nullValue = (): Coded => coded(TypeError, "ERR_STREAM_NULL_VALUES", "May not write null values to stream");

export const notImplemented = (method: string): Coded =>
  coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", `The ${method}() method is not implemented`);

export const afterDestruction = (method: string): Coded =>
  coded(Error, "ERR_STREAM_DESTROYED", `Cannot call ${method} after a stream was destroyed`);

export const wrongChunk = (chunk: unknown): Coded =>
  wrongType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);

export const notAStream = (value: unknown): Coded =>
  wrongType("stream", "an instance of ReadableStream, WritableStream, or Stream", value);

export function wrongResult(expected: string, name: string, result: unknown): Coded {
  const message = `Expected ${expected} to be returned from the "${name}" function but got ${received(result)}.`;
  return coded(TypeError, "ERR_INVALID_RETURN_VALUE", message);
}

/** One error for two, either of which may be missing. It is worded as the main one is. */
export function bothErrors(main: any, other: unknown): unknown {
  if (!main || !other || main === other) return other || main;
  if (!Array.isArray(main.errors)) {
    return Object.assign(new AggregateError([main, other], main.message), { code: main.code });
  }
  main.errors.push(other);
  return main;
}
