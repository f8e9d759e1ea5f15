// Walking a plain Map or Set looks nothing up, until the program changes what would have been found.
const set = new Set([1, 2]);
const map = new Map([["a", 1]]);
function show() {
  const seen: unknown[] = [];
  for (const item of set) seen.push(item);
  for (const [key] of map) seen.push(key);
  function* both() {
    yield* set;
  }
  console.log(seen, [...set], [...both()]);
}
show();

const iterators = Object.getPrototypeOf(set.values());
iterators.return = () => (console.log("closed"), {});
for (const item of set) if (item) break;

const next = iterators.next;
iterators.next = function (this: unknown) {
  const step = next.call(this);
  return { done: step.done, value: step.value * 10 };
};
show();
(Map.prototype as any)[Symbol.iterator] = () => [["replaced"]].values();
show();

const broken: any = set.values();
broken.next = null;
try {
  for (const item of broken) console.log(item);
} catch (error) {
  console.log((error as Error).name);
}
