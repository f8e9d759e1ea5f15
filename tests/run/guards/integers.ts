// Counters are integers only while that makes no difference.
function walk(items: number[], from: number, to: number) {
  const seen: unknown[] = [];
  for (let i = from; i <= to; i++) seen.push(i, items[i]);
  return seen.join();
}
for (const [from, to] of [[0, 2], [0.5, 2], [-0, 0], [-2, 4], [1, NaN], [2 ** 31 - 1, 2 ** 31 + 1], [0, 1.5]]) {
  console.log(walk([10, 20, 30], from, to));
}

function sum(items: number[], limit: number, offset: number) {
  let total = 0;
  for (let i = 0; i < limit; i++) total += items[i + offset];
  return total;
}
console.log(sum([1, 2, 3], 3, 0), sum([1, 2, 3], 3, 1), sum([1, 2, 3], 2, -1), sum([1, 2, 3], 2.5, 0), sum([], -Infinity, 0));

function zeros() {
  const seen: number[] = [];
  for (let i = -2; i <= 2; i++) seen.push(i * 0, 0 * i, i % 2, -i, (i | 0) * -1, i >>> 0, i - i);
  return seen;
}
console.log(zeros());

function growth() {
  let product = 1;
  let doubled = 1;
  for (let i = 1; i < 70; i++) {
    product = product * 3;
    doubled += doubled;
  }
  return [product, doubled, product | 0, doubled % 7];
}
console.log(growth());

function down(limit: number) {
  let rounds = 0;
  for (let i = 5; i > limit; i--) rounds++;
  for (let i = 5; i >= limit; i--) rounds++;
  return rounds;
}
console.log(down(2), down(2.5), down(NaN), down(Infinity), down(-0.5));
