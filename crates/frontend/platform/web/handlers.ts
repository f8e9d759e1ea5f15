// https://html.spec.whatwg.org/#event-handler-attributes

import type { Event } from "./event.ts";
import { EventTarget } from "./events.ts";

/** By target and type of event, what `onmessage` and its kin have been set to. */
const handlers = new WeakMap<EventTarget, Map<string, Callback>>();

function callHandler(this: EventTarget, event: Event): unknown {
  return handlers.get(this)!.get(event.type)?.call(this, event);
}

/** Gives a class a property such as `onopen` for each type of event. */
export function includeHandlers(Class: { prototype: EventTarget }, types: string[]): void {
  const { addEventListener, removeEventListener } = EventTarget.prototype;
  for (const type of types) {
    Object.defineProperty(Class.prototype, `on${type}`, {
      get(this: EventTarget): Callback | null {
        return handlers.get(this)?.get(type) ?? null;
      },
      set(this: EventTarget, handler: unknown) {
        const isSet = typeof handler === "function";
        (isSet ? addEventListener : removeEventListener).call(this, type, callHandler);
        if (!handlers.has(this)) handlers.set(this, new Map());
        if (isSet) handlers.get(this)!.set(type, handler as Callback);
        else handlers.get(this)!.delete(type);
      },
      configurable: true,
    });
  }
}
