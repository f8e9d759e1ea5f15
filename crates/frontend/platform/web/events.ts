// https://dom.spec.whatwg.org/#interface-eventtarget

import { addAbortListener, INSISTS } from "../events/abort.ts";
import { defaults, REGISTRY, type Registry } from "../events/registry.ts";
import { checkObject, checkSignal } from "../internal/checks.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom, missingArguments, wrongType } from "../internal/errors.ts";
import { emitWarning } from "../internal/warnings.ts";
import type { AbortSignal } from "./abort.ts";
import { type Event, findState, wrongThis } from "./event.ts";

export { CustomEvent, Event } from "./event.ts";

type Handler = Callback | { handleEvent?: Callback };

interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: AbortSignal;
  [INSISTS]?: boolean;
}

interface Listener {
  handler: Handler;
  capture: boolean;
  once: boolean;
  passive: boolean;
  insists: boolean;
  abortListener?: Disposable;
}

/** The listeners for one type of event. A handler may be among them twice: once capturing and once not. */
class Listeners {
  readonly inOrder = new Set<Listener>();
  readonly #byHandler = [new Map<Handler, Listener>(), new Map<Handler, Listener>()];

  find(handler: Handler, capture: boolean): Listener | undefined {
    return this.#byHandler[Number(capture)].get(handler);
  }

  add(listener: Listener): void {
    this.inOrder.add(listener);
    this.#byHandler[Number(listener.capture)].set(listener.handler, listener);
  }

  delete(listener: Listener): void {
    this.inOrder.delete(listener);
    this.#byHandler[Number(listener.capture)].delete(listener.handler);
  }
}

/** The listeners of a target. */
class Table implements Registry {
  readonly #byType = new Map<string, Listeners>();
  limit = defaults.maxListeners;
  hasWarned = false;
  /** It is told when a type gains its first listener or loses its last. */
  onInterest: ((type: string, isWanted: boolean) => void) | undefined;

  of(type: string): Listeners | undefined {
    return this.#byType.get(type);
  }

  types(): string[] {
    return [...this.#byType.keys()];
  }

  handlersOf(type: string): Handler[] {
    return [...(this.of(type)?.inOrder ?? [])].map((listener) => listener.handler);
  }

  add(type: string, listener: Listener): void {
    if (!this.of(type)) {
      this.#byType.set(type, new Listeners());
      this.onInterest?.(type, true);
    }
    this.of(type)!.add(listener);
  }

  remove(type: string, listener: Listener): void {
    const listeners = this.of(type);
    if (!listeners?.inOrder.has(listener)) return;
    listeners.delete(listener);
    listener.abortListener?.[Symbol.dispose]();
    if (listeners.inOrder.size > 0) return;
    this.#byType.delete(type);
    this.onInterest?.(type, false);
  }
}

function optionsOf(given: unknown): ListenerOptions {
  if (typeof given === "boolean") return { capture: given };
  return typeof given === "function" ? (given as object) : checkObject(given ?? {}, "options");
}

/** Whether there is a handler. Nothing at all is let pass. */
function checkHandler(handler: unknown): boolean {
  if (handler === null || handler === undefined) return false;
  if (Object(handler) !== handler) throw wrongType("listener", "an instance of EventListener", handler);
  return true;
}

function warn(message: string, details: object): void {
  emitWarning(Object.assign(new Error(message), details));
}

function warnOfLeak(target: EventTarget, table: Table, type: string): void {
  const count = table.of(type)!.inOrder.size;
  if (table.limit === 0 || count <= table.limit || table.hasWarned) return;
  table.hasWarned = true;
  const added = `${count} ${type} listeners added to ${$Platform.inspect(target, { depth: -1 })}`;
  const advice = `MaxListeners is ${table.limit}. Use events.setMaxListeners() to increase limit`;
  const details = { name: "MaxListenersExceededWarning", target, type, count };
  warn(`Possible EventTarget memory leak detected. ${added}. ${advice}`, details);
}

function throwUncaught(error: unknown): void {
  process.nextTick(() => {
    throw error;
  });
}

/** What a handler throws, or is rejected with, is an uncaught exception and does not stop the others. */
function call(handler: Handler, target: EventTarget, event: Event): void {
  try {
    const result: any = typeof handler === "function" ? handler.call(target, event) : handler.handleEvent?.(event);
    if (typeof result?.then === "function") result.then(undefined, throwUncaught);
  } catch (error) {
    throwUncaught(error);
  }
}

function tableOf(target: EventTarget | undefined): Table {
  const table = target?.[REGISTRY];
  if (!table) throw wrongThis("EventTarget");
  return table;
}

export class EventTarget {
  readonly #table = new Table();

  get [REGISTRY](): Table | undefined {
    return #table in this ? this.#table : undefined;
  }

  addEventListener(givenType: string, handler: Handler, given: boolean | ListenerOptions | null = null): void {
    const table = tableOf(this);
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the method
    if (arguments.length < 2) throw missingArguments("type", "listener");
    const options = optionsOf(given);
    const { once, capture, passive, signal } = options;
    checkSignal(signal, "options.signal");
    const type = `${givenType}`;
    if (!checkHandler(handler)) {
      const details = { name: "AddEventListenerArgumentTypeWarning", target: this, type };
      return warn(`addEventListener called with ${handler} which has no effect.`, details);
    }
    if (signal?.aborted || table.of(type)?.find(handler, Boolean(capture))) return;
    const listener: Listener = {
      handler,
      capture: Boolean(capture),
      once: Boolean(once),
      passive: Boolean(passive),
      insists: Boolean(options[INSISTS]),
      abortListener: signal && addAbortListener(signal, () => table.remove(type, listener)),
    };
    table.add(type, listener);
    warnOfLeak(this, table, type);
  }

  removeEventListener(givenType: string, handler: Handler, given: boolean | ListenerOptions | null = null): void {
    const table = tableOf(this);
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the method
    if (arguments.length < 2) throw missingArguments("type", "listener");
    const type = `${givenType}`;
    const capture = Boolean(typeof given === "boolean" ? given : given?.capture);
    const listener = checkHandler(handler) && table.of(type)?.find(handler, capture);
    if (listener) table.remove(type, listener);
  }

  dispatchEvent(event: Event): boolean {
    const table = tableOf(this);
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the method
    if (arguments.length === 0) throw missingArguments("event");
    const state = findState(event);
    if (!state) throw wrongType("event", "an instance of Event", event);
    const { type } = state;
    if (state.isRunning) throw coded(Error, "ERR_EVENT_RECURSION", `The event "${type}" is already being dispatched`);
    state.target = this;
    state.isRunning = true;
    const listeners = table.of(type)?.inOrder;
    // As in Node, a listener that is added meanwhile gets the event too, unless the last listener has added it.
    const waiting = listeners?.values();
    for (let next = waiting?.next().value; next; ) {
      const listener = next;
      next = waiting!.next().value;
      if (!listeners!.has(listener) || (state.skipsRest && !listener.insists)) continue;
      if (listener.once) table.remove(type, listener);
      state.isPassive = listener.passive;
      call(listener.handler, this, event);
    }
    state.isRunning = state.isPassive = false;
    return !state.isCancelled;
  }

  [inspectCustom](depth: number, options: object): unknown {
    if (!this[REGISTRY]) return this;
    return depth < 0 ? this.constructor.name : showAs(this, [], depth, options);
  }
}
webInterface(EventTarget);
