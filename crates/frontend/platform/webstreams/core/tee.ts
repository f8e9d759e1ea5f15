// https://streams.spec.whatwg.org/#readable-stream-tee

import { ByobLock, ByteController } from "./bytes.ts";
import { type Controller, DefaultController, type Source } from "./controller.ts";
import { DefaultLock, type Lock, type ReadableCore, type ReadRequest } from "./readable.ts";

/** Reads a stream for two branches, as fast as the faster of them asks. Each is known by its index. */
abstract class Tee<Branch extends Controller> {
  readonly branches: Branch[];
  protected readonly stream: ReadableCore;
  protected lock: Lock;
  #isReading = false;
  /** The first of the branches that have asked for more during the current read. */
  #next: number | undefined;
  /** Why the branches have been cancelled, for those that have. */
  readonly #reasons = new Map<number, unknown>();
  /** What the cancelling of either gives. It waits for the other. */
  readonly #cancelled = Promise.withResolvers<void>();

  constructor(stream: ReadableCore, makeBranch: (source: Source) => Branch) {
    this.stream = stream;
    this.lock = this.watch(new DefaultLock(stream));
    this.branches = [0, 1].map((index) =>
      makeBranch({ pull: () => this.#pull(index), cancel: (reason) => this.#cancel(index, reason) }).start(),
    );
  }

  protected abstract read(index: number): void;

  protected watch(lock: Lock): Lock {
    lock.closed.promise.catch((error) => {
      if (lock !== this.lock) return;
      for (const branch of this.branches) branch.fail(error);
      this.#cancelled.resolve();
    });
    return lock;
  }

  /** A read that hands its outcome to the branches. */
  protected request(share: (chunk: any) => void, close: (rest?: ArrayBufferView) => void): ReadRequest {
    return {
      // The delay lets an error of the stream reach the branches first.
      chunk: (chunk) =>
        queueMicrotask(() => {
          this.#next = undefined;
          share(chunk);
          this.#isReading = false;
          if (this.#next !== undefined) this.#pull(this.#next);
        }),
      close: (rest) => {
        this.#isReading = false;
        close(rest);
        if (this.#reasons.size < 2) this.#cancelled.resolve();
      },
      fail: () => {
        this.#isReading = false;
      },
    };
  }

  #pull(index: number): void {
    if (this.#isReading) {
      this.#next ??= index;
    } else {
      this.#isReading = true;
      this.read(index);
    }
  }

  #cancel(index: number, reason: unknown): Promise<void> {
    this.#reasons.set(index, reason);
    if (this.#reasons.size === 2) {
      this.#cancelled.resolve(this.stream.cancel([this.#reasons.get(0), this.#reasons.get(1)]));
    }
    return this.#cancelled.promise;
  }
}

class DefaultTee extends Tee<DefaultController> {
  readonly #copy: (chunk: unknown) => unknown;

  constructor(stream: ReadableCore, copy: (chunk: unknown) => unknown) {
    super(stream, (source) => new DefaultController(source, 1));
    this.#copy = copy;
  }

  protected read(): void {
    const [first, second] = this.branches;
    const share = (chunk: unknown): void => {
      first.enqueue(chunk);
      try {
        if (second.isOpen) second.enqueue(this.#copy(chunk));
      } catch (error) {
        second.fail(error);
      }
    };
    const close = (): void => {
      first.close();
      second.close();
    };
    (this.lock as DefaultLock).read(this.request(share, close));
  }
}

/** When a branch's reader has brought a buffer, the stream is read into that. */
class ByteTee extends Tee<ByteController> {
  constructor(stream: ReadableCore) {
    super(stream, (source) => new ByteController(source));
  }

  protected read(index: number): void {
    const asker = this.branches[index];
    const other = this.branches[1 - index];
    const view = asker.request?.view;
    const share = (chunk: Uint8Array): void => {
      const copy = other.isOpen ? chunk.slice() : undefined;
      if (!view) asker.enqueue(chunk);
      else if (asker.isOpen) asker.respond(chunk.length, chunk);
      if (copy) other.enqueue(copy);
    };
    const close = (rest?: ArrayBufferView): void => {
      for (const branch of this.branches) endBranch(branch, branch === asker ? rest : undefined);
    };
    if (view) this.#lockAs(ByobLock).read(view, 1, this.request(share, close));
    else this.#lockAs(DefaultLock).read(this.request(share, close));
  }

  #lockAs<Kind extends Lock>(Class: new (stream: ReadableCore) => Kind): Kind {
    if (!(this.lock instanceof Class)) {
      this.lock.release();
      this.lock = this.watch(new Class(this.stream));
    }
    return this.lock as Kind;
  }
}

function endBranch(branch: ByteController, lent: ArrayBufferView | undefined): void {
  if (!branch.isOpen) return;
  try {
    if (!lent) return branch.end();
    branch.close();
    branch.respond(0, lent);
  } catch (error) {
    // Its reader has part of an element. That is no fault of the stream or the other branch.
    branch.fail(error);
  }
}

/** The second branch gets what `copy` makes of each chunk. Bytes are always copied. */
export function tee(stream: ReadableCore, copy = (chunk: unknown): unknown => chunk): ReadableCore[] {
  const { branches } = stream.controller instanceof ByteController ? new ByteTee(stream) : new DefaultTee(stream, copy);
  return branches.map((branch) => branch.stream);
}
