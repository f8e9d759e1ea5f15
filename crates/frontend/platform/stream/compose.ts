// A pipeline as one duplex stream, which is written at its first stage and read at its last.

import { missingArguments, wrongValue } from "../internal/errors.ts";
import { destroy } from "./abort.ts";
import { Adapter, forwardWrites } from "./adapter.ts";
import type { StreamLike } from "./base.ts";
import type { Duplexer } from "./core/duplex.ts";
import { duplexFrom } from "./duplex_from.ts";
import { finished } from "./finished.ts";
import { readableFromWeb, writableFromWeb } from "./from_web.ts";
import { connect } from "./pipeline.ts";
import { isReadable, isStream, isWebPair, isWritable } from "./status.ts";

function checkJoints(stages: StreamLike[], given: unknown[]): void {
  for (const [index, stage] of stages.entries()) {
    if (!isStream(stage)) continue;
    const refuse = (reason: string): Error => wrongValue(`streams[${index}]`, given[index], reason);
    if (index < stages.length - 1 && !isReadable(stage)) throw refuse("must be readable");
    if (index > 0 && !isWritable(stage)) throw refuse("must be writable");
  }
}

/** Lets the last stage flow into a stream, whenever that has room. */
function flowInto(stream: Duplexer, last: StreamLike): void {
  stream._read = () => last.resume();
  last.on("data", (chunk: unknown) => stream.push(chunk) || last.pause());
  last.on("end", () => stream.push(null));
}

export function compose(...given: any[]): Duplexer {
  if (given.length === 0) throw missingArguments("streams");
  if (given.length === 1) return duplexFrom(given[0]);
  const isOutermost = (index: number): boolean => index === 0 || index === given.length - 1;
  const stages = given.map((stage, index) =>
    typeof stage === "function" && isOutermost(index) ? duplexFrom(stage) : stage,
  );
  checkJoints(stages, given);
  const first = isWebPair(stages[0]) ? writableFromWeb(stages[0].writable) : stages[0];
  const end = connect(stages, {}, (error) => {
    adapter.settle(error);
    if (!options.readable && !options.writable) adapter.stream.destroy();
  });
  const last = isWebPair(end) ? readableFromWeb(end.readable).pause() : end;
  const options = {
    readable: Boolean(isReadable(last)),
    writable: Boolean(isWritable(first)),
    readableObjectMode: Boolean(last.readableObjectMode),
    writableObjectMode: Boolean(first.writableObjectMode),
  };
  const adapter = new Adapter(options, (error) => isStream(end) && destroy(end, error));
  // The pipeline has the web's streams themselves, and knows nothing of those that stand for their outer sides.
  for (const side of [first, last]) {
    if (side !== stages[0] && side !== end) side.on("error", (error: unknown) => adapter.settle(error));
  }
  if (options.writable) forwardWrites(adapter.stream, first, (finish) => finished(last, finish));
  if (options.readable) flowInto(adapter.stream, last);
  return adapter.stream;
}
