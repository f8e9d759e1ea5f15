// A read-through cache with expiry: #private fields, getters, a linked list, and a Map whose string keys come and go.

class Link<K, V> {
  older: Link<K, V> | null = null;
  newer: Link<K, V> | null = null;
  readonly key: K;
  value: V;
  expires: number;

  constructor(key: K, value: V, expires: number) {
    this.key = key;
    this.value = value;
    this.expires = expires;
  }
}

class Cache<K, V> {
  readonly #links = new Map<K, Link<K, V>>();
  readonly #capacity: number;
  readonly #lifetime: number;
  #oldest: Link<K, V> | null = null;
  #newest: Link<K, V> | null = null;
  #hits = 0;
  #misses = 0;

  constructor(capacity: number, lifetime: number) {
    this.#capacity = capacity;
    this.#lifetime = lifetime;
  }

  get isFull(): boolean {
    return this.#links.size >= this.#capacity;
  }

  get summary(): string {
    return `${this.#hits} hits, ${this.#misses} misses, ${this.#links.size} kept`;
  }

  fetch(key: K, now: number, load: (key: K) => V): V {
    let link = this.#links.get(key);
    if (link && link.expires > now) {
      this.#hits++;
      this.#unlink(link);
    } else {
      this.#misses++;
      const stale = link ?? (this.isFull ? this.#oldest : null);
      if (stale) {
        this.#unlink(stale);
        this.#links.delete(stale.key);
      }
      link = new Link(key, load(key), now + this.#lifetime);
      this.#links.set(key, link);
    }
    this.#append(link);
    return link.value;
  }

  #unlink(link: Link<K, V>): void {
    if (link.older) link.older.newer = link.newer;
    else this.#oldest = link.newer;
    if (link.newer) link.newer.older = link.older;
    else this.#newest = link.older;
    link.older = link.newer = null;
  }

  #append(link: Link<K, V>): void {
    link.older = this.#newest;
    if (this.#newest) this.#newest.newer = link;
    else this.#oldest = link;
    this.#newest = link;
  }
}

let seed = 2024;
function skewed(bound: number): number {
  seed = (seed * 48271) % 2147483647;
  return Math.floor((seed / 2147483647) ** 3 * bound);
}

const pages = new Cache<string, { length: number; section: string }>(4000, 200000);
const scores = new Cache<number, number>(1000, 50000);
const sections = ["news", "sport", "shop", "help"];
let total = 0;
for (let now = 0; now < 2500000; now++) {
  const id = skewed(20000);
  const page = pages.fetch(`/${sections[id % 4]}/${id}`, now, (path) => ({
    length: path.length,
    section: path.slice(1, path.lastIndexOf("/")),
  }));
  total += page.length + page.section.length + scores.fetch(skewed(5000), now, (user) => user % 17);
}
console.log(`pages: ${pages.summary}`);
console.log(`scores: ${scores.summary}`);
console.log(`total ${total}`);
