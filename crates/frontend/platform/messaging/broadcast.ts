// https://html.spec.whatwg.org/#broadcasting-to-other-browsing-contexts
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, missingArguments } from "../internal/errors.ts";
import { EventTarget } from "../web/events.ts";
import { DOMException } from "../web/exception.ts";
import { includeHandlers } from "../web/handlers.ts";
import { Mailbox } from "./mailbox.ts";
import { eventOf, INBOX } from "./port.ts";
import { send } from "./transfer.ts";

export class BroadcastChannel extends EventTarget {
  readonly #name: string;
  readonly [INBOX]: Mailbox;

  constructor(name: unknown) {
    if (arguments.length === 0) throw missingArguments("name");
    super();
    this.#name = `${name}`;
    this[INBOX] = new Mailbox($Ports.join(this.#name), {
      receive: (letter) => this.dispatchEvent(eventOf(letter)),
      onClosed() {},
    });
    this[INBOX].listen(true);
    this[INBOX].hold(true);
  }

  get name(): string {
    return this.#name;
  }

  postMessage(value: unknown): void {
    if (arguments.length === 0) throw missingArguments("message");
    if (!this[INBOX].isOpen) throw new DOMException("BroadcastChannel is closed.", "InvalidStateError");
    send(this[INBOX].port, value);
  }

  close(): void {
    this[INBOX].listen(false);
    $Ports.release(this[INBOX].giveUp());
  }

  ref(): this {
    this[INBOX].hold(true);
    return this;
  }

  unref(): this {
    this[INBOX].hold(false);
    return this;
  }

  override [inspectCustom](depth: number, options: object): unknown {
    return showWith(this, { name: this.#name, active: this[INBOX].isOpen }, depth, options);
  }
}
includeHandlers(BroadcastChannel, ["message", "messageerror"]);
webInterface(BroadcastChannel);
