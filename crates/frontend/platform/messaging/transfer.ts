// https://html.spec.whatwg.org/#structuredserializewithtransfer, for the objects that the runtime cannot move itself.

import { isArrayBuffer } from "../buffer/encodings.ts";
import { cloneBy } from "../internal/classes.ts";
import { DOMException } from "../web/exception.ts";

/** An object's successor, which takes over from it at `commit`. Until then nothing has changed. */
export interface Move<Moved = object> {
  copy: Moved;
  commit(): void;
}

export const cloneError = (message: string): DOMException => new DOMException(message, "DataCloneError");

/** By prototype, how instances are moved. */
const movers = new Map<object, (original: any) => Move>();

/** The objects that the current call moves. */
let moving = new Map<unknown, Move>();

const untransferable = new WeakSet<object>();
const uncloneable = new WeakSet<object>();

/** Says how an instance of a class is moved. It cannot be copied. */
export function transferBy<Instance extends object>(
  Class: { prototype: Instance },
  prepare: (original: Instance) => Move<Instance>,
): void {
  movers.set(Class.prototype, prepare);
  cloneBy(Class, (original) => {
    const move = moving.get(original);
    if (!move) throw cloneError("Object that needs transfer was found in message but not listed in transferList");
    return move.copy as Instance;
  });
}

function prepare(item: any): Move {
  if (untransferable.has(item) || (isArrayBuffer(item) && item.detached)) {
    throw cloneError("Cannot transfer object of unsupported type.");
  }
  // A buffer's bytes are copied with the rest of the value, so the original has only to be detached.
  if (isArrayBuffer(item)) return { copy: item, commit: () => item.transfer(0) };
  for (const [prototype, mover] of movers) {
    if (Object.prototype.isPrototypeOf.call(prototype, item)) return mover(item);
  }
  throw cloneError("Found invalid value in transferList.");
}

/** A copy of a value, and the successors of the objects that have been moved with it. */
export function cloneAndTransfer(value: unknown, items: unknown[]): { data: unknown; moved: object[] } {
  const moves = new Map<unknown, Move>();
  for (const item of items) {
    if (moves.has(item)) throw cloneError(`Transfer list contains duplicate ${item!.constructor.name}`);
    moves.set(item, prepare(item));
  }
  const outer = moving;
  moving = moves;
  try {
    const data = structuredClone(value);
    for (const move of moves.values()) move.commit();
    return { data, moved: Array.from(moves.values(), (move) => move.copy) };
  } finally {
    moving = outer;
  }
}
$Platform.provide("transfer", (value: unknown, items: unknown[]) => cloneAndTransfer(value, items).data);

export function markAsUntransferable(value: any): void {
  if (Object(value) === value) untransferable.add(value);
}

export const isMarkedAsUntransferable = (value: any): boolean => untransferable.has(value);

function checkCloneable(object: object): void {
  if (uncloneable.has(object) && !isArrayBuffer(object)) throw cloneError("Cannot clone object of unsupported type.");
}

export function markAsUncloneable(value: any): void {
  if (Object(value) !== value) return;
  uncloneable.add(value);
  $Platform.provide("checkCloneable", checkCloneable);
}
