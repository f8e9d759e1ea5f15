// https://streams.spec.whatwg.org/#rbs-controller-class and #rs-byob-request-class

import { checkView } from "../buffer/encodings.ts";
import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, wrongValue } from "../internal/errors.ts";
import { illegalConstructor, invalidState } from "./arguments.ts";
import { CORE, coreOf } from "./brand.ts";
import { ByobRequest, ByteController } from "./core/bytes.ts";

const core = (shell: unknown): ByteController => coreOf(shell, ByteController, "ReadableByteStreamController");

function checkOpen(controller: ByteController): ByteController {
  if (controller.isOpen) return controller;
  const isDraining = controller.stream.status === "readable";
  throw invalidState(`${isDraining ? "Controller" : "ReadableStream"} is already closed`);
}

export class ReadableByteStreamController {
  readonly [CORE]: ByteController;

  constructor(controller: unknown = undefined) {
    if (!(controller instanceof ByteController)) throw illegalConstructor();
    this[CORE] = controller;
  }

  get byobRequest(): object | null {
    const { request } = core(this);
    return request ? (request.shell ??= new ReadableStreamBYOBRequest(request, this)) : null;
  }

  get desiredSize(): number | null {
    return core(this).desiredSize;
  }

  close(): void {
    checkOpen(core(this)).close();
  }

  enqueue(chunk: ArrayBufferView): void {
    const controller = core(this);
    if (checkView(chunk, "buffer").length === 0) throw invalidState("chunk ArrayBuffer is zero-length or detached");
    checkOpen(controller).enqueue(chunk);
  }

  error(error: unknown = undefined): void {
    core(this).fail(error);
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, {}, depth, options);
  }
}
webInterface(ReadableByteStreamController);

const request = (shell: unknown): ByobRequest => coreOf(shell, ByobRequest, "ReadableStreamBYOBRequest");

function unanswered(shell: unknown): ByobRequest {
  if (!request(shell).view) throw invalidState("This BYOB request has been invalidated");
  return request(shell);
}

function checkAttached(view: ArrayBufferView): void {
  if ((view.buffer as ArrayBuffer).detached) throw invalidState("Viewed ArrayBuffer is detached");
}

export class ReadableStreamBYOBRequest {
  readonly [CORE]: ByobRequest;
  readonly #controller: unknown;

  constructor(request: unknown = undefined, controller: unknown = undefined) {
    if (!(request instanceof ByobRequest)) throw illegalConstructor();
    this[CORE] = request;
    this.#controller = controller;
  }

  get view(): Uint8Array | null {
    return request(this).view;
  }

  respond(bytesWritten: number): void {
    const { controller, view } = unanswered(this);
    checkAttached(view!);
    const count = Math.trunc(bytesWritten);
    if (!(count >= 0 && count < Infinity)) throw wrongValue("bytesWritten", bytesWritten);
    controller.respond(count);
  }

  respondWithNewView(view: ArrayBufferView): void {
    const { controller } = unanswered(this);
    checkView(view, "view");
    checkAttached(view);
    controller.respond(view.byteLength, view);
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { view } = request(this);
    return showWith(this, { view, controller: view ? this.#controller : undefined }, depth, options);
  }
}
webInterface(ReadableStreamBYOBRequest);
