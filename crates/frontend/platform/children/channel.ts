// The channel between a parent and its child. Each message is a line of JSON, so the other end may be Node.

import { StringDecoder } from "../buffer/decoder.ts";
import type { Emitter } from "../events/emitter.ts";
import { checkObject } from "../internal/checks.ts";
import { coded, missingArguments, unsupported, wrongType } from "../internal/errors.ts";
import { DescriptorTransport } from "../net/descriptor.ts";
import type { Receiver } from "../net/transport.ts";

/** The variables by which a parent tells its child which descriptor the channel is, and how messages are written. */
export const DESCRIPTOR_VARIABLE = "NODE_CHANNEL_FD";
export const FORMAT_VARIABLE = "NODE_CHANNEL_SERIALIZATION_MODE";

/** `send` asks for no more once this many characters wait. */
const HIGH_WATER_MARK = 128 * 1024;

/** A `ChildProcess`, or `process`. */
type Owner = Emitter & { connected?: boolean; channel?: object | null };

export function checkFormat(format: unknown = "json"): void {
  if (format !== "json") throw unsupported(`The serialization "${format}" of a channel`);
}

function lineOf(message: unknown): string {
  if (message === undefined) throw missingArguments("message");
  if (!["string", "object", "number", "boolean"].includes(typeof message)) {
    throw wrongType("message", "one of type string, object, number, or boolean", message);
  }
  return `${JSON.stringify(message)}\n`;
}

export class Channel implements Receiver {
  readonly #owner: Owner;
  readonly #transport: DescriptorTransport;
  readonly #onClosed: (() => void) | undefined;
  readonly #decoder = new StringDecoder("utf8");
  /** The start of a line whose end has yet to come. */
  #partial = "";
  /** The messages that have come while nothing listened. They are kept for the first listener. */
  readonly #unheard: unknown[] = [];
  /** The lines that wait for an earlier write, and the callbacks of those and of that write. */
  #unsent = "";
  #onSent: Callback[] = [];
  #onWritten: Callback[] | undefined;
  /** Whether the program has called `ref` or `unref`, after which its listeners no longer decide. */
  #isReferenceChosen = false;

  /** It gives its owner the members by which a program uses it. */
  constructor(owner: Owner, descriptor: number, onClosed?: () => void) {
    this.#owner = owner;
    this.#onClosed = onClosed;
    this.#transport = new DescriptorTransport(descriptor);
    this.#transport.open(this);
    this.#transport.startReading();
    const choose = (isReferenced: boolean) => (): void => {
      this.#isReferenceChosen = true;
      this.#transport.setReferenced(isReferenced);
    };
    Object.assign(owner, {
      connected: true,
      channel: { fd: descriptor, ref: choose(true), unref: choose(false) },
      send: (message: unknown, ...rest: unknown[]): boolean => this.#send(message, rest),
      disconnect: (): void => this.#disconnect(),
    });
    owner.on("newListener", (name) => name === "message" && process.nextTick(() => this.#deliverUnheard()));
  }

  /** Lets the channel keep the program running only while something listens to it. */
  followListeners(): void {
    const isOurs = (name: unknown): boolean =>
      !this.#isReferenceChosen && (name === "message" || name === "disconnect");
    const isHeard = (): boolean => this.#owner.listenerCount("message") + this.#owner.listenerCount("disconnect") > 0;
    this.#transport.setReferenced(false);
    this.#owner.on("newListener", (name) => isOurs(name) && this.#transport.setReferenced(true));
    this.#owner.on("removeListener", (name) => isOurs(name) && this.#transport.setReferenced(isHeard()));
  }

  received(bytes: Uint8Array): void {
    const lines: string[] = this.#decoder.write(bytes).split("\n");
    lines[0] = this.#partial + lines[0];
    this.#partial = lines.pop()!;
    for (const line of lines) $Platform.later(() => this.#deliver(JSON.parse(line)));
  }

  #deliver(message: any): void {
    if (message?.cmd === "NODE_HANDLE") throw unsupported("Receiving a socket or a server over a channel");
    if (typeof message?.cmd === "string" && /^NODE_./.test(message.cmd)) this.#owner.emit("internalMessage", message);
    else this.#unheard.push(message);
    this.#deliverUnheard();
  }

  #deliverUnheard(): void {
    while (this.#unheard.length > 0 && this.#owner.listenerCount("message") > 0) {
      this.#owner.emit("message", this.#unheard.shift(), undefined);
    }
  }

  /** After the message may come a handle, options and a callback. */
  #send(message: unknown, rest: unknown[]): boolean {
    const end = rest.findIndex((value) => typeof value === "function");
    const [handle, options] = end < 0 ? rest : rest.slice(0, end);
    const callback = (rest[end] as Callback | undefined) ?? ((error) => error && this.#owner.emit("error", error));
    if (options !== undefined) checkObject(options, "options");
    if (!this.#owner.connected) {
      process.nextTick(callback, coded(Error, "ERR_IPC_CHANNEL_CLOSED", "Channel closed"));
      return false;
    }
    if (handle) throw unsupported("Sending a socket or a server over a channel");
    this.#unsent += lineOf(message);
    this.#onSent.push(callback);
    if (!this.#onWritten) this.#flush();
    return this.#transport.backlog + this.#unsent.length < HIGH_WATER_MARK;
  }

  #flush(): void {
    const text = this.#unsent;
    this.#onWritten = this.#onSent;
    this.#unsent = "";
    this.#onSent = [];
    try {
      if (this.#transport.write(text, "utf8")) this.#answerWrite(null);
    } catch (error) {
      this.#answerWrite(error);
    }
  }

  #answerWrite(error: unknown): void {
    for (const callback of this.#onWritten ?? []) process.nextTick(callback, error);
    this.#onWritten = undefined;
  }

  written(): void {
    this.#answerWrite(null);
    if (this.#unsent !== "") this.#flush();
    if (!this.#owner.connected && !this.#onWritten) this.#close();
  }

  ended(): void {
    this.#close();
  }

  /** A peer that ends without reading all that it was sent resets the connection, which is no error of the channel's. */
  failed(): void {
    this.#close();
  }

  /** What has been sent is written first. */
  #disconnect(): void {
    if (!this.#owner.connected) {
      this.#owner.emit("error", coded(Error, "ERR_IPC_DISCONNECTED", "IPC channel is already disconnected"));
      return;
    }
    this.#owner.connected = false;
    if (!this.#onWritten) this.#close();
  }

  #close(): void {
    this.#transport.close(false);
    this.#onWritten = [...(this.#onWritten ?? []), ...this.#onSent.splice(0)];
    this.#answerWrite(null);
    // The messages that have been received are each a task, and come first.
    $Platform.later(() => {
      this.#owner.connected = false;
      this.#owner.channel = null;
      this.#owner.emit("disconnect");
      this.#onClosed?.();
    });
  }
}

/** Gives `process` its channel, if the parent has opened one. The children of this process must not take it for theirs. */
export function joinParent(owner: Emitter): void {
  const { [DESCRIPTOR_VARIABLE]: descriptor, [FORMAT_VARIABLE]: format } = process.env;
  if (!descriptor) return;
  delete process.env[DESCRIPTOR_VARIABLE];
  delete process.env[FORMAT_VARIABLE];
  try {
    checkFormat(format);
    new Channel(owner, $Descriptors.adopt(Number(descriptor))).followListeners();
  } catch (error) {
    // A program that never uses the channel must not fail for it.
    const refuse = (): never => {
      throw error;
    };
    Object.assign(owner, { send: refuse }).on("newListener", (name) => name === "message" && refuse());
  }
}
