// https://html.spec.whatwg.org/#structuredserializewithtransfer, for the objects that the runtime cannot move itself.

import { packers, unpackers } from "../internal/cloning.ts";
import { DOMException } from "../web/exception.ts";

/** Makes an object useless, and gives what its successor is made from. Until it is called, nothing has changed. */
export type Commit<Data> = () => Data;

export const cloneError = (message: string): DOMException => new DOMException(message, "DataCloneError");

interface Mover {
  prototype: object;
  prepare(original: any): Commit<unknown>;
  adopt(data: any): object;
}

/** By the names of their classes. */
const movers = new Map<string, Mover>();
/** The objects that the message which is being packed moves, and the successors in the one that is being unpacked. */
let leaving: unknown[] = [];
let arriving: object[] = [];

const untransferable = new WeakSet<object>();
const uncloneable = new WeakSet<object>();

/** Says how an instance of a class is moved. It cannot be copied. */
export function transferBy<Instance extends object, Data>(
  { name, prototype }: { name: string; prototype: Instance },
  prepare: (original: Instance) => Commit<Data>,
  adopt: (data: Data) => Instance,
): void {
  movers.set(name, { prototype, prepare, adopt });
  packers.set(prototype, (original) => {
    const position = leaving.indexOf(original);
    if (position < 0)
      throw cloneError("Object that needs transfer was found in message but not listed in transferList");
    return ["moved", position];
  });
}
unpackers.set("moved", (position: number) => arriving[position]);

const isBuffer = (item: unknown): item is ArrayBuffer => $Platform.classOf(item) === "ArrayBuffer";

function checkMovable(item: any): void {
  if (untransferable.has(item) || (isBuffer(item) && item.detached))
    throw cloneError("Cannot transfer object of unsupported type.");
}

function prepare(item: any): Commit<unknown[]> {
  for (const [name, { prototype, prepare }] of movers) {
    if (!Object.prototype.isPrototypeOf.call(prototype, item)) continue;
    const commit = prepare(item);
    return () => [name, commit()];
  }
  throw cloneError("Found invalid value in transferList.");
}

export type Parcel = [packed: object, moved: unknown[][]];

export function wrap(value: unknown, items: unknown[] = []): Parcel {
  const seen = new Set();
  for (const item of items) {
    if (seen.has(item)) throw cloneError(`Transfer list contains duplicate ${item!.constructor.name}`);
    checkMovable(item);
    seen.add(item);
  }
  const objects = items.filter((item) => !isBuffer(item));
  const commits = objects.map(prepare);
  const outer = leaving;
  leaving = objects;
  try {
    const packed = $Ports.pack(value);
    // A buffer's bytes are copied with the rest of the value, so the original has only to be detached.
    for (const buffer of items.filter(isBuffer)) buffer.transfer(0);
    return [packed, commits.map((commit) => commit())];
  } finally {
    leaving = outer;
  }
}

/** Gives the value, and the successors of the objects that have been moved with it. */
export function unwrap(letter: Letter): { data: any; moved: object[] } {
  const [packed, described] = letter as Parcel;
  const moved = described.map(([name, data]) => movers.get(name as string)!.adopt(data));
  arriving = moved;
  try {
    return { data: $Ports.unpack(packed), moved };
  } finally {
    arriving = [];
  }
}

export function send(port: object, value: unknown, items?: unknown[]): void {
  const parcel = wrap(value, items);
  $Ports.post(port, parcel[0], parcel[1]);
}

$Platform.provide("transfer", (value: unknown, items: unknown[]) => unwrap(wrap(value, items)).data);

export function markAsUntransferable(value: any): void {
  if (Object(value) === value) untransferable.add(value);
}

export const isMarkedAsUntransferable = (value: any): boolean => untransferable.has(value);

function checkCloneable(object: object): void {
  if (uncloneable.has(object) && !isBuffer(object)) throw cloneError("Cannot clone object of unsupported type.");
}

export function markAsUncloneable(value: any): void {
  if (Object(value) !== value) return;
  uncloneable.add(value);
  $Platform.provide("checkCloneable", checkCloneable);
}
