// Hands the letters that come to one of the runtime's ports to their recipient, each in a task of its own.

export interface Recipient {
  receive(letter: Letter): void;
  /** It is told once, after the last letter. */
  onClosed(): void;
}

export class Mailbox {
  readonly port: object;
  readonly #recipient: Recipient;
  #isListening = false;
  #isHeld = false;
  #isDelivering = false;
  /** While it is closing, the letters that have come are still delivered. */
  #status: "open" | "closing" | "gone" = "open";

  constructor(port: object, recipient: Recipient) {
    this.port = port;
    this.#recipient = recipient;
    this.#watch();
  }

  get isOpen(): boolean {
    return this.#status === "open";
  }

  get isHeld(): boolean {
    return this.#isHeld && this.isOpen;
  }

  /** Says whether it keeps the program alive. */
  hold(isWanted: boolean): void {
    this.#isHeld = isWanted;
    this.#watch();
  }

  listen(isWanted: boolean): void {
    this.#isListening = isWanted;
    this.#watch();
  }

  /** Delivers all the letters that have come, at once. */
  drain(): void {
    for (let letter = $Ports.receive(this.port); letter; letter = $Ports.receive(this.port))
      this.#recipient.receive(letter);
  }

  /** As on Node, the letters that have come are dropped, unless one of them is being delivered. */
  close(): void {
    if (!this.isOpen) return;
    this.#status = "closing";
    if (this.#isDelivering) return $Ports.close(this.port);
    $Ports.release(this.port);
    this.giveUp();
  }

  /** Has no more to do with its port, which may go to another mailbox. */
  giveUp(): object {
    this.#status = "gone";
    $Platform.later(() => this.#recipient.onClosed());
    return this.port;
  }

  #watch(): void {
    if (this.#status !== "gone") $Ports.watch(this.port, () => this.#deliver(), this.#isHeld);
  }

  #deliver(): void {
    const letter = this.#isListening ? $Ports.receive(this.port) : undefined;
    if (letter) {
      this.#isDelivering = true;
      try {
        this.#recipient.receive(letter);
      } finally {
        this.#isDelivering = false;
      }
    } else if ($Ports.isSpent(this.port)) {
      this.#status = "gone";
      $Ports.release(this.port);
      this.#recipient.onClosed();
    }
  }
}
