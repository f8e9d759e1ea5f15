import { checkFunction } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import type { AsyncLocalStorage } from "./async_hooks.ts";

type Name = string | symbol;
type Trace = { result?: unknown; error?: unknown };

const channels = new Map<Name, Channel>();

export class Channel {
  readonly name: Name;
  #subscribers: Callback[] = [];
  readonly #stores = new Map<AsyncLocalStorage, Callback>();
  /** It is kept up to date, since a server asks several times for each request. */
  #isHeard = false;

  constructor(name: Name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers(): boolean {
    return this.#isHeard;
  }

  #update(): void {
    this.#isHeard = this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber: Callback): void {
    this.#subscribers = [...this.#subscribers, checkFunction(subscriber, "subscription")];
    this.#update();
  }

  unsubscribe(subscriber: Callback): boolean {
    const at = this.#subscribers.indexOf(subscriber);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    this.#update();
    return at >= 0;
  }

  bindStore(store: AsyncLocalStorage, transform: Callback = (message) => message): void {
    this.#stores.set(store, transform);
    this.#update();
  }

  unbindStore(store: AsyncLocalStorage): boolean {
    const wasBound = this.#stores.delete(store);
    this.#update();
    return wasBound;
  }

  publish(message: unknown): void {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  runStores(message: unknown, callback: Callback, receiver?: unknown, ...values: unknown[]): any {
    let run = (): unknown => {
      this.publish(message);
      return Reflect.apply(callback, receiver, values);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = () => store.run(transform(message), inner);
    }
    return run();
  }
}

export function channel(name: Name): Channel {
  if (typeof name !== "string" && typeof name !== "symbol")
    throw wrongType("channel", "one of type string or symbol", name);
  return channels.get(name) ?? new Channel(name);
}

export const subscribe = (name: Name, subscriber: Callback): void => channel(name).subscribe(subscriber);
export const unsubscribe = (name: Name, subscriber: Callback): boolean => channel(name).unsubscribe(subscriber);
export const hasSubscribers = (name: Name): boolean => channels.get(name)?.hasSubscribers ?? false;

const STAGES = ["start", "end", "asyncStart", "asyncEnd", "error"] as const;
type Stages<T> = Record<(typeof STAGES)[number], T>;

class TracingChannel {
  declare start: Channel;
  declare end: Channel;
  declare asyncStart: Channel;
  declare asyncEnd: Channel;
  declare error: Channel;

  constructor(from: string | Stages<Channel>) {
    for (const stage of STAGES) {
      Object.defineProperty(this, stage, {
        value: typeof from === "string" ? channel(`tracing:${from}:${stage}`) : from[stage],
      });
    }
  }

  get hasSubscribers(): boolean {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  subscribe(handlers: Partial<Stages<Callback>>): void {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers: Partial<Stages<Callback>>): boolean {
    return STAGES.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).every(Boolean);
  }

  #fail(trace: Trace, error: unknown): void {
    trace.error = error;
    this.error.publish(trace);
  }

  #around(trace: Trace, run: () => unknown): unknown {
    return this.start.runStores(trace, () => {
      try {
        return run();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }

  traceSync(callback: Callback, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    const run = (): unknown => Reflect.apply(callback, receiver, values);
    return this.hasSubscribers ? this.#around(trace, () => (trace.result = run())) : run();
  }

  tracePromise(callback: Callback, trace: Trace = {}, receiver?: unknown, ...values: unknown[]): unknown {
    const run = (): unknown => Reflect.apply(callback, receiver, values);
    const settle = (): void => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    const fulfil = (result: unknown): unknown => {
      trace.result = result;
      settle();
      return result;
    };
    const reject = (error: unknown): never => {
      this.#fail(trace, error);
      settle();
      throw error;
    };
    return this.hasSubscribers ? this.#around(trace, () => Promise.resolve(run()).then(fulfil, reject)) : run();
  }

  traceCallback(
    callback: Callback,
    position = -1,
    trace: Trace = {},
    receiver?: unknown,
    ...values: unknown[]
  ): unknown {
    if (!this.hasSubscribers) return Reflect.apply(callback, receiver, values);
    const [tracing, done] = [this, checkFunction(values.at(position), "callback")];
    function traced(this: unknown, ...outcome: unknown[]): unknown {
      if (outcome[0]) tracing.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      try {
        return tracing.asyncStart.runStores(trace, done, this, ...outcome);
      } finally {
        tracing.asyncEnd.publish(trace);
      }
    }
    return this.#around(trace, () => Reflect.apply(callback, receiver, values.with(position, traced)));
  }
}

export const tracingChannel = (from: string | Stages<Channel>): TracingChannel => new TracingChannel(from);

$Platform.refuse(Channel.prototype, "Channel.prototype", "withStoreScope", "");
