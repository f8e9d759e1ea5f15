// A generic function has a clone for each kind of caller. A clone whose expectations fail goes on in the one generic copy.
function sort<T>(items: T[], low: number, high: number, before: (left: T, right: T) => boolean): void {
  while (low < high) {
    const pivot = items[(low + high) >> 1];
    let [left, right] = [low, high];
    while (left <= right) {
      while (before(items[left], pivot)) left++;
      while (before(pivot, items[right])) right--;
      if (left > right) break;
      const saved = items[left];
      items[left++] = items[right];
      items[right--] = saved;
    }
    sort(items, low, right, before);
    low = left;
  }
}

function count<T>(rows: T[], wanted: T, rounds: number): number {
  let found = 0;
  for (let round = 0; round < rounds; round++) {
    for (const row of rows) if (row === wanted) found++;
  }
  return found;
}

const ascending = (left: number, right: number) => left < right;

function main(numbers: number[], names: string[], descends: boolean): void {
  const byChoice = (left: number, right: number) => (descends ? left > right : left < right);
  for (let round = 0; round < 2; round++) {
    sort(numbers, 0, numbers.length - 1, ascending);
    console.log(numbers.join(), count(numbers, 3, 2));
    sort(numbers, 0, numbers.length - 1, byChoice);
    sort(names, 0, names.length - 1, (left, right) => left.length < right.length);
    console.log(numbers.join(), names.join(), count(names, "bb", 3));
  }
}

main([5, 3, 9, 3, -1, 0.5], ["cccc", "a", "bb", "ddddd"], true);
main([5, "3", 9n, 3, null] as any, [[1, 2, 3], "bb", []] as any, false);
try {
  main([2, 1], ["a", null as any, "ccc"], false);
} catch (error) {
  console.log((error as Error).stack!.split("\n").slice(1, 4).map((line) => /at (\w+) /.exec(line)?.[1] ?? "closure").join());
}
