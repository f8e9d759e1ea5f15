// Sums are made in integers where their terms allow, and the state of a hash is taken to start as one.
function mix(state: number[], words: number[]): number[] {
  let [a, b, c] = state;
  for (let i = 0; i < words.length; i++) {
    const next = ((a ^ b) + words[i] - c + i) | 0;
    a = b;
    b = c;
    c = next;
  }
  return [a, b, c];
}

const ring = (head: number, step: number, size: number): number => ((head | 0) + step) % size;

const odd = [0, -0, 1, -1, 0.5, -0.5, 2 ** 31, 2 ** 32 + 1, 2 ** 40, -(2 ** 40) - 1, 2 ** 53, 2 ** 63, 1e300, Infinity, NaN];
for (const value of odd) {
  console.log(mix([value, 2, 3], [5, 6, 7, 8]), mix([1, 2, value], [value, 0.5, value]), mix([value, value, value], []));
  console.log(odd.map((size) => ring(7, value, size)));
}
