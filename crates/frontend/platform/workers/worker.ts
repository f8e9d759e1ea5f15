// https://nodejs.org/api/worker_threads.html#class-worker

import { Bytes } from "../buffer/buffer.ts";
import { EventEmitter } from "../events/emitter.ts";
import { checkArray } from "../internal/checks.ts";
import { hide } from "../internal/classes.ts";
import { coded, unsupported } from "../internal/errors.ts";
import { link } from "../internal/linked.ts";
import type { Options } from "../internal/options.ts";
import { Mailbox } from "../messaging/mailbox.ts";
import { INBOX, MessageChannel, type MessagePort } from "../messaging/port.ts";
import { send, unwrap } from "../messaging/transfer.ts";
import type { StreamLike } from "../stream/base.ts";
import { Readable } from "../stream/readable.ts";
import { Writable } from "../stream/writable.ts";
import { briefingOf, type Report, variablesOf } from "./briefing.ts";
import { canStartWorkers } from "./inside.ts";

function listening(port: object, receive: (letter: Letter) => void, onClosed = (): void => {}): Mailbox {
  const mailbox = new Mailbox(port, { receive, onClosed });
  mailbox.listen(true);
  return mailbox;
}

/** One of a worker's outputs. Unless it is asked for, the worker writes straight to the process's. */
class Output {
  readonly stream = new Readable({ read() {} });
  readonly farEnd: object | undefined;
  readonly #mailbox: Mailbox | undefined;

  constructor(isWanted: unknown) {
    const ends = isWanted ? $Ports.pair() : undefined;
    this.farEnd = ends?.[1];
    this.#mailbox = ends && listening(ends[0], (bytes) => this.stream.push(new Bytes(bytes as ArrayBuffer)));
  }

  end(): void {
    this.#mailbox?.drain();
    this.stream.push(null);
  }
}

function inputTo(port: MessagePort): StreamLike {
  const post = (chunk: Uint8Array | null, done: () => void): void => {
    port.postMessage(chunk && new Uint8Array(chunk));
    done();
  };
  return new Writable({
    write: (chunk: Uint8Array, _: unknown, done: () => void) => post(chunk, done),
    final: (done: () => void) => post(null, done),
  });
}

function errorOf(error: any, { name, ...properties }: Options): unknown {
  if (name === undefined) return error;
  if (name !== error.name) hide(error, "name", name);
  return Object.assign(error, properties);
}

export class Worker extends EventEmitter {
  /** The runtime's hold on the thread, until that has ended. */
  #thread: object | undefined;
  readonly #id: number;
  readonly #name: string;
  readonly #limits: object;
  readonly #port: MessagePort;
  readonly #reports: Mailbox;
  readonly #ending: Mailbox;
  readonly #stdin: StreamLike | null;
  readonly #outputs: Output[];

  constructor(file: unknown, options: Options = {}) {
    super();
    if (!canStartWorkers) throw unsupported("A `Worker` in a program whose own source has none");
    const briefing = briefingOf(file, options);
    const variables = variablesOf(options);
    const { port1, port2: port } = new MessageChannel();
    const input = options.stdin ? new MessageChannel() : undefined;
    const [near, far] = $Ports.pair();
    const moved = [
      port,
      ...(input ? [input.port2] : []),
      ...checkArray(options.transferList ?? [], "options.transferList"),
    ];
    send(near, { ...briefing, port, input: input?.port2 }, moved);
    this.#outputs = [new Output(options.stdout), new Output(options.stderr)];
    const heapLimit = (options.resourceLimits?.maxOldGenerationSizeMb ?? Infinity) * 2 ** 20;
    const [thread, id, ending] = $Threads.start(
      far,
      this.#outputs[0].farEnd,
      this.#outputs[1].farEnd,
      variables,
      heapLimit,
    );
    this.#thread = thread;
    this.#id = id;
    this.#name = briefing.name;
    this.#limits = briefing.resourceLimits;
    this.#stdin = input ? inputTo(input.port1) : null;
    this.#port = port1;
    for (const name of ["message", "messageerror"]) port1.on(name, (value) => this.emit(name, value));
    // Messages wait until something listens. Only the thread's own end keeps the program alive.
    port1[INBOX].listen(false);
    port1.unref();
    this.on("newListener", (name) => name === "message" && port1.start());
    this.#reports = listening(near, (letter) => this.#hear(unwrap(letter).data));
    this.#ending = new Mailbox(ending, { receive() {}, onClosed: () => this.#finish() });
    this.#ending.hold(true);
    process.nextTick(() => process.emit?.("worker", this));
  }

  #hear(report: Report): void {
    if (report[0] === "online") this.emit("online");
    else this.emit("error", errorOf(report[1], report[2]));
  }

  #finish(): void {
    const status = $Threads.join(this.#thread!);
    try {
      this.#port[INBOX].drain();
      this.#reports.drain();
      if (status < 0) {
        this.emit(
          "error",
          coded(
            Error,
            "ERR_WORKER_OUT_OF_MEMORY",
            "Worker terminated due to reaching memory limit: JS heap out of memory",
          ),
        );
      }
    } finally {
      this.#thread = undefined;
      this.#port.close();
      for (const output of this.#outputs) output.end();
      this.emit("exit", status < 0 ? 1 : status);
      this.removeAllListeners();
    }
  }

  postMessage(...given: unknown[]): void {
    if (this.#thread) this.#port.postMessage(...given);
  }

  terminate(): Promise<number | undefined> {
    if (!this.#thread) return Promise.resolve(undefined);
    this.ref();
    $Threads.stop(this.#thread);
    return new Promise((resolve) => this.once("exit", resolve));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.terminate();
  }

  ref(): void {
    this.#ending.hold(true);
  }

  unref(): void {
    this.#ending.hold(false);
  }

  get threadId(): number {
    return this.#thread ? this.#id : -1;
  }

  get threadName(): string | null {
    return this.#thread ? this.#name : null;
  }

  get stdin(): StreamLike | null {
    return this.#stdin;
  }

  get stdout(): StreamLike {
    return this.#outputs[0].stream;
  }

  get stderr(): StreamLike {
    return this.#outputs[1].stream;
  }

  get resourceLimits(): object {
    return this.#thread ? { ...this.#limits } : {};
  }
}
$Platform.refuse(
  Worker.prototype,
  "Worker.prototype",
  "cpuUsage getHeapSnapshot getHeapStatistics startCpuProfile startHeapProfile",
  "performance",
);
link({ Worker });
