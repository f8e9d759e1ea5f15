// Numbers with few digits are printed without the general algorithm.

const edges = [0, -0, 1, 10, 9999999, 1e7, 0.1 + 0.2, 1e-6, 1e-7, 1.5e-6, 9999999.99999999, 1234567.00000001, NaN];
console.log([...edges, ...edges.map((edge) => -edge)].join(" "));

let [seed, digest] = [1, 0];
for (let round = 0; round < 3000; round++) {
  seed = (seed * 48271) % 2147483647;
  const text = `${((seed % 10 ** (round % 11)) - 5) / 10 ** (round % 10)} ${seed * 12345.6789e-7}`;
  for (let at = 0; at < text.length; at++) digest = (digest * 31 + text.charCodeAt(at)) % 1000003;
}
console.log(digest);
