// What is too large for its users to import. The front end brings the file in if a program spells a name that needs it
// (see `needs.rs`), and the file then leaves here what those users call.

import type { Blob } from "../blob/blob.ts";
import type { ReadableStream } from "../webstreams/readable.ts";
import { unsupported } from "./errors.ts";

interface Linked {
  Blob: typeof Blob;
  ReadableStream: typeof ReadableStream;
  byteStreamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream;
  textStreamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream;
  WebSocket: unknown;
  Worker: unknown;
  subtle: object;
  toCryptoKey: Callback;
  CloseEvent: unknown;
  MessageEvent: unknown;
}

const present: Partial<Linked> = {};

export function link(members: Partial<Linked>): void {
  Object.assign(present, members);
}

/** A function in the place of one that is not linked, which throws when it is used. */
export function absent(name: string): (...values: unknown[]) => never {
  return function Absent(): never {
    throw unsupported(`Reaching ${name} by a name that the program does not spell`);
  };
}

export function linked<Name extends keyof Linked>(name: Name): Linked[Name] {
  return present[name] ?? (absent(name) as unknown as Linked[Name]);
}

/** Defines those of some globals that are not linked. The names have spaces between. */
export function standIn(names: string): void {
  for (const name of names.split(" ")) {
    if (!(name in globalThis)) $Platform.global(name, absent(name));
  }
}
