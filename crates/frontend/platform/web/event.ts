// https://dom.spec.whatwg.org/#interface-event, with no tree to travel along.

import { checkObject } from "../internal/checks.ts";
import { showAs, webInterface } from "../internal/classes.ts";
import { coded, inspectCustom, missingArguments } from "../internal/errors.ts";
import type { EventTarget } from "./events.ts";

interface EventOptions {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

/** All that there is to an event. A target changes it as it dispatches the event. */
class EventState {
  readonly timeStamp = performance.now();
  type = "";
  bubbles = false;
  cancelable = false;
  composed = false;
  target: EventTarget | null = null;
  isRunning = false;
  isCancelled = false;
  /** Whether the current listener has promised not to cancel it. */
  isPassive = false;
  isStopped = false;
  skipsRest = false;
  isTrusted = false;
}

export const wrongThis = (name: string): Error =>
  coded(TypeError, "ERR_INVALID_THIS", `Value of "this" must be of type ${name}`);

/** The state of a value, if that is an event. */
export let findState: (value: unknown) => EventState | undefined;

function stateOf(event: unknown): EventState {
  const state = findState(event);
  if (!state) throw wrongThis("Event");
  return state;
}

export class Event {
  static readonly NONE = 0;
  static readonly CAPTURING_PHASE = 1;
  static readonly AT_TARGET = 2;
  static readonly BUBBLING_PHASE = 3;

  readonly #state = new EventState();

  static {
    findState = (value) => (typeof value === "object" && value !== null && #state in value ? value.#state : undefined);
  }

  constructor(type: string, options: EventOptions | null = null) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the class
    if (arguments.length === 0) throw missingArguments("type");
    if (options !== null && typeof options !== "function") checkObject(options, "options");
    this.#state.type = `${type}`;
    this.#state.bubbles = Boolean(options?.bubbles);
    this.#state.cancelable = Boolean(options?.cancelable);
    this.#state.composed = Boolean(options?.composed);
  }

  get type(): string {
    return stateOf(this).type;
  }
  get bubbles(): boolean {
    return stateOf(this).bubbles;
  }
  get cancelable(): boolean {
    return stateOf(this).cancelable;
  }
  get composed(): boolean {
    return stateOf(this).composed;
  }
  get timeStamp(): number {
    return stateOf(this).timeStamp;
  }
  get isTrusted(): boolean {
    return stateOf(this).isTrusted;
  }
  get target(): EventTarget | null {
    return stateOf(this).target;
  }
  get srcElement(): EventTarget | null {
    return stateOf(this).target;
  }
  get currentTarget(): EventTarget | null {
    return stateOf(this).isRunning ? this.#state.target : null;
  }
  get eventPhase(): number {
    return stateOf(this).isRunning ? Event.AT_TARGET : Event.NONE;
  }
  get defaultPrevented(): boolean {
    return stateOf(this).isCancelled;
  }

  get returnValue(): boolean {
    return !stateOf(this).isCancelled;
  }
  set returnValue(value: boolean) {
    if (!value) Event.prototype.preventDefault.call(this);
  }

  get cancelBubble(): boolean {
    return stateOf(this).isStopped;
  }
  set cancelBubble(value: boolean) {
    stateOf(this).isStopped ||= Boolean(value);
  }

  initEvent(type: string, bubbles = false, cancelable = false): void {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the method
    if (arguments.length === 0) throw missingArguments("type");
    const state = stateOf(this);
    if (state.isRunning) return;
    state.type = `${type}`;
    state.bubbles = Boolean(bubbles);
    state.cancelable = Boolean(cancelable);
  }

  composedPath(): unknown[] {
    return stateOf(this).isRunning ? [this.#state.target] : [];
  }

  preventDefault(): void {
    const state = stateOf(this);
    state.isCancelled ||= state.cancelable && !state.isPassive;
  }

  stopPropagation(): void {
    stateOf(this).isStopped = true;
  }

  stopImmediatePropagation(): void {
    const state = stateOf(this);
    state.isStopped = state.skipsRest = true;
  }

  [inspectCustom](depth: number, options: object): unknown {
    if (!findState(this)) return this;
    if (depth < 0) return this.constructor.name;
    return showAs(this, ["type", "defaultPrevented", "cancelable", "timeStamp"], depth, options);
  }
}
webInterface(Event);

export function trustedEvent(type: string): Event {
  const event = new Event(type);
  stateOf(event).isTrusted = true;
  return event;
}

export class CustomEvent extends Event {
  readonly #detail: unknown;

  constructor(type: string, options: (EventOptions & { detail?: unknown }) | null = null) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would change the length of the class
    if (arguments.length === 0) throw missingArguments("type");
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail(): unknown {
    if (!(#detail in Object(this))) throw wrongThis("CustomEvent");
    return this.#detail;
  }
}
webInterface(CustomEvent);
