import { captureRejectionSymbol, type Emitter, errorMonitor, EventEmitter as Bare } from "../events/emitter.ts";
import { addAbortListener, on, once } from "../events/waiting.ts";
import { type EventTarget, handlersOf } from "../web/events.ts";

export { addAbortListener, captureRejectionSymbol, errorMonitor, on, once };

export const { defaultMaxListeners, captureRejections } = Bare;

export function getEventListeners(source: Emitter | EventTarget, name: string): unknown[] {
  return "listeners" in source ? source.listeners(name) : handlersOf(source, name);
}

export const listenerCount = (source: Emitter | EventTarget, name: string): number =>
  getEventListeners(source, name).length;

export const getMaxListeners = (source: Partial<Emitter>): number =>
  source.getMaxListeners?.() ?? Bare.defaultMaxListeners;

export function setMaxListeners(count: number = Bare.defaultMaxListeners, ...sources: Partial<Emitter>[]): void {
  if (sources.length === 0) Bare.defaultMaxListeners = count;
  for (const source of sources) source.setMaxListeners?.(count);
}

export const EventEmitter = Object.assign(Bare, {
  addAbortListener,
  once,
  on,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  EventEmitter: Bare,
  captureRejectionSymbol,
  errorMonitor,
  setMaxListeners,
});

export default EventEmitter;
