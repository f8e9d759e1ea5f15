// Node's `NodeEventTarget`: an `EventTarget` that also has the methods of an emitter. Their listeners get a plain value.

import { REGISTRY } from "../events/registry.ts";
import { checkFunction, checkInteger, checkString } from "../internal/checks.ts";
import { CustomEvent, type Event } from "../web/event.ts";
import { EventTarget } from "../web/events.ts";
import { MessageEvent } from "../web/messages.ts";

function valueOf(event: Event): unknown {
  if (event instanceof MessageEvent) return Reflect.get(event, "data");
  return event instanceof CustomEvent ? (event.detail ?? undefined) : event;
}

/** By listener, the function that is added in its place. */
const adapters = new WeakMap<Callback, Callback>();

function adapterOf(listener: Callback): Callback {
  if (!adapters.has(checkFunction(listener, "listener"))) {
    adapters.set(listener, function (this: unknown, event: Event): unknown {
      return listener.call(this, valueOf(event));
    });
  }
  return adapters.get(listener)!;
}

export class EmittingTarget extends EventTarget {
  on(type: string, listener: Callback): this {
    this.addEventListener(type, adapterOf(listener));
    return this;
  }

  addListener(type: string, listener: Callback): this {
    return this.on(type, listener);
  }

  once(type: string, listener: Callback): this {
    this.addEventListener(type, adapterOf(listener), { once: true });
    return this;
  }

  off(type: string, listener: Callback): this {
    this.removeEventListener(type, adapterOf(listener));
    this.removeEventListener(type, listener);
    return this;
  }

  removeListener(type: string, listener: Callback): this {
    return this.off(type, listener);
  }

  removeAllListeners(type?: string): this {
    for (const name of type === undefined ? this.eventNames() : [type]) {
      for (const handler of this[REGISTRY]!.handlersOf(name)) this.removeEventListener(name, handler);
    }
    return this;
  }

  emit(type: string, value: unknown): boolean {
    const hasListeners = this.listenerCount(checkString(type, "type")) > 0;
    const isMessage = type === "message" || type === "messageerror";
    this.dispatchEvent(isMessage ? new MessageEvent(type, { data: value }) : new CustomEvent(type, { detail: value }));
    return hasListeners;
  }

  eventNames(): string[] {
    return this[REGISTRY]!.types();
  }

  listenerCount(type: string): number {
    return this[REGISTRY]!.handlersOf(type).length;
  }

  getMaxListeners(): number {
    return this[REGISTRY]!.limit;
  }

  setMaxListeners(limit: number): void {
    this[REGISTRY]!.limit = checkInteger(limit, "setMaxListeners", 0, Infinity);
  }
}
