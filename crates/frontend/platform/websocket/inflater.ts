// https://www.rfc-editor.org/rfc/rfc7692#section-7.2.2: the messages that a server has compressed.

import { joinBytes } from "../buffer/encodings.ts";
import { createInflateRaw } from "../node/zlib.ts";
import type { StreamLike } from "../stream/base.ts";
import { MOST_BYTES, Status, tooBig, Violation } from "./frames.ts";

/** The end of an empty block, which the sender takes off each message. */
const TAIL = Uint8Array.of(0, 0, 0xff, 0xff);

/** One stream serves for all of a connection's messages, since each may refer to those before it. */
export class Inflater {
  #stream: StreamLike;

  /** It takes one message at a time. */
  inflate(payload: Uint8Array): Promise<Uint8Array> {
    const stream = (this.#stream ??= createInflateRaw());
    const before = stream.bytesWritten;
    const parts: Uint8Array[] = [];
    let size = 0;
    return new Promise((resolve, reject) => {
      const take = (): void => {
        for (let part = stream.read(); part !== null; part = stream.read()) {
          parts.push(part);
          size += part.length;
          if (size > MOST_BYTES) return reject(tooBig());
        }
      };
      const fail = (error: Error): void => reject(new Violation(error.message, Status.invalidData));
      stream.on("readable", take).on("error", fail);
      stream.write(new Uint8Array(joinBytes([payload, TAIL])), (error: unknown) => {
        if (error) return;
        take();
        stream.off("readable", take).off("error", fail);
        // A sender may end a message with a final block, and the next then starts a new stream.
        if (stream.bytesWritten < before + payload.length + TAIL.length) this.close();
        resolve(new Uint8Array(joinBytes(parts, size)));
      });
    });
  }

  close(): void {
    this.#stream?.destroy();
    this.#stream = undefined;
  }
}
