// Old objects keep what is stored into them, and weak tables keep what their live keys lead to.
class Link {
  constructor(public label: string, public next: Link | null) {}
}
const [old, list, table, weak] = [new Link("old", null), [] as Link[], new Map<string, Link>(), new WeakMap<object, Link>()];
const bag: Record<string, Link> = {};
let captured = old;
const current = () => captured;
for (let i = 0; i < 60; i++) {
  old.next = new Link(`next ${i}`, i % 5 ? old.next : null);
  list[i % 7] = new Link(`item ${i}`, null);
  table.set(`key ${i % 9}`, new Link("ab".repeat(i) + i, null));
  weak.set(old, new Link(`weak ${i}`, null));
  weak.set(weak.get(old)!, new Link(`chained ${i}`, null));
  bag[`name ${i}`] = captured = new Link(`bag ${i}`, null);
  delete bag[`name ${i - 3}`];
}
console.log(old.next!.next!.label, list.map((link) => link.label).join(), table.get("key 5")!.label.slice(-30));
console.log(weak.get(weak.get(old)!)!.label, Object.keys(bag), current().label);
