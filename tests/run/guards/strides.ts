// An index that moves by large steps is an integer only while its sums and products are exact.
function byAnyStep(items: number[], step: number): number[] {
  const seen: number[] = [];
  let at = 0;
  for (let round = 0; round < 6; round++) {
    seen.push(items[at] ?? at * 4097 - at * 4096);
    at += step;
  }
  return seen;
}
for (const step of [1, 2 ** 37 + 1, 2 ** 39, 2 ** 51 + 1, -(2 ** 51) - 1, 2 ** 62, 0.5]) {
  console.log(byAnyStep([10, 20], step).join());
}

function byDoubling(items: number[]): number[] {
  const seen: number[] = [];
  let at = 1;
  for (let round = 0; round < 70; round++) {
    seen.push(items[at] ?? at + 1 - at);
    at += at;
  }
  return seen;
}
console.log(byDoubling([10, 20]).join(""));

function byHugeStep(items: number[]): number[] {
  const seen: number[] = [];
  let at = 0;
  for (let round = 0; round < 6; round++) {
    seen.push(items[at] ?? at + 1 - at);
    at += 18014398509481984;
  }
  return seen;
}
console.log(byHugeStep([10, 20]).join());
