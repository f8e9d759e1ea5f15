// `Duplex`: a stream with both sides, which are independent of each other.

import { callable } from "../../internal/classes.ts";
import { absent } from "../../internal/linked.ts";
import type { StreamLike, StreamOptions } from "../base.ts";
import { Writable, type Writer, WRITING_EVENTS, WRITING_METHODS } from "../writable.ts";
import { borrowMembers, Closing } from "./closing.ts";
import { Readable, type Reader } from "./readable.ts";
import { ReadableState } from "./reading.ts";
import { setUp } from "./setup.ts";
import { WritableState } from "./writing.ts";

const METHODS = ["read", ...WRITING_METHODS];
const EVENTS = [...WRITING_EVENTS, "data", "end", "readable"];

export function initializeDuplex(stream: StreamLike, given?: StreamOptions | null): void {
  const options = given ?? {};
  const reading = new ReadableState(stream, options, "readable");
  stream._readableState = reading;
  const writing = new WritableState(stream, options, "writable");
  stream._writableState = writing;
  stream.allowHalfOpen = options.allowHalfOpen !== false;
  if (options.readable === false) {
    reading.readable = false;
    reading.ended = reading.endEmitted = true;
  }
  if (options.writable === false) {
    writing.writable = false;
    writing.ending = writing.ended = writing.finished = true;
  }
  setUp(stream, options, METHODS, EVENTS);
}

/** The writing members are borrowed below. This declares them. */
interface Both extends Reader, Omit<Writer, keyof Reader> {
  _writableState: WritableState;
  _write(chunk: any, encoding: string, done: Callback): void;
  _writev?(writes: any[], done: Callback): void;
  _final?(done: Callback): void;
  write(chunk: any, encoding?: string | Callback | null, callback?: Callback): boolean;
}

export const Duplex = callable(
  class Duplex extends (Readable as unknown as new (options?: unknown) => Both) {
    declare allowHalfOpen: boolean;
  },
  initializeDuplex,
);

export type Duplexer = InstanceType<typeof Duplex>;

borrowMembers(Duplex.prototype, Writable.prototype, ["pipe", "writableAborted", ...Reflect.ownKeys(Closing.prototype)]);
Object.assign(Duplex, { fromWeb: absent("Duplex.fromWeb"), toWeb: absent("Duplex.toWeb") });
