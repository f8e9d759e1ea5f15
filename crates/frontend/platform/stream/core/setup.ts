// What the constructors and the prototypes of all streams share.

import { initializeEmitter, reserveEvents } from "../../events/emitter.ts";
import { destroyOnAbort } from "../abort.ts";
import type { AnyStream, StreamOptions } from "../base.ts";

/** The last step of constructing a stream that has its sides. An option that is named in `methods` implements one. */
export function setUp(stream: AnyStream, options: StreamOptions, methods: string[], events: string[]): void {
  reserveEvents(stream, events);
  for (const name of methods) {
    if (typeof options[name] === "function") Reflect.set(stream, `_${name}`, options[name]);
  }
  initializeEmitter(stream, options as object);
  if (options.signal) destroyOnAbort(options.signal, stream);
  if (typeof stream._construct === "function") (stream._readableState ?? stream._writableState)!.lifecycle.construct();
}

/** Keeps the accessors of a prototype out of `for...in`, so that code which copies a stream's members leaves them. */
export function hideAccessors(prototype: object): void {
  for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (get) Object.defineProperty(prototype, name, { enumerable: false });
  }
}
