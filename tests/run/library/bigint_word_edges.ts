// Bigints change their form at 128 bits, and each operator must agree on both sides of that.
const edges: bigint[] = [];
for (const exponent of [0n, 1n, 53n, 63n, 64n, 127n, 128n]) {
  for (const step of [-1n, 0n, 1n]) edges.push(2n ** exponent + step, -(2n ** exponent) - step);
}

function digest(results: unknown[]): number {
  const text = results.join();
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return hash;
}

const operators: Record<string, (left: bigint, right: bigint) => unknown> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => right && left / right,
  "%": (left, right) => right && left % right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<": (left, right) => left < right,
  "< number": (left, right) => left < Number(right),
  "===": (left, right) => left + right - right === left && left === right,
};
for (const [name, apply] of Object.entries(operators)) {
  console.log(name, digest(edges.flatMap((left) => edges.map((right) => apply(left, right)))));
}
for (const count of [0, 1, 2, 63, 64, 65, 127, 128, 129]) {
  const big = BigInt(count);
  const shifted = edges.flatMap((edge) => [edge << big, edge >> big, edge << -big, edge >> -big, edge ** (big % 5n)]);
  const truncated = edges.flatMap((edge) => [BigInt.asIntN(count, edge), BigInt.asUintN(count, edge)]);
  console.log(count, digest(shifted), digest(truncated));
}
console.log(digest(edges.flatMap((edge) => [-edge, ~edge, ++edge, --edge, Number(edge), !edge, BigInt(`${edge}`)])));
console.log(digest(edges.flatMap((edge) => [2, 7, 16, 36].map((radix) => edge.toString(radix)))));
console.log(digest([...BigInt64Array.from(edges), ...new BigUint64Array(BigInt64Array.from(edges)).sort()]));
console.log(new Set([...edges, ...edges.map((edge) => (edge << 200n) >> 200n)]).size, new Set(edges).size);
console.log(BigInt(2 ** 63), BigInt(-(2 ** 63)), BigInt(-0), BigInt.asIntN(-0.5, 3n), BigInt(" 0x10 "), BigInt("-0"));
for (const text of ["0x", "0x-1", "-", "+-1", "1_0", "1n", "é"]) {
  try {
    console.log(BigInt(text));
  } catch (error) {
    console.log(String(error));
  }
}
