// What the `events` module needs of an `EventTarget`. It is apart so that a program with only emitters has no targets.

/** The key under which a target has its `Registry`. */
export const REGISTRY: unique symbol = Symbol("registry");

export interface Registry {
  /** How many listeners of one type may be added before a leak is suspected. 0 is no limit. */
  limit: number;
  handlersOf(type: string): unknown[];
}

/** The limit that emitters and targets start with. */
export const defaults = { maxListeners: 10 };
