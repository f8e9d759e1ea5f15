// https://streams.spec.whatwg.org/#rs-transfer: a stream that is transferred stays, and is piped to its successor through a channel.

import { Mailbox } from "../../messaging/mailbox.ts";
import { isMainThread } from "../../messaging/thread.ts";
import { type Commit, cloneError, send, unwrap } from "../../messaging/transfer.ts";
import { ignore } from "../arguments.ts";
import { DefaultController } from "./controller.ts";
import { pipe } from "./pipe.ts";
import type { ReadableCore } from "./readable.ts";
import { Settlement } from "./settlement.ts";
import { WritableCore } from "./writable.ts";

/** The reading side sends `pull` when it wants a chunk. Either side may send `error`. */
type Note = [type: "chunk" | "close" | "error" | "pull", value?: unknown];

function open(port: object, hear: (note: Note) => void): Mailbox {
  const onClosed = (): void => hear(["error", cloneError("The other end of a transferred stream is gone")]);
  const mailbox = new Mailbox(port, { receive: (letter) => hear(unwrap(letter).data), onClosed });
  mailbox.listen(true);
  return mailbox;
}

/** Sends a last note. A reason that cannot be cloned is replaced by the error that says so. */
function finish(mailbox: Mailbox, note: Note): void {
  try {
    send(mailbox.port, note);
  } catch (error) {
    send(mailbox.port, ["error", error]);
  }
  mailbox.close();
}

/** The stream of the chunks that come to a port. It keeps the program alive only while it waits for one. */
export function readableFrom(port: object): ReadableCore {
  const mailbox = open(port, ([type, value]) => {
    mailbox.hold(false);
    if (type !== "chunk") mailbox.close();
    if (!controller.isOpen) return;
    if (type === "chunk") controller.enqueue(value);
    else if (type === "close") controller.close();
    else controller.fail(value);
  });
  const pull = (): void => {
    mailbox.hold(true);
    send(port, ["pull"]);
  };
  const controller = new DefaultController({ pull, cancel: (reason) => finish(mailbox, ["error", reason]) }, 0);
  return controller.start().stream;
}

/** The stream whose chunks go to a port. A worker stays for as long as it has one that has not been asked for. */
export function writableTo(port: object): WritableCore {
  const demand = new Settlement();
  const mailbox = open(port, ([type, value]) => {
    mailbox.hold(false);
    demand.fulfil();
    if (type === "pull") return;
    mailbox.close();
    stream.fail(value);
  });
  const write = async (chunk: unknown): Promise<void> => {
    mailbox.hold(demand.isPending && !isMainThread);
    await demand.promise;
    demand.reset();
    try {
      send(port, ["chunk", chunk]);
    } catch (error) {
      finish(mailbox, ["error", error]);
      throw error;
    }
  };
  const stream = new WritableCore({
    write,
    close: () => finish(mailbox, ["close"]),
    abort: (reason) => finish(mailbox, ["error", reason]),
  });
  return stream.start();
}

function unlocked<Core extends ReadableCore | WritableCore>(stream: Core): Core {
  if (!stream.isLocked) return stream;
  throw cloneError(`Cannot transfer a locked ${stream.side === "readable" ? "Readable" : "Writable"}Stream`);
}

/** Prepares to transfer either kind of stream. Its successor is made from a port. */
export function relay(stream: ReadableCore | WritableCore): Commit<object> {
  unlocked(stream);
  return () => {
    const [near, far] = $Ports.pair();
    const piped =
      stream.side === "readable"
        ? pipe(unlocked(stream), writableTo(near), {})
        : pipe(readableFrom(near), unlocked(stream), {});
    piped.catch(ignore);
    return far;
  };
}
