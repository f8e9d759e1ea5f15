// Node's `EventEmitter`. Its fields have Node's names, since packages read them.

import { callable } from "../internal/classes.ts";
import { checkFunction } from "../internal/checks.ts";
import { coded, outOfRange } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";

type Name = string | symbol;
type Listener = Callback & { listener?: Callback };
type Listeners = Listener[] & { warned?: boolean };

export const errorMonitor: unique symbol = Symbol("events.errorMonitor");
export const captureRejectionSymbol: unique symbol = Symbol.for("nodejs.rejection");

const SHAPE_MODE: unique symbol = Symbol("shapeMode");
const CAPTURES: unique symbol = Symbol("kCapture");

const unwrap = (listener: Listener): Callback => listener.listener ?? listener;

function listenersOf(emitter: Emitter, name: Name): Listeners {
  const found = emitter._events?.[name];
  return found === undefined ? [] : typeof found === "function" ? [found] : found;
}

/** A list is replaced and never changed, so an event goes to the listeners that there were when it was emitted. */
function store(emitter: Emitter, name: Name, listeners: Listeners): void {
  const events = (emitter._events ??= Object.create(null));
  emitter._eventsCount += Number(listeners.length > 0) - Number(events[name] !== undefined);
  if (listeners.length === 0) delete events[name];
  else events[name] = listeners.length === 1 ? listeners[0] : listeners;
}

function add<T extends Emitter>(emitter: T, name: Name, listener: Listener, isFirst: boolean): T {
  checkFunction(listener, "listener");
  if (emitter._events?.newListener) emitter.emit("newListener", name, unwrap(listener));
  const old = listenersOf(emitter, name);
  const listeners: Listeners = isFirst ? [listener, ...old] : [...old, listener];
  const limit = emitter._maxListeners ?? EventEmitter.defaultMaxListeners;
  if (limit > 0 && listeners.length > limit) {
    listeners.warned = true;
    const count = `${listeners.length} ${String(name)} listeners added to ${$Library.inspect(emitter, { depth: -1 })}`;
    const advice = `MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
    const message = `Possible EventEmitter memory leak detected. ${count}. ${advice}`;
    if (!old.warned) emitWarning(message, "MaxListenersExceededWarning");
  }
  store(emitter, name, listeners);
  return emitter;
}

function onlyOnce(emitter: Emitter, name: Name, listener: Callback): Listener {
  let hasRun = false;
  const wrapper = (...values: unknown[]): unknown => {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, values);
  };
  return Object.assign(wrapper, { listener: checkFunction(listener, "listener") });
}

function unhandled(error: unknown): unknown {
  if (error instanceof Error) return error;
  const message = `Unhandled error. (${$Library.inspect(error, {})})`;
  return Object.assign(coded(Error, "ERR_UNHANDLED_ERROR", message), { context: error });
}

function capture(emitter: Emitter, result: any, name: Name, values: unknown[]): void {
  const report = (error: unknown): void => {
    if (emitter[captureRejectionSymbol]) emitter[captureRejectionSymbol](error, name, ...values);
    else emitter.emit("error", error);
  };
  if (typeof result?.then === "function") result.then(undefined, (error: unknown) => process.nextTick(report, error));
}

export function initializeEmitter(emitter: Emitter, options?: { captureRejections?: boolean }): void {
  if (emitter._events === undefined || emitter._events === Object.getPrototypeOf(emitter)._events) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  }
  emitter._maxListeners ||= undefined;
  emitter[SHAPE_MODE] = false;
  emitter[CAPTURES] = Boolean(options?.captureRejections || EventEmitter.captureRejections);
}

export const EventEmitter = callable(
  class EventEmitter {
    static defaultMaxListeners = 10;
    static captureRejections = false;

    declare _events: Record<Name, Listener | Listeners | undefined> | undefined;
    declare _eventsCount: number;
    declare _maxListeners: number | undefined;
    declare [SHAPE_MODE]: boolean;
    declare [CAPTURES]: boolean;
    declare [captureRejectionSymbol]?: Callback;

    static {
      Object.assign(EventEmitter.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined });
    }

    setMaxListeners(count: number): this {
      if (!(count >= 0)) throw outOfRange("setMaxListeners", ">= 0", count);
      this._maxListeners = count;
      return this;
    }

    getMaxListeners(): number {
      return this._maxListeners ?? (this.constructor as typeof EventEmitter).defaultMaxListeners ?? 10;
    }

    emit(name: Name, ...values: unknown[]): boolean {
      if (name === "error" && this._events?.[errorMonitor]) this.emit(errorMonitor, ...values);
      const listeners = listenersOf(this, name);
      if (name === "error" && listeners.length === 0) throw unhandled(values[0]);
      for (let at = 0; at < listeners.length; at++) {
        const result = listeners[at].apply(this, values);
        if (result !== undefined && this[CAPTURES] && name !== "error") capture(this, result, name, values);
      }
      return listeners.length > 0;
    }

    addListener(name: Name, listener: Callback): this {
      return add(this, name, listener, false);
    }

    on(name: Name, listener: Callback): this {
      return add(this, name, listener, false);
    }

    prependListener(name: Name, listener: Callback): this {
      return add(this, name, listener, true);
    }

    once(name: Name, listener: Callback): this {
      return this.on(name, onlyOnce(this, name, listener));
    }

    prependOnceListener(name: Name, listener: Callback): this {
      return this.prependListener(name, onlyOnce(this, name, listener));
    }

    removeListener(name: Name, listener: Callback): this {
      checkFunction(listener, "listener");
      const listeners = listenersOf(this, name);
      const at = listeners.findLastIndex((other) => other === listener || other.listener === listener);
      if (at < 0) return this;
      store(this, name, listeners.toSpliced(at, 1));
      if (this._events!.removeListener) this.emit("removeListener", name, unwrap(listeners[at]));
      return this;
    }

    off(name: Name, listener: Callback): this {
      return this.removeListener(name, listener);
    }

    removeAllListeners(name?: Name): this {
      const others = (): Name[] => this.eventNames().filter((other) => other !== "removeListener");
      for (const each of name === undefined ? [...others(), "removeListener"] : [name]) {
        for (const listener of listenersOf(this, each).toReversed()) this.removeListener(each, listener);
      }
      return this;
    }

    listeners(name: Name): Callback[] {
      return listenersOf(this, name).map(unwrap);
    }

    rawListeners(name: Name): Callback[] {
      return [...listenersOf(this, name)];
    }

    listenerCount(name: Name, listener?: Callback): number {
      const all = listenersOf(this, name);
      return (listener ? all.filter((other) => other === listener || other.listener === listener) : all).length;
    }

    eventNames(): Name[] {
      return Reflect.ownKeys(this._events ?? {});
    }
  },
  (emitter, options) => initializeEmitter(emitter, options),
);

export type Emitter = InstanceType<typeof EventEmitter>;
