// Noticing that a socket has been idle for some time.
//
// A busy server changes a socket's limit and uses the socket at every request, so neither touches a timer. The timer is left
// to go off, and is then set again for whatever time remains.

export class IdleWatch {
  readonly #onIdle: () => void;
  /** In milliseconds, with 0 for none. */
  #limit = 0;
  #lastUse = 0;
  #timer: Timer | undefined;
  #timerDue = Infinity;

  constructor(onIdle: () => void) {
    this.#onIdle = onIdle;
  }

  /** The time counts from now. */
  setLimit(limit: number): void {
    this.#limit = limit;
    this.noteUse();
  }

  noteUse(): void {
    if (this.#limit === 0) return;
    this.#lastUse = $performance.now();
    if (this.#lastUse + this.#limit < this.#timerDue) this.#setTimer(this.#limit);
  }

  stop(): void {
    this.#limit = 0;
    this.#clearTimer();
  }

  #clearTimer(): void {
    $clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#timerDue = Infinity;
  }

  #setTimer(delay: number): void {
    this.#clearTimer();
    this.#timer = $setTimeout(() => this.#check(), Math.ceil(delay)).unref();
    this.#timerDue = this.#lastUse + this.#limit;
  }

  #check(): void {
    const isUnchanged = this.#timerDue === this.#lastUse + this.#limit;
    this.#clearTimer();
    if (this.#limit === 0) return;
    const left = isUnchanged ? 0 : this.#lastUse + this.#limit - $performance.now();
    if (left > 0) this.#setTimer(left);
    else this.#onIdle();
  }
}
