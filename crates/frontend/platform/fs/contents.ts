// Reading and writing whole files.

import { Buffer } from "../buffer/buffer.ts";
import { bytesOf } from "../buffer/encodings.ts";
import { checkBoolean } from "../internal/checks.ts";
import { wrongType, wrongValue } from "../internal/errors.ts";
import { type Options, optionsOf, type Path } from "./arguments.ts";
import { open, withOpened } from "./descriptors.ts";
import { promiseOf } from "./operation.ts";
import { checkView, writeAll } from "./transfers.ts";
import { abortable, awaiting, checkNotAborted, giving, now, system, type Work } from "./work.ts";

type File = Path | number;

const isDescriptor = (file: unknown): file is number => typeof file === "number" && file === (file | 0);

/** Gives a function that lends the file's descriptor. A file that is named by its path is closed afterwards. */
function lenderOf(file: File, flag: unknown, mode?: unknown): <T>(use: (descriptor: number) => Work<T>) => Work<T> {
  if (isDescriptor(file)) return (use) => use(file);
  const opening = open(file, flag, mode);
  return (use) => withOpened(opening, use);
}

/** Moves a file's contents to the buffer that the program has brought, or that its function makes for their size. */
function moveToBuffer(contents: ArrayBuffer, buffer: unknown): Uint8Array {
  const size = contents.byteLength;
  const bytes = checkView(typeof buffer === "function" ? buffer(size) : buffer, "options.buffer()");
  if (bytes.length < size) {
    throw wrongValue("options.buffer.byteLength", bytes.length, `is smaller than the file size of ${size} bytes`);
  }
  bytes.set(new Uint8Array(contents));
  return Buffer.from(bytes.buffer, bytes.byteOffset, size);
}

export function readFile(file: File, options?: unknown): Work<string | Uint8Array> {
  const { encoding, flag, signal, buffer } = optionsOf(options);
  if (buffer !== undefined && typeof buffer !== "function" && !ArrayBuffer.isView(buffer)) {
    throw wrongType("options.buffer", "of type function or an instance of Buffer, TypedArray, or DataView", buffer);
  }
  const lend = lenderOf(file, flag);
  const present = (contents: ArrayBuffer): string | Uint8Array => {
    const bytes = buffer ? moveToBuffer(contents, buffer) : Buffer.from(contents);
    return encoding ? bytes.toString(encoding) : bytes;
  };
  return abortable(
    signal,
    giving(
      lend((descriptor) => system($Files.readAll, descriptor)),
      present,
    ),
  );
}

export function readFileSync(file: File, options?: unknown): string | Uint8Array {
  return now(readFile(file, options));
}

export const flushOf = (options: Options): boolean => checkBoolean(options.flush ?? false, "options.flush");

function writeWhole(file: File, data: unknown, given: unknown, usualFlag: string): Work {
  const options = optionsOf(given);
  const flush = flushOf(options);
  const bytes = bytesOf(data, options.encoding, "data");
  const lend = lenderOf(file, options.flag || usualFlag, options.mode);
  function* write(descriptor: number): Work {
    yield* writeAll(descriptor, bytes);
    if (flush) yield* system($Files.fsync, descriptor);
  }
  return abortable(options.signal, lend(write));
}

export const writeFile = (file: File, data: unknown, options?: unknown): Work => writeWhole(file, data, options, "w");
export const appendFile = (file: File, data: unknown, options?: unknown): Work => writeWhole(file, data, options, "a");

/** Each chunk is written before the next is asked for, so its buffer may be reused and a failure keeps what came. */
function writeChunks(file: File, chunks: AsyncIterable<any>, given: unknown, usualFlag: string): Work {
  const options = optionsOf(given);
  const { encoding, signal } = options;
  const flush = flushOf(options);
  const lend = lenderOf(file, options.flag || usualFlag, options.mode);
  async function writeEach(descriptor: number): Promise<void> {
    for await (const chunk of chunks) {
      checkNotAborted(signal);
      const bytes = ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk, encoding || "utf8");
      await promiseOf(() => writeAll(descriptor, checkView(bytes, "data")));
      checkNotAborted(signal);
    }
  }
  function* write(descriptor: number): Work {
    yield* awaiting(writeEach(descriptor));
    if (flush) yield* system($Files.fsync, descriptor);
  }
  return abortable(signal, lend(write));
}

/** The forms with promises also take an iterable of chunks. */
export function writeAnything(file: File, data: any, options: unknown, usualFlag: string): Work<unknown> {
  const isIterable = typeof (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]) === "function";
  const hasChunks = isIterable && typeof data !== "string" && !ArrayBuffer.isView(data);
  return (hasChunks ? writeChunks : writeWhole)(file, data, options, usualFlag);
}
