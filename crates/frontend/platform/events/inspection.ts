// The functions that work alike on an emitter and on an `EventTarget`.

import { checkNumber } from "../internal/checks.ts";
import { wrongType } from "../internal/errors.ts";
import { defaults, REGISTRY, type Registry } from "./registry.ts";

function registryOf(target: any, name: string): Registry {
  if (!target?.[REGISTRY]) throw wrongType(name, "an instance of EventEmitter or EventTarget", target);
  return target[REGISTRY];
}

export function getEventListeners(source: any, name: string): unknown[] {
  return typeof source?.listeners === "function"
    ? source.listeners(name)
    : registryOf(source, "emitter").handlersOf(name);
}

export function listenerCount(source: any, name: string): number {
  if (typeof source?.listenerCount === "function") return source.listenerCount(name);
  return registryOf(source, "emitter").handlersOf(name).length;
}

export function getMaxListeners(source: any): number {
  if (typeof source?.getMaxListeners === "function") return source._maxListeners ?? defaults.maxListeners;
  return registryOf(source, "emitter").limit;
}

export function setMaxListeners(count: number = defaults.maxListeners, ...sources: any[]): void {
  checkNumber(count, "setMaxListeners", 0);
  if (sources.length === 0) defaults.maxListeners = count;
  for (const source of sources) {
    if (typeof source?.setMaxListeners === "function") source.setMaxListeners(count);
    else registryOf(source, "eventTargets").limit = count;
  }
}
