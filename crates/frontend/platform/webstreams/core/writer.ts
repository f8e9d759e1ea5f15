// https://streams.spec.whatwg.org/#ws-writer-abstract-ops: the lock that a writer has on a stream.

import { invalidState } from "../arguments.ts";
import { Settlement } from "./settlement.ts";
import type { WritableCore } from "./writable.ts";

export class WriterLock {
  /** It is gone once the lock is released. */
  stream: WritableCore | undefined;
  readonly ready = new Settlement();
  readonly closed = new Settlement();

  constructor(stream: WritableCore) {
    if (stream.isLocked) throw invalidState("WritableStream is locked");
    this.stream = stream;
    stream.lock = this;
    const { error, status } = stream;
    if (stream.hasFailed) this.ready.reject(() => error);
    else if (status === "closed" || stream.isClosing || !stream.hasBackpressure) this.ready.fulfil();
    if (status === "errored") this.closed.reject(() => error);
    if (status === "closed") this.closed.fulfil();
  }

  get attached(): WritableCore {
    if (!this.stream) throw invalidState("Writer is not bound to a WritableStream");
    return this.stream;
  }

  write(chunk: unknown): Promise<void> {
    const size = this.attached.measure(chunk);
    // The strategy's function may have released the lock.
    return this.attached.write(chunk, size);
  }

  release(): void {
    if (!this.stream) return;
    this.stream = this.stream.lock = undefined;
    let error: Error | undefined;
    const reason = (): Error => (error ??= invalidState("Writer has been released"));
    this.ready.reject(reason);
    this.closed.reject(reason);
  }
}
