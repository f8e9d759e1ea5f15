// The system's notices of changes to files. All watchers share one `inotify`, since a user may have only a few of those.

import { type Coded, systemError } from "../internal/errors.ts";
import { nameIn } from "./arguments.ts";

// The bits of an event's mask.
export const IN_MODIFY = 0x2;
export const IN_ATTRIB = 0x4;
export const IN_MOVED_TO = 0x80;
export const IN_CREATE = 0x100;
export const IN_ISDIR = 0x40000000;

/** An event has the number of its watch, its mask, a cookie and the size of its name, in 32 bits each, and then the name. */
const HEADER_SIZE = 16;
const READABLE = 1;

/** The name is that of the entry in a folder that has changed, and is empty if the watched file itself has. */
type Listener = (mask: number, name: string) => void;

let notifier = -1;
/** How many subscriptions keep the program running. */
let persistent = 0;
/** By the number of a watch. The system gives the same number to each path of one file. */
const subscriptions = new Map<number, Set<Subscription>>();

function readEvents(): void {
  const events = $Descriptors.read(notifier);
  if (!events) return;
  const header = new DataView(events);
  for (let at = 0; at < events.byteLength; at += HEADER_SIZE + header.getUint32(at + 12, true)) {
    const padded = new Uint8Array(events, at + HEADER_SIZE, header.getUint32(at + 12, true));
    const name = $Files.pathOfBytes(padded.subarray(0, Math.max(padded.indexOf(0), 0)));
    const mask = header.getUint32(at + 4, true);
    for (const subscription of subscriptions.get(header.getInt32(at, true)) ?? []) subscription.notify(mask, name);
  }
}

function watchError(cause: Coded, path: string): Error {
  if (cause.errno === undefined) return cause;
  const shown = nameIn(path) as string;
  const error = systemError(cause.code, "watch", shown);
  if (cause.code === "ENOSPC")
    error.message = `ENOSPC: System limit for number of file watchers reached, watch '${shown}'`;
  return Object.assign(error, { filename: shown });
}

export class Subscription {
  readonly #watch: number;
  #listener: Listener | undefined;
  #isPersistent = false;
  readonly #frame = $Platform.frame();

  constructor(path: string, listener: Listener, isPersistent: boolean) {
    try {
      if (notifier < 0) notifier = $Files.openNotifier();
      this.#watch = $Files.watch(notifier, path);
    } catch (error) {
      throw watchError(error as Coded, path);
    }
    this.#listener = listener;
    subscriptions.set(this.#watch, (subscriptions.get(this.#watch) ?? new Set<Subscription>()).add(this));
    this.setPersistent(isPersistent);
  }

  /** Each event is a task of its own. */
  notify(mask: number, name: string): void {
    const outer = $Platform.enterFrame(this.#frame);
    $Platform.later(() => this.#listener?.(mask, name));
    $Platform.enterFrame(outer);
  }

  setPersistent(isPersistent: boolean): void {
    persistent += Number(isPersistent) - Number(this.#isPersistent);
    this.#isPersistent = isPersistent;
    $Descriptors.watch(notifier, READABLE, readEvents, persistent > 0);
  }

  cancel(): void {
    this.#listener = undefined;
    this.setPersistent(false);
    const sharers = subscriptions.get(this.#watch)!;
    sharers.delete(this);
    if (sharers.size > 0) return;
    subscriptions.delete(this.#watch);
    $Files.unwatch(notifier, this.#watch);
  }
}
