// Lets an asynchronous read of a pipe or a terminal wait for input while the event loop goes on.

/** The reads that wait on each descriptor, in the order in which they were asked for. */
const waiting = new Map<number, (() => void)[]>();

export function forgetReaders(descriptor: number): void {
  waiting.delete(descriptor);
}

function serveNext(descriptor: number, readers: (() => void)[]): void {
  $Platform.whenReadable(descriptor, () => {
    readers.shift()!();
    if (readers.length > 0) serveNext(descriptor, readers);
    else waiting.delete(descriptor);
  });
}

/** Reads at once if that would not block. */
export function onceReadable<T>(descriptor: number, read: () => T): T | Promise<T> {
  let readers = waiting.get(descriptor);
  if (!readers) {
    if ($Files.isReadable(descriptor)) return read();
    readers = [];
    waiting.set(descriptor, readers);
    serveNext(descriptor, readers);
  }
  return new Promise((resolve) => readers.push(() => resolve(Promise.try(read))));
}
