// https://streams.spec.whatwg.org/#rs-transfer: a stream that is transferred stays, and is piped to its successor.

import { cloneError, type Move } from "../../messaging/transfer.ts";
import { ignore } from "../arguments.ts";
import { pipe } from "./pipe.ts";
import type { ReadableCore } from "./readable.ts";
import { TransformCore } from "./transform.ts";
import type { WritableCore } from "./writable.ts";

function unlocked<Core extends ReadableCore | WritableCore>(stream: Core): Core {
  if (!stream.isLocked) return stream;
  throw cloneError(`Cannot transfer a locked ${stream.side === "readable" ? "Readable" : "Writable"}Stream`);
}

/** What passes on a copy of each chunk. */
function newRelay(): TransformCore {
  const relay: TransformCore = new TransformCore({ transform: (chunk) => relay.enqueue(structuredClone(chunk)) });
  return relay.start();
}

export function relayFrom(source: ReadableCore): Move<ReadableCore> {
  unlocked(source);
  const { input, output } = newRelay();
  return { copy: output.stream, commit: () => void pipe(unlocked(source), input, {}).catch(ignore) };
}

export function relayTo(target: WritableCore): Move<WritableCore> {
  unlocked(target);
  const { input, output } = newRelay();
  return { copy: input, commit: () => void pipe(output.stream, unlocked(target), {}).catch(ignore) };
}
