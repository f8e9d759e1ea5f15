import { addAbortListener } from "../events/abort.ts";
import {
  EventEmitter as Bare,
  captureRejectionSymbol,
  type Emitter,
  errorMonitor,
  initializeEmitter,
} from "../events/emitter.ts";
import { getEventListeners, getMaxListeners, listenerCount, setMaxListeners } from "../events/inspection.ts";
import { EventEmitterAsyncResource } from "../events/resource.ts";
import { on, once } from "../events/waiting.ts";

export { addAbortListener, captureRejectionSymbol, EventEmitterAsyncResource, errorMonitor, on, once };
export { getEventListeners, getMaxListeners, listenerCount, setMaxListeners };

export const { defaultMaxListeners, captureRejections } = Bare;
export const usingDomains = false;

export function init(this: Emitter, options?: object): void {
  initializeEmitter(this, options);
}

export const EventEmitter = Object.assign(Bare, {
  addAbortListener,
  once,
  on,
  getEventListeners,
  getMaxListeners,
  listenerCount,
  EventEmitter: Bare,
  usingDomains,
  captureRejectionSymbol,
  EventEmitterAsyncResource,
  errorMonitor,
  setMaxListeners,
  init,
});

export default EventEmitter;
