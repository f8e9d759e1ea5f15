// The functions that compress or decompress one whole buffer.

import { Bytes } from "../buffer/buffer.ts";
import { joinBytes } from "../buffer/encodings.ts";
import { checkFunction } from "../internal/checks.ts";
import { inputOf, type Options } from "./options.ts";
import { tooLarge, type ZlibBase } from "./stream.ts";

type StreamClass = new (options?: Options) => ZlibBase;
type Result = Bytes | { buffer: Bytes; engine: ZlibBase };

const resultOf = (engine: ZlibBase, buffer: Bytes): Result => (engine._info ? { buffer, engine } : buffer);

export function synchronous(Class: StreamClass): (data: unknown, options?: Options) => Result {
  return function syncBufferWrapper(data, options) {
    const stream = new Class(options);
    return resultOf(stream, stream._processChunk(inputOf(data), stream._finishFlushFlag)!);
  };
}

function collect(stream: ZlibBase, input: Uint8Array, callback: Callback): void {
  const parts: Uint8Array[] = [];
  let length = 0;
  stream.on("data", (part: Uint8Array) => {
    parts.push(part);
    length += part.length;
    if (length > stream._maxOutputLength) stream.destroy(tooLarge(stream._maxOutputLength));
  });
  stream.on("error", callback);
  stream.on("end", () => {
    stream.close();
    callback(null, resultOf(stream, new Bytes(joinBytes(parts, length))));
  });
  // While it is corked, the stream learns that this chunk is its last, and so needs no further step to finish.
  stream.cork();
  stream.end(input);
}

export function withCallback(Class: StreamClass): (data: unknown, options?: unknown, callback?: unknown) => void {
  return function asyncBufferWrapper(data, options, callback) {
    const hasOptions = typeof options !== "function";
    const stream = new Class(hasOptions ? (options as Options) : undefined);
    const checked = checkFunction(hasOptions ? callback : options, "callback");
    collect(stream, inputOf(data), checked);
  };
}
