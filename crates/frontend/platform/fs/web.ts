// A file as a `Blob`, or as one of the web's streams.

import { Contents, type Stored } from "../blob/contents.ts";
import { checkBoolean, checkObject, checkString } from "../internal/checks.ts";
import { linked } from "../internal/linked.ts";
import { emitWarning } from "../internal/warnings.ts";
import { DOMException } from "../web/exception.ts";
import { type Path, pathOf } from "./arguments.ts";
import { close, open } from "./descriptors.ts";
import type { FileHandle } from "./handle.ts";
import { fstat, stat } from "./metadata.ts";
import { promiseOf } from "./operation.ts";
import { read } from "./transfers.ts";
import { now } from "./work.ts";

const CHUNK_SIZE = 64 * 1024;

interface Reading {
  bytesRead: number;
}

/** What tells whether a file has changed. */
interface Version {
  size: number;
  mtimeMs: number;
}

/** Some of a file as it was. It cannot be read once the file has changed. */
class FileRange implements Stored {
  readonly #path: Path;
  readonly #version: Version;
  readonly #start: number;
  readonly length: number;

  constructor(path: Path, version: Version, start: number, length: number) {
    this.#path = path;
    this.#version = version;
    this.#start = start;
    this.length = length;
  }

  subarray(start: number, end: number): Stored {
    return new FileRange(this.#path, this.#version, this.#start + start, end - start);
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    let offset = 0;
    do {
      const chunk = await this.#read(offset).catch(() => undefined);
      if (!chunk) throw new DOMException("The blob could not be read", "NotReadableError");
      offset += chunk.length;
      if (chunk.length > 0) yield chunk;
    } while (offset < this.length);
  }

  /** The file is opened for each chunk, since nothing would close it for a reader that walks away. */
  async #read(offset: number): Promise<Uint8Array | undefined> {
    const buffer = new Uint8Array(Math.min(this.length - offset, CHUNK_SIZE));
    const descriptor = await promiseOf(() => open(this.#path, "r", undefined));
    try {
      const position = this.#start + offset;
      const { bytesRead } = (await promiseOf(() => read(descriptor, { buffer, position }))) as Reading;
      const { size, mtimeMs } = (await promiseOf(() => fstat(descriptor, undefined))) as Version;
      const isSame = size === this.#version.size && mtimeMs === this.#version.mtimeMs;
      return isSame && bytesRead === buffer.length ? buffer : undefined;
    } finally {
      await promiseOf(() => close(descriptor));
    }
  }
}

export function openAsBlobSync(path: Path, options: unknown = {}): object {
  const type = checkString(checkObject(options, "options").type || "", "options.type");
  const version = now(stat(pathOf(path), undefined)) as Version;
  return new (linked("Blob"))(new Contents([new FileRange(path, version, 0, version.size)]), { type });
}

export const openAsBlob = (path: Path, options: unknown = {}): Promise<object> =>
  Promise.resolve(openAsBlobSync(path, options));

/** The stream ends when the handle is closed. */
export function webStreamOf(handle: FileHandle, options: unknown): object {
  const { type = "bytes", autoClose = false } = checkObject(options, "options");
  checkBoolean(autoClose, "options.autoClose");
  if (type !== "bytes") {
    emitWarning(
      'A non-"bytes" options.type has no effect. A byte-oriented steam is always created.',
      "ExperimentalWarning",
    );
  }
  let isOver = false;
  const end = (controller: any): void => {
    if (isOver) return;
    isOver = true;
    controller.close();
    controller.byobRequest?.respond(0);
  };
  const pull = async (controller: any): Promise<void> => {
    // The system writes to a buffer of ours, since the reader's may be detached meanwhile.
    const buffer = new Uint8Array(controller.byobRequest?.view.length ?? CHUNK_SIZE);
    const { bytesRead } = (await handle.read(buffer)) as Reading;
    if (bytesRead === 0) await (autoClose ? handle.close() : end(controller));
    else if (!isOver) controller.enqueue(buffer.subarray(0, bytesRead));
  };
  const cancel = (): unknown => {
    isOver = true;
    return autoClose && handle.close();
  };
  const start = (controller: unknown): void => void handle.once("close", () => end(controller));
  return new (linked("ReadableStream"))({ type: "bytes", autoAllocateChunkSize: 16 * 1024, start, pull, cancel });
}
