// Streams of the bytes that the platform has, or of their text.

import { TextDecoder } from "../web/encoding.ts";
import { ByteController } from "./core/bytes.ts";
import { DefaultController } from "./core/controller.ts";
import type { ReadableCore } from "./core/readable.ts";

/** No chunk may be empty, and each gives up its buffer. Nothing is taken until the stream is read. */
export function streamOfBytes(chunks: AsyncIterator<Uint8Array>): ReadableCore {
  const pull = async (): Promise<void> => {
    const { value, done } = await chunks.next();
    if (done) controller.end();
    else controller.enqueue(value);
  };
  const controller = new ByteController({ pull, cancel: (reason) => chunks.return?.(reason) });
  return controller.start().stream;
}

export function streamOfText(chunks: AsyncIterator<Uint8Array>): ReadableCore {
  const decoder = new TextDecoder();
  const pull = async (): Promise<void> => {
    const { value, done } = await chunks.next();
    const text = done ? decoder.decode() : decoder.decode(value, { stream: true });
    if (text) controller.enqueue(text);
    if (done) controller.close();
    else if (!text) await pull();
  };
  const controller = new DefaultController({ pull, cancel: (reason) => chunks.return?.(reason) }, 0);
  return controller.start().stream;
}
