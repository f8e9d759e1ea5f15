import "./events.ts";

import { hide } from "../internal/classes.ts";
import { addAbortSignal, destroy } from "../stream/abort.ts";
import { Stream as Bare } from "../stream/base.ts";
import { compose as bareCompose } from "../stream/compose.ts";
import { asBuffer, getDefaultHighWaterMark, setDefaultHighWaterMark } from "../stream/core/side.ts";
import { Duplex, PassThrough, Transform } from "../stream/duplex.ts";
import { duplexPair as bareDuplexPair } from "../stream/duplex_pair.ts";
import { finished as bareFinished } from "../stream/finished.ts";
import { pipeline as barePipeline } from "../stream/pipeline.ts";
import { promises as barePromises } from "../stream/promises.ts";
import { Readable } from "../stream/readable.ts";
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from "../stream/status.ts";
import { Writable } from "../stream/writable.ts";

export { addAbortSignal, destroy, Duplex, PassThrough, Readable, Transform, Writable };
export {
  getDefaultHighWaterMark,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  setDefaultHighWaterMark,
};

export const Stream = Object.assign(Bare, {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  duplexPair: bareDuplexPair,
  pipeline: barePipeline,
  addAbortSignal,
  finished: bareFinished,
  destroy,
  compose: bareCompose,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  promises: barePromises,
  Stream: Bare,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value: unknown): boolean => value instanceof Uint8Array,
  _uint8ArrayToBuffer: asBuffer,
});

// These need all that this file sets up, so they are defined here and not merely exported again.
export const { compose, duplexPair, finished, pipeline, promises } = Stream;

hide(finished, Symbol.for("nodejs.util.promisify.custom"), promises.finished);
hide(pipeline, Symbol.for("nodejs.util.promisify.custom"), promises.pipeline);

export default Stream;
