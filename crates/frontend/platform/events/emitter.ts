// Node's `EventEmitter`. Its fields have Node's names, since packages read them.

import { checkBoolean, checkFunction, checkNumber } from "../internal/checks.ts";
import { callable, hide } from "../internal/classes.ts";
import { coded } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import { defaults } from "./registry.ts";

type Name = string | symbol;
type Listener = Callback & { listener?: Callback };

/**
 * An event goes to the listeners that there were when it was emitted. So a list may grow at its end, but for any other
 * change it is replaced.
 */
type Listeners = Listener[] & { warned?: boolean };

export const errorMonitor: unique symbol = Symbol("events.errorMonitor");
export const captureRejectionSymbol: unique symbol = Symbol.for("nodejs.rejection");

/** Whether an event keeps its key in `_events` when it has no listeners. */
const KEEPS_KEYS: unique symbol = Symbol("shapeMode");
const CAPTURES: unique symbol = Symbol("kCapture");

const unwrap = (listener: Listener): Callback => listener.listener ?? listener;

function listenersOf(emitter: Emitter, name: Name): Listeners {
  const found = emitter._events?.[name];
  return found === undefined ? [] : typeof found === "function" ? [found] : found;
}

function warnOfLeak(emitter: Emitter, name: Name, listeners: Listeners): void {
  const limit = emitter._maxListeners ?? defaults.maxListeners;
  const count = listeners.length;
  if (limit === 0 || count <= limit || listeners.warned) return;
  listeners.warned = true;
  const added = `${count} ${String(name)} listeners added to ${$Platform.inspect(emitter, { depth: -1 })}`;
  const advice = `MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  const warning = new Error(`Possible EventEmitter memory leak detected. ${added}. ${advice}`);
  emitWarning(Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type: name, count }));
}

function add<T extends Emitter>(emitter: T, name: Name, listener: Listener, isFirst: boolean): T {
  checkFunction(listener, "listener");
  if (emitter._events === undefined) clear(emitter);
  if (emitter._events!.newListener !== undefined) emitter.emit("newListener", name, unwrap(listener));
  const events = emitter._events!;
  if (events[name] === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  let listeners = listenersOf(emitter, name);
  if (isFirst) listeners = replacing(listeners, [listener, ...listeners]);
  else listeners.push(listener);
  events[name] = listeners;
  warnOfLeak(emitter, name, listeners);
  return emitter;
}

function replacing(old: Listeners, listeners: Listeners): Listeners {
  if (old.warned) listeners.warned = true;
  return listeners;
}

function clear(emitter: Emitter): void {
  emitter._events = Object.create(null);
  emitter._eventsCount = 0;
}

function removeEvent(emitter: Emitter, name: Name): void {
  emitter._eventsCount--;
  if (emitter[KEEPS_KEYS]) emitter._events![name] = undefined;
  else if (emitter._eventsCount === 0) clear(emitter);
  else delete emitter._events![name];
}

function onlyOnce(emitter: Emitter, name: Name, listener: Callback): Listener {
  let hasRun = false;
  const wrapper = (...values: unknown[]): unknown => {
    if (hasRun) return undefined;
    hasRun = true;
    emitter.removeListener(name, wrapper);
    return listener.apply(emitter, values);
  };
  wrapper.listener = checkFunction(listener, "listener");
  return wrapper;
}

function unhandled(error: unknown): unknown {
  if (error instanceof Error) return error;
  let shown: string;
  try {
    shown = $Platform.inspect(error, {});
  } catch {
    shown = String(error);
  }
  return Object.assign(coded(Error, "ERR_UNHANDLED_ERROR", `Unhandled error. (${shown})`), { context: error });
}

function reportRejection(emitter: Emitter, error: unknown, name: Name, values: unknown[]): void {
  if (typeof emitter[captureRejectionSymbol] === "function") {
    emitter[captureRejectionSymbol](error, name, ...values);
    return;
  }
  // If a listener for `error` is rejected too, capturing that would go on for ever.
  const captures = emitter[CAPTURES];
  emitter[CAPTURES] = false;
  try {
    emitter.emit("error", error);
  } finally {
    emitter[CAPTURES] = captures;
  }
}

/** Has the rejection of what a listener returned reported as an error of the emitter. */
function capture(emitter: Emitter, result: any, name: Name, values: unknown[]): void {
  try {
    const then = result?.then;
    if (typeof then !== "function") return;
    then.call(result, undefined, (error: unknown) => process.nextTick(reportRejection, emitter, error, name, values));
  } catch (error) {
    emitter.emit("error", error);
  }
}

/** Gives a new emitter keys for the events that it is going to have, so that its listeners come and go cheaply. */
export function reserveEvents(emitter: Emitter, names: string[]): void {
  if (emitter._events !== undefined) return;
  clear(emitter);
  for (const name of names) emitter._events![name] = undefined;
}

export function initializeEmitter(emitter: Emitter, options?: { captureRejections?: boolean }): void {
  const isNew = emitter._events === undefined || emitter._events === Object.getPrototypeOf(emitter)._events;
  if (isNew) clear(emitter);
  emitter._maxListeners ||= undefined;
  emitter[KEEPS_KEYS] = !isNew;
  emitter[CAPTURES] = options?.captureRejections
    ? checkBoolean(options.captureRejections, "options.captureRejections")
    : EventEmitter.prototype[CAPTURES];
}

export const EventEmitter = callable(
  class EventEmitter {
    declare _events: Record<Name, Listener | Listeners | undefined> | undefined;
    declare _eventsCount: number;
    declare _maxListeners: number | undefined;
    declare [KEEPS_KEYS]: boolean;
    declare [CAPTURES]: boolean;
    declare addListener: (name: Name, listener: Callback) => this;
    declare off: (name: Name, listener: Callback) => this;

    [captureRejectionSymbol]?(error: unknown, name: Name, ...values: unknown[]): void;

    static {
      const { prototype } = EventEmitter;
      Object.assign(prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined });
      hide(prototype, CAPTURES, false);
      for (const name of ["captureRejections", "defaultMaxListeners"]) {
        Object.defineProperty(EventEmitter, name, { enumerable: true });
      }
    }

    static get captureRejections(): boolean {
      return EventEmitter.prototype[CAPTURES];
    }

    static set captureRejections(value: boolean) {
      EventEmitter.prototype[CAPTURES] = checkBoolean(value, "EventEmitter.captureRejections");
    }

    static get defaultMaxListeners(): number {
      return defaults.maxListeners;
    }

    static set defaultMaxListeners(count: number) {
      defaults.maxListeners = checkNumber(count, "defaultMaxListeners", 0);
    }

    setMaxListeners(count: number): this {
      this._maxListeners = checkNumber(count, "setMaxListeners", 0);
      return this;
    }

    getMaxListeners(): number {
      return this._maxListeners ?? defaults.maxListeners;
    }

    emit(name: Name, ...values: unknown[]): boolean {
      if (name === "error" && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...values);
      const found = this._events?.[name];
      if (found === undefined) {
        if (name === "error") throw unhandled(values[0]);
        return false;
      }
      const count = typeof found === "function" ? 1 : found.length;
      for (let at = 0; at < count; at++) {
        const result = (typeof found === "function" ? found : found[at]).apply(this, values);
        if (result !== undefined && this[CAPTURES]) capture(this, result, name, values);
      }
      return true;
    }

    on(name: Name, listener: Callback): this {
      return add(this, name, listener, false);
    }

    prependListener(name: Name, listener: Callback): this {
      return add(this, name, listener, true);
    }

    once(name: Name, listener: Callback): this {
      this.on(name, onlyOnce(this, name, listener));
      return this;
    }

    prependOnceListener(name: Name, listener: Callback): this {
      this.prependListener(name, onlyOnce(this, name, listener));
      return this;
    }

    removeListener(name: Name, listener: Callback): this {
      checkFunction(listener, "listener");
      const listeners = listenersOf(this, name);
      const at = listeners.findLastIndex((other) => other === listener || other.listener === listener);
      if (at < 0) return this;
      const events = this._events!;
      if (listeners.length === 1) removeEvent(this, name);
      else events[name] = listeners.length === 2 ? listeners[1 - at] : replacing(listeners, listeners.toSpliced(at, 1));
      if (events.removeListener !== undefined) this.emit("removeListener", name, unwrap(listeners[at]));
      return this;
    }

    removeAllListeners(name?: Name): this {
      const events = this._events;
      if (events === undefined) return this;
      // biome-ignore lint/complexity/noArguments: an argument of `undefined` names an event
      if (arguments.length === 0) {
        if (events.removeListener !== undefined) {
          for (const other of Reflect.ownKeys(events)) other === "removeListener" || this.removeAllListeners(other);
          this.removeAllListeners("removeListener");
        }
        clear(this);
        this[KEEPS_KEYS] = false;
      } else if (events.removeListener !== undefined) {
        for (const listener of listenersOf(this, name!).toReversed()) this.removeListener(name!, listener);
      } else if (events[name!] !== undefined) {
        removeEvent(this, name!);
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
      return Reflect.ownKeys(this._events ?? {}).filter((name) => this._events![name] !== undefined);
    }
  },
  (emitter, options) => initializeEmitter(emitter, options),
);

EventEmitter.prototype.addListener = EventEmitter.prototype.on;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

export type Emitter = InstanceType<typeof EventEmitter>;
