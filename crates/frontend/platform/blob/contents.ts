// The bytes of a `Blob`. They never change, so blobs share them freely.

import { joinBytes } from "../buffer/encodings.ts";

/** The key under which a blob has its contents. It lets any file tell a blob without importing the class. */
export const CONTENTS: unique symbol = Symbol("contents");

/** Bytes that are read only when they are asked for, as a file's are. */
export interface Stored {
  readonly length: number;
  subarray(start: number, end: number): Stored;
  /** Each chunk has a buffer of its own. */
  chunks(): AsyncIterable<Uint8Array>;
}

export type Part = Uint8Array | Stored;

export class Contents {
  readonly parts: Part[];
  readonly size: number;

  constructor(parts: Part[]) {
    this.parts = parts;
    this.size = parts.reduce((sum, part) => sum + part.length, 0);
  }

  get isInMemory(): boolean {
    return this.parts.every((part) => part instanceof Uint8Array);
  }

  slice(start: number, end: number): Contents {
    const parts = [];
    let offset = 0;
    for (const part of this.parts) {
      const from = Math.max(start - offset, 0);
      const to = Math.min(end - offset, part.length);
      if (from < to) parts.push(part.subarray(from, to));
      offset += part.length;
    }
    return new Contents(parts);
  }

  /** Each chunk is a copy, and none is empty. */
  async *chunks(): AsyncGenerator<Uint8Array> {
    for (const part of this.parts) {
      if (!(part instanceof Uint8Array)) yield* part.chunks();
      else if (part.length > 0) yield part.slice();
    }
  }

  /** A copy of it all. */
  async read(): Promise<ArrayBuffer> {
    if (this.isInMemory) return joinBytes(this.parts as Uint8Array[], this.size);
    const chunks = [];
    for await (const chunk of this.chunks()) chunks.push(chunk);
    return joinBytes(chunks);
  }
}

export const isBlob = (value: any): boolean => value?.[CONTENTS] instanceof Contents;

/** https://encoding.spec.whatwg.org/#utf-8-decode */
export function decodeText(bytes: Uint8Array): string {
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return $Bytes.decode(bytes, "utf8", hasMark ? 3 : 0, bytes.length);
}
