// A readable stream of the values of an iterable.

import { Bytes } from "../buffer/buffer.ts";
import { wrongType } from "../internal/errors.ts";
import type { Done, StreamOptions } from "./base.ts";
import { Readable, type Reader } from "./core/readable.ts";
import { nullValue } from "./errors.ts";

type AnyIterator = Iterator<any> | AsyncIterator<any>;

/** Pushes values until the stream is full or the iterator is done. It waits only for what is asynchronous. */
async function pour(iterator: AnyIterator, isAsync: boolean, stream: Reader, onFull: () => void): Promise<void> {
  try {
    for (;;) {
      const { value, done } = isAsync ? await iterator.next() : (iterator.next() as IteratorResult<any>);
      if (done) return void stream.push(null);
      const chunk = typeof value?.then === "function" ? await value : value;
      if (chunk === null) throw nullValue();
      if (!stream.push(chunk)) return onFull();
    }
  } catch (error) {
    stream.destroy(error);
  }
}

/** Lets the iterator clean up. A generator can catch the error that its stream was destroyed with. */
async function close(iterator: AnyIterator, error: unknown): Promise<void> {
  if (error !== undefined && error !== null && typeof iterator.throw === "function") {
    const { value, done } = await iterator.throw(error);
    await value;
    if (done) return;
  }
  if (typeof iterator.return === "function") await (await iterator.return()).value;
}

export function readableFrom<Made extends Reader = Reader>(
  source: any,
  options?: StreamOptions,
  Class = Readable as unknown as new (
    options: StreamOptions,
  ) => Made,
): Made {
  if (typeof source === "string" || source instanceof Bytes) {
    const read = function (this: Reader): void {
      this.push(source);
      this.push(null);
    };
    return new Class({ objectMode: true, ...options, read });
  }
  const isAsync = Boolean(source?.[Symbol.asyncIterator]);
  if (!isAsync && !source?.[Symbol.iterator]) throw wrongType("iterable", "an instance of Iterable", source);
  const iterator: AnyIterator = source[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let isPouring = false;
  const onFull = (): void => {
    isPouring = false;
  };
  stream._read = () => {
    if (isPouring) return;
    isPouring = true;
    pour(iterator, isAsync, stream, onFull);
  };
  stream._destroy = (reason: unknown, done: Done) => {
    close(iterator, reason).then(
      () => process.nextTick(done, reason),
      (error) => process.nextTick(done, error || reason),
    );
  };
  return stream;
}
