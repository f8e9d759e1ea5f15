// Time that passes only when a test says so, and the timers that wait for it.

export class Timeout {
  readonly #clock: Clock;
  readonly id: number;
  readonly run: () => unknown;
  readonly delay: number;
  readonly repeats: boolean;
  dueTime = 0;

  constructor(clock: Clock, id: number, run: () => unknown, delay: number, repeats: boolean) {
    this.#clock = clock;
    this.id = id;
    this.run = run;
    this.delay = delay;
    this.repeats = repeats;
  }

  hasRef(): boolean {
    return true;
  }
  ref(): this {
    return this;
  }
  unref(): this {
    return this;
  }

  refresh(): this {
    this.#clock.arm(this);
    return this;
  }

  close(): this {
    this.#clock.clear(this);
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

export class Clock {
  now: number;
  readonly #timers = new Map<number, Timeout>();
  #lastId = 0;

  constructor(now: number) {
    this.now = now;
  }

  /** A negative delay is due before all others, as an immediate is. */
  schedule(run: () => unknown, delay: number, repeats = false): Timeout {
    const timer = new Timeout(this, ++this.#lastId, run, delay, repeats);
    this.arm(timer);
    return timer;
  }

  arm(timer: Timeout): void {
    timer.dueTime = this.now + timer.delay;
    this.#timers.set(timer.id, timer);
  }

  /** It takes a timer or its number. */
  clear(timer: unknown): void {
    this.#timers.delete(timer instanceof Timeout ? timer.id : (timer as number));
  }

  /** When the last of the timers is due. */
  get horizon(): number {
    return this.#timers.values().reduce((latest, { dueTime }) => Math.max(latest, dueTime), this.now);
  }

  /** As on Node, each callback sees the time at the end. */
  advance(time: number): void {
    this.now += time;
    for (let timer = this.#firstDue(); timer; timer = this.#firstDue()) {
      if (timer.repeats) timer.dueTime += timer.delay;
      else this.clear(timer);
      timer.run();
    }
  }

  #firstDue(): Timeout | undefined {
    let first: Timeout | undefined;
    for (const timer of this.#timers.values()) {
      if (timer.dueTime <= this.now && timer.dueTime < (first?.dueTime ?? Infinity)) first = timer;
    }
    return first;
  }
}
