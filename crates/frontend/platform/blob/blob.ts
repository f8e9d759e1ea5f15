// https://w3c.github.io/FileAPI/#blob-section and #file-section

import { bytesOfView, isArrayBuffer } from "../buffer/encodings.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { cloneBy } from "../internal/cloning.ts";
import { coded, inspectCustom, missingArguments, wrongType, wrongValue } from "../internal/errors.ts";
import { linked } from "../internal/linked.ts";
import { wrongThis } from "../web/event.ts";
import type { ReadableStream } from "../webstreams/readable.ts";
import { CONTENTS, Contents, decodeText, isBlob, type Part } from "./contents.ts";
import { findObjectUrl } from "./urls.ts";

interface BlobOptions {
  endings?: unknown;
  type?: unknown;
  lastModified?: unknown;
}

function partsOf(source: any, hasNativeEndings: boolean): Part | Part[] {
  if (isBlob(source)) return source[CONTENTS].parts;
  if (ArrayBuffer.isView(source)) return source.byteLength === 0 ? [] : new Uint8Array(bytesOfView(source));
  if (isArrayBuffer(source)) return source.byteLength === 0 ? [] : new Uint8Array(source).slice();
  return new Uint8Array($Bytes.encode(hasNativeEndings ? source.replaceAll("\r\n", "\n") : source, "utf8"));
}

function contentsOfSources(sources: any, options: BlobOptions): Contents {
  const iterate = Object(sources) === sources && sources[Symbol.iterator];
  if (typeof iterate !== "function")
    throw coded(TypeError, "ERR_INVALID_ARG_TYPE", "Value cannot be converted to sequence.");
  const isBinary = (source: unknown): boolean => isBlob(source) || ArrayBuffer.isView(source) || isArrayBuffer(source);
  const sequence = { [Symbol.iterator]: () => iterate.call(sources) };
  const converted = Array.from(sequence, (source) => (isBinary(source) ? source : `${source}`));
  const { endings = "transparent" } = options;
  const style = `${endings}`;
  if (style !== "transparent" && style !== "native") throw wrongValue("options.endings", style);
  return new Contents(converted.flatMap((source) => partsOf(source, style === "native")));
}

function normalType(given: unknown = ""): string {
  const type = `${given}`;
  return /[^ -~]/.test(type) ? "" : type.toLowerCase();
}

/** An index into so many bytes, which counts from the end if it is negative. A half is rounded to the even neighbour. */
function positionOf(given: unknown, size: number): number {
  const number = +(given as number) || 0;
  const index = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return index < 0 ? Math.max(size + index, 0) : Math.min(index, size);
}

function contentsOf(blob: any): Contents {
  if (!isBlob(blob)) throw wrongThis("Blob");
  return blob[CONTENTS];
}

export class Blob {
  readonly [CONTENTS]: Contents;
  readonly #type: string;

  /** The platform may give it contents in place of sources, and the type is then taken as it is. */
  constructor(sources: unknown = [], options: BlobOptions | null = null) {
    if (options !== null && Object(options) !== options) throw wrongType("options", "a dictionary", options);
    const isMade = sources instanceof Contents;
    this[CONTENTS] = isMade ? sources : contentsOfSources(sources, options ?? {});
    this.#type = isMade ? (options!.type as string) : normalType(options?.type);
  }

  get size(): number {
    return contentsOf(this).size;
  }

  get type(): string {
    contentsOf(this);
    return this.#type;
  }

  slice(start: unknown = 0, end: unknown = Infinity, type: unknown = ""): Blob {
    const contents = contentsOf(this);
    const part = contents.slice(positionOf(start, contents.size), positionOf(end, contents.size));
    return new Blob(part, { type: normalType(type) });
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return await contentsOf(this).read();
  }

  async bytes(): Promise<Uint8Array> {
    return new Uint8Array(await contentsOf(this).read());
  }

  async text(): Promise<string> {
    return decodeText(new Uint8Array(await contentsOf(this).read()));
  }

  stream(): ReadableStream {
    return linked("byteStreamOf")(contentsOf(this).chunks());
  }

  textStream(): ReadableStream {
    return linked("textStreamOf")(contentsOf(this).chunks());
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { size: this.size, type: this.type }, depth, options);
  }
}
webInterface(Blob);

function cloneable(blob: Blob): Part[] {
  if (blob[CONTENTS].isInMemory) return blob[CONTENTS].parts;
  throw coded(TypeError, "ERR_INVALID_STATE", "Invalid state: File-backed Blobs are not cloneable");
}
cloneBy(
  Blob,
  (blob) => ({ parts: cloneable(blob), type: blob.type }),
  (data) => new Blob(new Contents(data.parts), data),
);

export class File extends Blob {
  readonly #name: string;
  readonly #lastModified: number;

  constructor(sources: unknown, name: unknown, options: BlobOptions | null = null) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the class
    if (arguments.length < 2) throw missingArguments("fileBits", "fileName");
    super(sources, options);
    const time = options?.lastModified;
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = time === undefined ? Date.now() : +(time as number) || 0;
  }

  get name(): string {
    if (!(#name in Object(this))) throw wrongThis("File");
    return this.#name;
  }

  get lastModified(): number {
    if (!(#name in Object(this))) throw wrongThis("File");
    return this.#lastModified;
  }

  override [inspectCustom](depth: number, options: object): unknown {
    const { size, type, name, lastModified } = this;
    return showWith(this, { size, type, name, lastModified }, depth, options);
  }
}
webInterface(File);
cloneBy(
  File,
  (file) => ({ parts: cloneable(file), type: file.type, name: file.name, lastModified: file.lastModified }),
  (data) => new File(new Contents(data.parts), data.name, data),
);

export function resolveObjectURL(url: unknown): Blob | undefined {
  const blob = findObjectUrl(`${url}`);
  return blob && new Blob(blob[CONTENTS], blob);
}
