// The messages that wait for a port or a broadcast channel.

import { Queue } from "../internal/queue.ts";

export interface Message {
  data: unknown;
  ports: object[];
}

export interface Recipient {
  receive(message: Message): void;
  /** It is told once, after the last message. */
  onClosed(): void;
}

/** The longest delay that a timer can have. */
const FOREVER = 2 ** 31 - 1;

export class Mailbox {
  readonly #messages = new Queue<Message>();
  /** It changes when a port is transferred. */
  recipient: Recipient | undefined;
  #isListening = false;
  #isScheduled = false;
  isDelivering = false;
  #status: "open" | "closing" | "closed" = "open";
  /** A timer that never fires, and only keeps the program alive. */
  #hold: Timer | undefined;

  get isOpen(): boolean {
    return this.#status === "open";
  }

  get isHeld(): boolean {
    return this.#hold !== undefined;
  }

  hold(isWanted: boolean): void {
    if (isWanted && this.#status !== "closed") {
      this.#hold ??= $setInterval(() => {}, FOREVER);
    } else {
      $clearInterval(this.#hold);
      this.#hold = undefined;
    }
  }

  listen(isWanted: boolean): void {
    this.#isListening = isWanted;
    this.#schedule();
  }

  post(message: Message): void {
    if (!this.isOpen) return;
    this.#messages.push(message);
    this.#schedule();
  }

  take(): Message | undefined {
    return this.#messages.size > 0 ? this.#messages.shift() : undefined;
  }

  /** The messages that are kept are delivered first. */
  close(keepsMessages: boolean): void {
    if (!keepsMessages) this.#messages.takeAll();
    if (this.isOpen) this.#status = "closing";
    this.#schedule();
  }

  #schedule(): void {
    const hasWork = this.#messages.size > 0 ? this.#isListening : this.#status === "closing";
    if (!hasWork || this.#isScheduled) return;
    this.#isScheduled = true;
    $Platform.later(() => this.#deliver());
  }

  /** One message is delivered in each round of the event loop, so a busy channel cannot starve the rest. */
  #deliver(): void {
    this.#isScheduled = false;
    this.isDelivering = true;
    if (this.#messages.size === 0) this.#finish();
    else if (this.#isListening) this.recipient?.receive(this.#messages.shift());
    this.isDelivering = false;
    this.#schedule();
  }

  #finish(): void {
    if (this.#status !== "closing") return;
    this.#status = "closed";
    this.hold(false);
    this.recipient?.onClosed();
  }
}
