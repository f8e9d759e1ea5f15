// Each object that a program sees is a thin shell, which checks arguments. The state machine behind it is its *core*,
// which the rest of the platform drives directly. This file imports none of those, so that Node's streams can use it.

import { wrongThis } from "../web/event.ts";
import type { ReadableCore } from "./core/readable.ts";
import type { WritableCore } from "./core/writable.ts";

export const CORE: unique symbol = Symbol("core");

/** The core behind the `this` of a method of the class that has this name. */
export function coreOf<Core>(shell: any, Class: abstract new (...values: any[]) => Core, name: string): Core {
  const core = shell?.[CORE];
  if (core instanceof Class) return core;
  throw wrongThis(name);
}

export const findReadable = (value: any): ReadableCore | undefined =>
  value?.[CORE]?.side === "readable" ? value[CORE] : undefined;

export const findWritable = (value: any): WritableCore | undefined =>
  value?.[CORE]?.side === "writable" ? value[CORE] : undefined;
