// https://html.spec.whatwg.org/#broadcasting-to-other-browsing-contexts, within one thread.
// biome-ignore-all lint/complexity/noArguments: a rest parameter would change a function's `length`.

import { showWith, webInterface } from "../internal/classes.ts";
import { inspectCustom, missingArguments } from "../internal/errors.ts";
import { EventTarget } from "../web/events.ts";
import { DOMException } from "../web/exception.ts";
import { includeHandlers } from "../web/handlers.ts";
import { messageEvent } from "../web/messages.ts";
import { Mailbox, type Message } from "./mailbox.ts";
import { INBOX } from "./port.ts";

/** The open channels of each name, in the order that they were made. */
const groups = new Map<string, Set<BroadcastChannel>>();

export class BroadcastChannel extends EventTarget {
  readonly #name: string;
  readonly [INBOX] = new Mailbox();

  constructor(name: unknown) {
    if (arguments.length === 0) throw missingArguments("name");
    super();
    this.#name = `${name}`;
    groups.set(this.#name, (groups.get(this.#name) ?? new Set()).add(this));
    const receive = ({ data, ports }: Message): unknown => this.dispatchEvent(messageEvent(data, ports));
    this[INBOX].recipient = { receive, onClosed() {} };
    this[INBOX].listen(true);
    this[INBOX].hold(true);
  }

  get name(): string {
    return this.#name;
  }

  postMessage(value: unknown): void {
    if (arguments.length === 0) throw missingArguments("message");
    if (!this[INBOX].isOpen) throw new DOMException("BroadcastChannel is closed.", "InvalidStateError");
    const data = structuredClone(value);
    for (const other of groups.get(this.#name)!) {
      if (other !== this) other[INBOX].post({ data: structuredClone(data), ports: [] });
    }
  }

  close(): void {
    const group = groups.get(this.#name);
    if (group?.delete(this) && group.size === 0) groups.delete(this.#name);
    this[INBOX].close(false);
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
