class Node {
  #secret = 42;
  label: string;
  next: Node | null = null;
  constructor(label: string) {
    this.label = label;
  }
  get secret() {
    return this.#secret;
  }
}

function main() {
  const numbers = [1, -2.5, 1e21, -0, Number.NaN, -Infinity];
  const specials = [undefined, null, true, false];
  const wide = "π ≈ 3\n";
  const rope = "a long enough piece of text, ".repeat(1) + numbers.length + " and then some more of it";
  const bigints = [0n, -7n, 2n ** 100n, <i64>(<any>-2), <u64>(<any>-1)];
  const symbol = Symbol("tag");
  const point = { x: 1, "two words": "yes", [symbol]: 0, get y() { return 2; } };
  const grown: Record<string, number> = {};
  for (const key of "abcdefghij") grown[key] = key.charCodeAt(0);
  delete grown.b;
  const ring = new Node("ring");
  ring.next = ring;
  const holes = [1, , "three"];
  const bytes = new Int16Array([1, -2]);
  const map = new Map([["a", 1], ["gone", 2]]);
  map.delete("gone");
  const set = new Set([1, "b"]);
  const error = new TypeError("wrong");
  const functions = [main, () => 0];
  const lied = "text" as unknown as number;
  console.log("made");
  const unset = 0;
  return unset;
}

main();
