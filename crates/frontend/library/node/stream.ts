import "./events.ts";

import { addAbortSignal, defaultMarks, Stream as Bare } from "../stream/base.ts";
import { Duplex, PassThrough, Transform } from "../stream/duplex.ts";
import { finished } from "../stream/finished.ts";
import { pipeline, promises } from "../stream/pipeline.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";

export { addAbortSignal, Duplex, finished, PassThrough, pipeline, promises, Readable, Transform, Writable };

export const getDefaultHighWaterMark = (ofObjects: boolean): number => defaultMarks[ofObjects ? "objects" : "bytes"];

export function setDefaultHighWaterMark(ofObjects: boolean, mark: number): void {
  defaultMarks[ofObjects ? "objects" : "bytes"] = mark;
}

Object.assign(pipeline, { [Symbol.for("nodejs.util.promisify.custom")]: promises.pipeline });

export const Stream = Object.assign(Bare, {
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  pipeline,
  addAbortSignal,
  finished,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  promises,
  Stream: Bare,
});

export default Stream;
