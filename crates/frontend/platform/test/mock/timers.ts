// `mock.timers`: the timers and `Date`, replaced by those of a clock that the test moves.

import { checkArray, checkNumber, checkObject } from "../../internal/checks.ts";
import { abortError, coded, wrongValue } from "../../internal/errors.ts";
import { AbortController, AbortSignal } from "../../web/abort.ts";
import { DOMException } from "../../web/exception.ts";
import { Clock } from "./clock.ts";

const APIS = ["setTimeout", "setInterval", "setImmediate", "Date", "scheduler.wait", "AbortSignal.timeout"];

type Options = { signal?: AbortSignal } | undefined;

const invalidState = (reason: string): Error => coded(Error, "ERR_INVALID_STATE", `Invalid state: ${reason}`);

function checkTime(time: unknown, name: string): number {
  if (!(checkNumber(time, name) >= 0)) throw wrongValue("time", time, "must be a positive integer");
  return time as number;
}

/** One of Node's modules of timers, if the program has it. Otherwise the runtime gives an object that refuses any use. */
function findModule(name: string): any {
  const module = Reflect.get(process, "getBuiltinModule")(name);
  try {
    return module.setTimeout && module;
  } catch {
    return undefined;
  }
}

const delayOf = (given: unknown): number => (Number(given) <= 2 ** 31 - 1 ? Math.max(Number(given), 0) : 1);

function sleep(clock: Clock, delay: number, value: unknown, options: Options): Promise<unknown> {
  const signal = options?.signal;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw abortError(signal);
    const timer = clock.schedule(() => resolve(value), delay);
    signal?.addEventListener("abort", () => reject(timer.close() && abortError(signal)), { once: true });
  });
}

async function* ticks(clock: Clock, delay: number, value: unknown, options: Options): AsyncGenerator<unknown> {
  for (let dueTime = clock.now + delay; ; dueTime += delay) {
    if (dueTime > clock.now) await sleep(clock, dueTime - clock.now, undefined, options);
    yield value;
  }
}

function dateOf(clock: Clock): DateConstructor {
  const Real = Date;
  const extras: Record<PropertyKey, unknown> = { __proto__: null, now: () => clock.now, isMock: true };
  return new Proxy(Real, {
    apply: () => new Real(clock.now).toString(),
    construct: (_, given, newTarget) => Reflect.construct(Real, given.length > 0 ? given : [clock.now], newTarget),
    get: (_, key) => extras[key] ?? Reflect.get(Real, key),
  });
}

function expiringSignal(clock: Clock, delay: number): AbortSignal {
  const controller = new AbortController();
  const expire = (): void =>
    controller.abort(new DOMException("The operation was aborted due to timeout", "TimeoutError"));
  clock.schedule(expire, delay);
  return controller.signal;
}

/** The objects that an API is a member of, each with the members that take its place there. */
function replacementsOf(api: string, clock: Clock): [owner: object | undefined, members: object][] {
  const promises = findModule("timers/promises");
  if (api === "Date") return [[globalThis, { Date: dateOf(clock) }]];
  if (api === "AbortSignal.timeout")
    return [[AbortSignal, { timeout: (delay: number) => expiringSignal(clock, delay) }]];
  const wait = (delay: unknown, value: unknown, options: Options): unknown =>
    sleep(clock, delayOf(delay), value, options);
  if (api === "scheduler.wait") {
    return [[promises?.scheduler, { wait: (delay: unknown, options: Options) => wait(delay, undefined, options) }]];
  }
  const period = (delay: unknown): number => Math.max(delayOf(delay), 1);
  const [set, promised] = {
    setTimeout: [
      (run: Callback, delay: unknown, ...given: unknown[]) => clock.schedule(() => run(...given), delayOf(delay)),
      wait,
    ],
    setInterval: [
      (run: Callback, delay: unknown, ...given: unknown[]) => clock.schedule(() => run(...given), period(delay), true),
      (delay: unknown, value: unknown, options: Options) => ticks(clock, period(delay), value, options),
    ],
    setImmediate: [
      (run: Callback, ...given: unknown[]) => clock.schedule(() => run(...given), -1),
      (value: unknown, options: Options) => sleep(clock, -1, value, options),
    ],
  }[api]!;
  const members = { [api]: set, [api.replace("set", "clear")]: (timer: unknown) => clock.clear(timer) };
  return [
    [globalThis, members],
    [findModule("timers"), members],
    [promises, { [api]: promised }],
  ];
}

export class MockTimers {
  #clock: Clock | undefined;
  readonly #undo: (() => void)[] = [];

  get #enabled(): Clock {
    if (!this.#clock) throw invalidState("You should enable MockTimers first by calling the .enable function");
    return this.#clock;
  }

  enable(options: unknown = {}): void {
    if (this.#clock) throw invalidState("MockTimers is already enabled!");
    const { apis = APIS, now = 0 } = checkObject(options, "options");
    const unknown = checkArray(apis, "options.apis").find((api) => !APIS.includes(api as string));
    if (unknown !== undefined) throw wrongValue("options.apis", unknown, `option ${unknown} is not supported`);
    const clock = (this.#clock = new Clock(checkTime(now instanceof Date ? now.getTime() : now, "initialTime")));
    for (const api of apis) {
      for (const [owner, members] of replacementsOf(api, clock)) if (owner) this.#replace(owner, members);
    }
  }

  #replace(owner: object, members: object): void {
    for (const [key, value] of Object.entries(members)) {
      const original = Object.getOwnPropertyDescriptor(owner, key);
      Object.defineProperty(owner, key, { value, writable: true, configurable: true });
      this.#undo.push(() =>
        original ? Object.defineProperty(owner, key, original) : Reflect.deleteProperty(owner, key),
      );
    }
  }

  tick(time: unknown = 1): void {
    this.#enabled.advance(checkTime(time, "time"));
  }

  setTime(time: unknown = 0): void {
    this.#enabled.now = checkTime(time, "time");
  }

  runAll(): void {
    const clock = this.#enabled;
    clock.advance(clock.horizon - clock.now);
  }

  reset(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo();
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }
}
