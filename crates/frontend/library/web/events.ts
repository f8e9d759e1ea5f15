// https://dom.spec.whatwg.org/#events, with no tree to travel along.

import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom, wrongType } from "../internal/errors.ts";

interface EventOptions {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

interface Progress {
  target: EventTarget | null;
  isRunning: boolean;
  isCancelled: boolean;
  isPassive: boolean;
  isStopped: boolean;
  skipsRest: boolean;
  isTrusted: boolean;
}

let progressOf: (event: Event) => Progress;

export class Event {
  static readonly NONE = 0;
  static readonly CAPTURING_PHASE = 1;
  static readonly AT_TARGET = 2;
  static readonly BUBBLING_PHASE = 3;

  readonly #type: string;
  readonly #options: EventOptions;
  readonly #timeStamp = performance.now();
  readonly #progress: Progress = {
    target: null,
    isRunning: false,
    isCancelled: false,
    isPassive: false,
    isStopped: false,
    skipsRest: false,
    isTrusted: false,
  };

  static {
    progressOf = (event) => event.#progress;
  }

  constructor(type: string, options?: EventOptions | null) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the class
    if (arguments.length === 0) throw coded(TypeError, "ERR_MISSING_ARGS", 'The "type" argument must be specified');
    this.#type = `${type}`;
    this.#options = { ...options };
  }

  get type(): string {
    return this.#type;
  }
  get bubbles(): boolean {
    return Boolean(this.#options.bubbles);
  }
  get cancelable(): boolean {
    return Boolean(this.#options.cancelable);
  }
  get composed(): boolean {
    return Boolean(this.#options.composed);
  }
  get timeStamp(): number {
    return this.#timeStamp;
  }
  get isTrusted(): boolean {
    return this.#progress.isTrusted;
  }
  get target(): EventTarget | null {
    return this.#progress.target;
  }
  get srcElement(): EventTarget | null {
    return this.target;
  }
  get currentTarget(): EventTarget | null {
    return this.#progress.isRunning ? this.target : null;
  }
  get eventPhase(): number {
    return this.#progress.isRunning ? Event.AT_TARGET : Event.NONE;
  }
  get defaultPrevented(): boolean {
    return this.#progress.isCancelled;
  }
  get returnValue(): boolean {
    return !this.defaultPrevented;
  }
  get cancelBubble(): boolean {
    return this.#progress.isStopped;
  }

  composedPath(): unknown[] {
    return this.#progress.isRunning ? [this.target] : [];
  }

  preventDefault(): void {
    this.#progress.isCancelled ||= this.cancelable && !this.#progress.isPassive;
  }

  stopPropagation(): void {
    this.#progress.isStopped = true;
  }

  stopImmediatePropagation(): void {
    this.#progress.isStopped = this.#progress.skipsRest = true;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, ["type", "defaultPrevented", "cancelable", "timeStamp"], depth, options);
  }
}
webInterface(Event);

export function trustedEvent(type: string): Event {
  const event = new Event(type);
  progressOf(event).isTrusted = true;
  return event;
}

export class CustomEvent extends Event {
  readonly #detail: unknown;

  constructor(type: string, options?: EventOptions & { detail?: unknown }) {
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail(): unknown {
    return this.#detail;
  }
}
webInterface(CustomEvent);

type Handler = Callback | { handleEvent?: Callback };

interface ListenerOptions {
  capture?: boolean;
  once?: boolean;
  passive?: boolean;
  signal?: EventTarget & { aborted: boolean };
  [other: symbol]: boolean;
}

interface Listener extends ListenerOptions {
  handler: Handler;
  isRemoved?: boolean;
}

const captures = (options?: boolean | ListenerOptions): boolean =>
  Boolean(typeof options === "object" ? options?.capture : options);

export let handlersOf: (target: EventTarget, type: string) => Handler[];

export class EventTarget {
  /** A list is replaced and never changed, so an event goes to the listeners that there were when it was sent. */
  readonly #listeners = new Map<string, Listener[]>();

  static {
    handlersOf = (target, type) => target.#of(type).map((listener) => listener.handler);
  }

  #of(type: string): Listener[] {
    return this.#listeners.get(`${type}`) ?? [];
  }

  #find(type: string, handler: Handler, options?: boolean | ListenerOptions): Listener | undefined {
    return this.#of(type).find((listener) => listener.handler === handler && listener.capture === captures(options));
  }

  addEventListener(type: string, handler: Handler, options?: boolean | ListenerOptions): void {
    if (handler === null || handler === undefined) return;
    if (Object(handler) !== handler) throw wrongType("listener", "an instance of EventListener", handler);
    const { once, passive, signal } = (typeof options === "object" && options) || {};
    if (signal?.aborted || this.#find(type, handler, options)) return;
    this.#listeners.set(`${type}`, [...this.#of(type), { handler, capture: captures(options), once, passive }]);
    signal?.addEventListener("abort", () => this.removeEventListener(type, handler, options), { once: true });
  }

  removeEventListener(type: string, handler: Handler, options?: boolean | ListenerOptions): void {
    const found = this.#find(type, handler, options);
    if (!found) return;
    found.isRemoved = true;
    this.#listeners.set(
      `${type}`,
      this.#of(type).filter((listener) => listener !== found),
    );
  }

  dispatchEvent(event: Event): boolean {
    if (!(event instanceof Event)) throw wrongType("event", "an instance of Event", event);
    const progress = progressOf(event);
    if (progress.isRunning) {
      throw coded(Error, "ERR_EVENT_RECURSION", `The event "${event.type}" is already being dispatched`);
    }
    Object.assign(progress, { target: this, isRunning: true });
    for (const listener of this.#of(event.type)) {
      if (listener.isRemoved || progress.skipsRest) continue;
      const { handler } = listener;
      if (listener.once) this.removeEventListener(event.type, handler, listener);
      progress.isPassive = Boolean(listener.passive);
      try {
        if (typeof handler === "function") handler.call(this, event);
        else handler.handleEvent?.(event);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
    progress.isRunning = progress.isPassive = false;
    return !progress.isCancelled;
  }

  [inspectCustom](depth: number, options: object): unknown {
    return showAs(this, [], depth, options);
  }
}
webInterface(EventTarget);
