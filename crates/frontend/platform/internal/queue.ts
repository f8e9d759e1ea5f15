// A queue whose every operation takes constant time on average, which `shift` and `unshift` of an array do not.

/** Below this many spent places, giving them back is not worth a copy. */
const LEAST_SLACK = 64;

export class Queue<Item> {
  /** The items, behind `start` places that are spent. */
  items: (Item | undefined)[] = [];
  start = 0;

  get size(): number {
    return this.items.length - this.start;
  }

  get first(): Item {
    return this.items[this.start]!;
  }

  set first(item: Item) {
    this.items[this.start] = item;
  }

  push(item: Item): void {
    this.items.push(item);
  }

  unshift(item: Item): void {
    if (this.start === 0) {
      this.start = (this.size >> 1) + 1;
      this.items = new Array<Item | undefined>(this.start).fill(undefined).concat(this.items);
    }
    this.items[--this.start] = item;
  }

  /** The queue must not be empty. */
  shift(): Item {
    const item = this.first;
    this.items[this.start++] = undefined;
    if (this.start === this.items.length) {
      this.items.length = 0;
      this.start = 0;
    } else if (this.start > LEAST_SLACK && this.start > this.size) {
      this.items = this.toArray();
      this.start = 0;
    }
    return item;
  }

  /** Empties the queue, and gives what it had. */
  takeAll(): Item[] {
    const all = this.toArray();
    this.items = [];
    this.start = 0;
    return all;
  }

  toArray(): Item[] {
    return this.items.slice(this.start) as Item[];
  }
}
