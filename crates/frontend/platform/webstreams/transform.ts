// https://streams.spec.whatwg.org/#ts-class, with its controller.

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom } from "../internal/errors.ts";
import { transferBy } from "../messaging/transfer.ts";
import { checkDictionary, checkStrategy, ignore, illegalConstructor, methodOf, wrongRange } from "./arguments.ts";
import { CORE, coreOf } from "./brand.ts";
import type { ReadableCore } from "./core/readable.ts";
import { readableFrom, relay, writableTo } from "./core/relay.ts";
import { TransformCore, type Transformer } from "./core/transform.ts";
import type { WritableCore } from "./core/writable.ts";
import { Pair } from "./pair.ts";
import type { ReadableStream } from "./readable.ts";
import type { WritableStream } from "./writable.ts";

class TransformPair extends Pair {
  readonly core: TransformCore | undefined;

  constructor(output: ReadableCore, input: WritableCore, core: TransformCore | undefined) {
    super(output, input);
    this.core = core;
  }
}

const pair = (stream: unknown): TransformPair => coreOf(stream, TransformPair, "TransformStream");

export class TransformStream {
  readonly [CORE]: TransformPair;

  constructor(transformer: unknown = {}, writableStrategy: unknown = {}, readableStrategy: unknown = {}) {
    const given = checkDictionary(transformer, "transformer");
    const writing = checkStrategy(writableStrategy, "writableStrategy");
    const reading = checkStrategy(readableStrategy, "readableStrategy");
    for (const name of ["readableType", "writableType"]) {
      if (given[name] !== undefined) throw wrongRange(`transformer.${name}`, given[name]);
    }
    const cancel = methodOf(given, "transformer", "cancel");
    const flush = methodOf(given, "transformer", "flush");
    const start = methodOf(given, "transformer", "start");
    const transform = methodOf(given, "transformer", "transform");
    const steps: Transformer = {
      transform: transform === ignore ? (chunk) => core.enqueue(chunk) : (chunk) => transform(chunk, controller),
      flush: () => flush(controller),
      cancel,
    };
    const core = new TransformCore(steps, writing, reading);
    const controller = new TransformStreamDefaultController(core, this);
    this[CORE] = new TransformPair(core.output.stream, core.input, core);
    core.start(start(controller));
  }

  get readable(): ReadableStream {
    return pair(this).readable;
  }

  get writable(): WritableStream {
    return pair(this).writable;
  }

  [inspectCustom](depth: number, options: object): unknown {
    const { readable, writable, core } = pair(this);
    return showWith(this, { readable, writable, backpressure: core?.hasBackpressure }, depth, options);
  }
}
webInterface(TransformStream);
transferBy(
  TransformStream,
  (stream) => {
    const commits = [relay(pair(stream).readable[CORE]), relay(pair(stream).writable[CORE])];
    return () => commits.map((commit) => commit());
  },
  ([output, input]) => {
    const successor = Object.create(TransformStream.prototype);
    successor[CORE] = new TransformPair(readableFrom(output), writableTo(input), undefined);
    return successor;
  },
);

const core = (shell: unknown): TransformCore => coreOf(shell, TransformCore, "TransformStreamDefaultController");

export class TransformStreamDefaultController {
  readonly [CORE]: TransformCore;
  readonly #stream: unknown;

  constructor(core: unknown = undefined, stream: unknown = undefined) {
    if (!(core instanceof TransformCore)) throw illegalConstructor();
    this[CORE] = core;
    this.#stream = stream;
  }

  get desiredSize(): number | null {
    return core(this).output.desiredSize;
  }

  enqueue(chunk: unknown = undefined): void {
    core(this).enqueue(chunk);
  }

  error(reason: unknown = undefined): void {
    core(this).fail(reason);
  }

  terminate(): void {
    core(this).terminate();
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { stream: this.#stream }, depth, options);
  }
}
webInterface(TransformStreamDefaultController);
