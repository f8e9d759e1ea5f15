// https://streams.spec.whatwg.org/#rs-transfer: a stream that is transferred stays, and is piped to its successor.

import { cloneError, type Move } from "../../messaging/transfer.ts";
import { ignore } from "../arguments.ts";
import { pipe } from "./pipe.ts";
import type { ReadableCore } from "./readable.ts";
import { TransformCore } from "./transform.ts";
import type { WritableCore } from "./writable.ts";

/** What passes on a copy of each chunk of a stream. */
function relayFor(stream: ReadableCore | WritableCore): TransformCore {
  if (stream.isLocked)
    throw cloneError(`Cannot transfer a locked ${stream.side === "readable" ? "Readable" : "Writable"}Stream`);
  const relay: TransformCore = new TransformCore({ transform: (chunk) => relay.enqueue(structuredClone(chunk)) });
  return relay.start();
}

export function relayFrom(source: ReadableCore): Move<ReadableCore> {
  const { input, output } = relayFor(source);
  return { copy: output.stream, commit: () => void pipe(source, input, {}).catch(ignore) };
}

export function relayTo(target: WritableCore): Move<WritableCore> {
  const { input, output } = relayFor(target);
  return { copy: input, commit: () => void pipe(output.stream, target, {}).catch(ignore) };
}
