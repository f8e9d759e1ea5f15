// Arrays, maps and dictionaries that are too long to be counted whole, changed in every way while they are old.
interface Item { id: number; label: string; owner?: Item }

let seed = 7;
const random = (below: number): number => (seed = (seed * 48271) % 2147483647) % below;
let made = 0;
function item(): Item {
  const fresh: Item = { id: ++made, label: `item ${made}` };
  if (made % 3 === 0) fresh.owner = fresh;
  return fresh;
}
function digest(items: Iterable<Item | undefined | null>): number {
  let hash = 0;
  for (const it of items) {
    if (it && it.label !== `item ${it.id}`) throw new Error(`damaged: ${it.id}`);
    hash = (hash * 31 + (it ? it.id : 1)) | 0;
  }
  return hash;
}

const list: (Item | null)[] = Array.from({ length: 90 }, item);
const changes: (() => unknown)[] = [
  () => list.push(item()),
  () => list.push(item(), list[0]),
  () => list.pop(),
  () => list.shift(),
  () => list.unshift(item(), item()),
  () => (list[random(list.length)] = item()),
  () => (list[random(list.length)] = null),
  () => (list[random(list.length)] = list[random(list.length)]),
  () => list.splice(random(list.length), random(5), ...Array.from({ length: random(5) }, item)),
  () => list.reverse(),
  () => list.sort((left, right) => ((left?.id ?? 0) % 17) - ((right?.id ?? 0) % 17)),
  () => list.copyWithin(random(20), 30, 34),
  () => list.fill(item(), 10, 12),
  () => (list.length = Math.min(list.length, 100)),
];
for (let round = 0; round < 1500; round++) changes[random(changes.length)]();
console.log(list.length, digest(list));

const map = new Map<string, Item>();
const walk = map.values();
const walked: Item[] = [];
for (let round = 0; round < 4000; round++) {
  const key = `key ${random(round < 2500 ? 400 : 40)}`;
  if (random(3) > 0) map.set(key, item());
  else map.delete(key);
  if (round >= 2500 && round % 4 === 0) map.delete(map.keys().next().value ?? "");
  if (round % 50 === 49 && round < 2000) walked.push(walk.next().value as Item);
  if (round % 1000 === 999) console.log(map.size, digest(map.values()), digest([...map.keys()].map((it) => map.get(it))));
}
console.log(digest(walked));

const set = new Set<Item>();
for (let round = 0; round < 600; round++) set.add(item());
for (const member of set) if (member.id % 9 !== 0) set.delete(member);
console.log(set.size, digest(set));
set.clear();
console.log(digest(set.add(item())));

const dictionary: Record<string, Item> = {};
for (let round = 0; round < 1500; round++) {
  if (random(3) > 0) dictionary[`name${random(300)}`] = item();
  else delete dictionary[`name${random(300)}`];
}
console.log(Object.keys(dictionary).length, digest(Object.values(dictionary)));

const notes = new WeakMap<Item, Item>();
const keys = Array.from({ length: 100 }, item);
for (let round = 0; round < 600; round++) {
  const index = random(keys.length);
  if (round % 2 === 0) keys[index] = item();
  notes.set(keys[index], { ...item(), owner: keys[index] });
}
console.log(digest(keys.map((key) => notes.get(key))));
