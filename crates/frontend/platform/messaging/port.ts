// https://html.spec.whatwg.org/#message-ports, within one thread.

import { REGISTRY } from "../events/registry.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { Event } from "../web/event.ts";
import { includeHandlers } from "../web/handlers.ts";
import { IS_PORT, messageEvent } from "../web/messages.ts";
import { EmittingTarget } from "./emitting_target.ts";
import { Mailbox, type Message, type Recipient } from "./mailbox.ts";
import { cloneAndTransfer, cloneError, transferBy } from "./transfer.ts";

/** One end of a channel. It outlives the ports that stand for it in turn. */
class End {
  readonly inbox: Mailbox;
  readonly outbox: Mailbox;

  constructor(inbox: Mailbox, outbox: Mailbox) {
    this.inbox = inbox;
    this.outbox = outbox;
  }
}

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

export class MessagePort extends EmittingTarget {
  readonly [IS_PORT] = true;
  /** It is gone once the port has been closed or transferred. */
  #end: End | undefined;

  static {
    transferBy(MessagePort, (port) => {
      const end = port.#end;
      if (!end) throw cloneError("MessagePort in transfer list is already detached");
      const copy = new MessagePort(end);
      const commit = (): void => {
        port.#end = undefined;
        end.inbox.listen(false);
        end.inbox.hold(false);
        end.inbox.recipient = copy.#recipient();
        $Platform.later(() => port.dispatchEvent(new Event("close")));
      };
      return { copy, commit };
    });
  }

  constructor(end: unknown = undefined) {
    if (!(end instanceof End)) throw coded(TypeError, "ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor");
    super();
    this.#end = end;
    end.inbox.recipient ??= this.#recipient();
    // As on Node, a port that is listened to starts by itself, and keeps the program alive.
    this[REGISTRY]!.onInterest = (type, isWanted) => {
      if (type !== "message") return;
      this.#end?.inbox.listen(isWanted);
      this.#end?.inbox.hold(isWanted);
    };
  }

  #recipient(): Recipient {
    const onClosed = (): void => {
      this.#end = undefined;
      this.dispatchEvent(new Event("close"));
    };
    return { receive: ({ data, ports }) => this.dispatchEvent(messageEvent(data, ports)), onClosed };
  }

  get [INBOX](): Mailbox | undefined {
    return this.#end?.inbox;
  }

  postMessage(...given: unknown[]): void {
    if (given.length === 0)
      throw coded(TypeError, "ERR_MISSING_ARGS", "Not enough arguments to MessagePort.postMessage");
    const items = transferListOf(given[1]);
    if (items.includes(this)) throw cloneError("Transfer list contains source port");
    const outbox = this.#end?.outbox;
    const isLost = outbox && items.some((item) => item instanceof MessagePort && item[INBOX] === outbox);
    const { data, moved } = cloneAndTransfer(given[0], items);
    if (!isLost) return outbox?.post({ data, ports: moved.filter((item) => item instanceof MessagePort) });
    emitWarning("The target port was posted to itself, and the communication channel was lost");
    this.close();
  }

  start(): void {
    this.#end?.inbox.listen(true);
  }

  close(listener: unknown = undefined): void {
    if (typeof listener === "function") this.once("close", listener as Callback);
    const end = this.#end;
    this.#end = undefined;
    end?.inbox.close(end.inbox.isDelivering);
    end?.outbox.close(true);
  }

  ref(): void {
    this.#end?.inbox.hold(true);
  }

  unref(): void {
    this.#end?.inbox.hold(false);
  }

  hasRef(): boolean {
    return this.#end?.inbox.isHeld ?? false;
  }

  override [inspectCustom](depth: number, options: object): unknown {
    const shown = Object.assign(Object.create(this), { active: this.#end !== undefined, refed: this.hasRef() });
    return showAs(shown, ["active", "refed"], depth, options);
  }
}
includeHandlers(MessagePort, ["message", "messageerror"]);
webInterface(MessagePort);

export class MessageChannel {
  readonly port1: MessagePort;
  readonly port2: MessagePort;

  constructor() {
    const first = new Mailbox();
    const second = new Mailbox();
    this.port1 = new MessagePort(new End(first, second));
    this.port2 = new MessagePort(new End(second, first));
  }
}

export function receiveMessageOnPort(port: any): { message: unknown } | undefined {
  if (!(INBOX in Object(port))) throw wrongArgument('The "port" argument must be a MessagePort instance');
  const message: Message | undefined = port[INBOX]?.take();
  return message && { message: message.data };
}
