// https://html.spec.whatwg.org/#message-ports

import { REGISTRY } from "../events/registry.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { Event } from "../web/event.ts";
import { includeHandlers } from "../web/handlers.ts";
import { IS_PORT, MessageEvent, messageEvent } from "../web/messages.ts";
import { EmittingTarget } from "./emitting_target.ts";
import { Mailbox } from "./mailbox.ts";
import { cloneError, send, transferBy, unwrap } from "./transfer.ts";

/** The key under which a port or a broadcast channel has the mailbox that it reads. */
export const INBOX: unique symbol = Symbol("inbox");

const wrongArgument = (message: string): Error => coded(TypeError, "ERR_INVALID_ARG_TYPE", message);

function transferListOf(given: any): unknown[] {
  if (given === undefined || given === null) return [];
  if (Object(given) !== given) throw wrongArgument("Optional transferList argument must be an iterable");
  if (typeof given[Symbol.iterator] === "function") return [...given];
  const { transfer = [] } = given;
  if (Object(transfer) === transfer && typeof transfer[Symbol.iterator] === "function") return [...transfer];
  throw wrongArgument("Optional options.transfer argument must be an iterable");
}

export function eventOf(letter: Letter): Event {
  try {
    const { data, moved } = unwrap(letter);
    return messageEvent(
      data,
      moved.filter((item) => item instanceof MessagePort),
    );
  } catch (error) {
    return new MessageEvent("messageerror", { data: error });
  }
}

export class MessagePort extends EmittingTarget {
  readonly [IS_PORT] = true;
  readonly #inbox: Mailbox;

  /** Only this file has the key. */
  constructor(key: unknown = undefined, port: object = {}) {
    if (key !== INBOX) throw coded(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor");
    super();
    this.#inbox = new Mailbox(port, {
      receive: (letter) => this.dispatchEvent(eventOf(letter)),
      onClosed: () => this.dispatchEvent(new Event("close")),
    });
    // As on Node, a port that is listened to starts by itself, and keeps the program alive.
    this[REGISTRY]!.onInterest = (type, isWanted) => {
      if (type !== "message" || !this.#inbox.isOpen) return;
      this.#inbox.listen(isWanted);
      this.#inbox.hold(isWanted);
    };
  }

  get [INBOX](): Mailbox {
    return this.#inbox;
  }

  postMessage(...given: unknown[]): void {
    if (given.length === 0)
      throw coded(TypeError, "ERR_MISSING_ARGS", "Not enough arguments to MessagePort.postMessage");
    const items = transferListOf(given[1]);
    if (items.includes(this)) throw cloneError("Transfer list contains source port");
    // A message to a port that has been closed still takes what it transfers with it.
    const port = this.#inbox.isOpen ? this.#inbox.port : $Ports.pair()[0];
    const isLost = items.some((item) => item instanceof MessagePort && $Ports.arePeers(port, item.#inbox.port));
    if (isLost) $Ports.close(port);
    send(port, given[0], items);
    if (isLost) emitWarning("The target port was posted to itself, and the communication channel was lost");
  }

  start(): void {
    this.#inbox.listen(true);
  }

  close(listener: unknown = undefined): void {
    if (typeof listener === "function") this.once("close", listener as Callback);
    this.#inbox.close();
  }

  ref(): void {
    this.#inbox.hold(true);
  }

  unref(): void {
    this.#inbox.hold(false);
  }

  hasRef(): boolean {
    return this.#inbox.isHeld;
  }

  override [inspectCustom](depth: number, options: object): unknown {
    const shown = Object.assign(Object.create(this), { active: this.#inbox.isOpen, refed: this.hasRef() });
    return showAs(shown, ["active", "refed"], depth, options);
  }
}
includeHandlers(MessagePort, ["message", "messageerror"]);
webInterface(MessagePort);

/** The `MessagePort` for one of the runtime's. */
export const portOf = (port: object): MessagePort => new MessagePort(INBOX, port);

function prepareToMove({ [INBOX]: inbox }: MessagePort): () => object {
  if (!inbox.isOpen) throw cloneError("MessagePort in transfer list is already detached");
  return () => inbox.giveUp();
}
transferBy(MessagePort, prepareToMove, portOf);

export class MessageChannel {
  readonly port1: MessagePort;
  readonly port2: MessagePort;

  constructor() {
    [this.port1, this.port2] = $Ports.pair().map(portOf);
  }
}

export function receiveMessageOnPort(port: any): { message: unknown } | undefined {
  if (!(INBOX in Object(port))) throw wrongArgument('The "port" argument must be a MessagePort instance');
  const inbox: Mailbox = port[INBOX];
  const letter = inbox.isOpen ? $Ports.receive(inbox.port) : undefined;
  return letter && { message: unwrap(letter).data };
}
