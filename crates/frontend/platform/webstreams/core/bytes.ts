// https://streams.spec.whatwg.org/#rbs-controller-abstract-ops: a stream of bytes, whose readers may bring buffers.

import { wrongValue } from "../../internal/errors.ts";
import { Queue } from "../../internal/queue.ts";
import { invalidState, wrongRange } from "../arguments.ts";
import { Controller, type Source } from "./controller.ts";
import { PullInto, takeBytes } from "./pull_into.ts";
import { DefaultLock, Lock, type ReadRequest } from "./readable.ts";

/** The part of a reader's buffer that the source is asked to fill. It has no view once that is answered. */
export class ByobRequest {
  readonly controller: ByteController;
  view: Uint8Array<ArrayBuffer> | null;
  /** What the program sees of it. */
  shell: object | undefined;

  constructor(controller: ByteController, view: Uint8Array<ArrayBuffer>) {
    this.controller = controller;
    this.view = view;
  }
}

export class ByteController extends Controller {
  readonly #queue = new Queue<Uint8Array>();
  readonly #pullIntos = new Queue<PullInto>();
  /** The size of the buffer that is made for a reader which brings none, or 0. */
  readonly #chunkSize: number;
  #request: ByobRequest | undefined;

  constructor(source: Source, highWaterMark = 0, chunkSize = 0) {
    super(source, highWaterMark);
    this.#chunkSize = chunkSize;
  }

  get request(): ByobRequest | undefined {
    if (this.#pullIntos.size > 0) this.#request ??= new ByobRequest(this, this.#pullIntos.first.unfilled);
    return this.#request;
  }

  #dropRequest(): void {
    if (this.#request) this.#request.view = null;
    this.#request = undefined;
  }

  read(request: ReadRequest): void {
    if (this.queuedSize > 0) return this.#giveChunk(request);
    try {
      if (this.#chunkSize > 0) this.#pullIntos.push(new PullInto(new Uint8Array(this.#chunkSize), 1));
    } catch (error) {
      return request.fail(error);
    }
    this.stream.lock!.requests.push(request);
    this.pullIfWanted();
  }

  /** The read is fulfilled once the view has at least `least` elements. */
  readInto(view: ArrayBufferView, least: number, request: ReadRequest): void {
    const pullInto = new PullInto(view, least);
    if (this.#pullIntos.size === 0) {
      if (this.stream.status === "closed") return request.close(pullInto.result());
      if (this.queuedSize > 0 && this.#fill(pullInto)) {
        this.#afterDequeue();
        return request.chunk(pullInto.result());
      }
      if (this.isClosing) return request.fail(this.#failMidElement());
    }
    this.#pullIntos.push(pullInto);
    this.stream.lock!.requests.push(request);
    if (this.#pullIntos.size === 1) this.pullIfWanted();
  }

  /** It takes the chunk's buffer away from the caller. */
  enqueue(chunk: ArrayBufferView): void {
    if (!this.isOpen) return;
    const bytes = takeBytes(chunk);
    if (this.#pullIntos.size > 0) {
      const first = this.#pullIntos.first;
      if (first.buffer.detached) throw invalidState("Destination ArrayBuffer is detached");
      this.#dropRequest();
      first.reclaim(first.buffer);
      if (first.isAbandoned) this.#salvage();
    }
    if (this.stream.lock instanceof DefaultLock) {
      while (this.stream.isAwaited && this.queuedSize > 0) this.#giveChunk(this.stream.lock.requests.shift());
    }
    if (this.stream.lock instanceof DefaultLock && this.stream.isAwaited) {
      if (this.#pullIntos.size > 0) this.#pullIntos.shift();
      this.stream.lock.requests.shift().chunk(bytes);
    } else {
      this.#keep(bytes);
      this.#commit(this.#fillFromQueue());
    }
    this.pullIfWanted();
  }

  /** Takes the news that the source has written so many bytes to the request's view, or to one that stands for it. */
  respond(count: number, newView?: ArrayBufferView): void {
    const first = this.#pullIntos.first;
    const isClosed = this.stream.status === "closed";
    const [name, given] = newView ? ["view", newView] : ["bytesWritten", count];
    if (isClosed !== (count === 0)) throw wrongValue(name, given);
    if (!first.fits(count) || (newView && !first.continuesAt(newView))) throw wrongRange(name, given);
    first.reclaim((newView?.buffer as ArrayBuffer) ?? first.buffer);
    this.#dropRequest();
    first.filled += count;
    if (isClosed) this.#returnBuffers();
    else this.#advance(first);
    this.pullIfWanted();
  }

  #advance(first: PullInto): void {
    if (first.isAbandoned) {
      this.#salvage();
      this.#commit(this.#fillFromQueue());
    } else if (first.isReady) {
      this.#pullIntos.shift();
      this.#keep(first.takeIncompleteElement());
      this.#commit([first, ...this.#fillFromQueue()]);
    }
  }

  #returnBuffers(): void {
    if (this.#pullIntos.first.isAbandoned) this.#pullIntos.shift();
    if (this.stream.isAwaited) this.#commit(this.#pullIntos.takeAll());
  }

  close(): void {
    if (!this.isOpen) return;
    if (this.queuedSize > 0) this.isClosing = true;
    else if (this.#pullIntos.size > 0 && this.#pullIntos.first.isMidElement) throw this.#failMidElement();
    else this.finish();
  }

  /** Closes the stream for a source that holds no reader's buffer, so any of those goes back at once. */
  end(): void {
    this.close();
    if (this.stream.status === "closed" && this.#pullIntos.size > 0) this.respond(0);
  }

  override release(): void {
    if (this.#pullIntos.size === 0) return;
    // The source may be writing to the first buffer, so that stays.
    const [first] = this.#pullIntos.takeAll();
    first.isAbandoned = true;
    this.#pullIntos.push(first);
  }

  protected clearQueue(): void {
    this.#dropRequest();
    this.#pullIntos.takeAll();
    this.#queue.takeAll();
    this.queuedSize = 0;
  }

  #failMidElement(): Error {
    const error = invalidState("Partial read");
    this.fail(error);
    return error;
  }

  #keep(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.#queue.push(bytes);
    this.queuedSize += bytes.length;
  }

  /** Queues what is in the first buffer, whose reader has gone. */
  #salvage(): void {
    this.#keep(this.#pullIntos.shift().copyOfFilled());
  }

  #giveChunk(request: ReadRequest): void {
    const bytes = this.#queue.shift();
    this.queuedSize -= bytes.length;
    this.#afterDequeue();
    request.chunk(bytes);
  }

  #afterDequeue(): void {
    if (this.queuedSize === 0 && this.isClosing) this.finish();
    else this.pullIfWanted();
  }

  /** Moves bytes from the queue to a buffer, and says whether that has enough. */
  #fill(pullInto: PullInto): boolean {
    let count = pullInto.intakeOf(this.queuedSize);
    this.queuedSize -= count;
    while (count > 0) {
      const head = this.#queue.first;
      if (head.length > count) this.#queue.first = head.subarray(count);
      else this.#queue.shift();
      pullInto.append(head.subarray(0, count));
      count -= head.length;
    }
    return pullInto.isReady;
  }

  /** Gives the buffers that the queue has been enough for. */
  #fillFromQueue(): PullInto[] {
    const ready = [];
    while (this.#pullIntos.size > 0 && this.queuedSize > 0 && this.#fill(this.#pullIntos.first)) {
      ready.push(this.#pullIntos.shift());
    }
    return ready;
  }

  #commit(ready: PullInto[]): void {
    for (const pullInto of ready) {
      const request = this.stream.lock!.requests.shift();
      if (this.stream.status === "closed") request.close(pullInto.result());
      else request.chunk(pullInto.result());
    }
  }
}

export class ByobLock extends Lock {
  read(view: ArrayBufferView, least: number, request: ReadRequest): void {
    const stream = this.attached;
    stream.isDisturbed = true;
    if (stream.status === "errored") request.fail(stream.error);
    else (stream.controller as ByteController).readInto(view, least, request);
  }
}
